import { cpSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { parseLedger } from '../../src/core/ledger/ledger';
import { AS_AGENT, plainRepo } from '../support/repo';

// Workgate 0.1.0 wrote this board. Never regenerate it: a new format gets a fixture of its own beside it.
const FORMAT_1 = join(import.meta.dirname, '../fixtures/format-1');

test('a board, ledger and config in format 1 open whole, and their approvals still hold', () => {
  const repo = plainRepo();
  cpSync(FORMAT_1, repo.root, { recursive: true });
  repo.git('add', '-A');
  repo.git('commit', '-qm', 'Stored');
  repo.git('switch', '-qc', 'workgate/TASK-002');
  repo.commit({ 'src/b.js': 'b\n', 'stray.txt': 'stray\n' });
  repo.git('switch', '-q', 'main');

  for (const name of readdirSync(repo.path('.workgate/ledger'))) {
    const id = name.replace('.jsonl', '');
    expect(parseLedger(id, repo.read(`.workgate/ledger/${name}`))).toMatchObject({
      records: repo.ledger(id),
      damage: [],
    });
  }
  expect(repo.ok(['list']).map(({ state, problems }) => [state, problems])).toEqual(
    ['done', 'review', 'ready', 'done'].map((state) => [state, []]),
  );
  expect(repo.ok(['gate']).done).toEqual({ verified: 1, unverified: 1, invalid: 0 });
  expect(repo.show('1')).toMatchObject({
    receipt: { independence: 'cross-vendor' },
    findings: [{ status: 'fixed' }],
  });
  expect(repo.show('2').checks).toMatchObject([{ status: 'passed' }]);
  repo.ok(['move', '3', 'active'], AS_AGENT);
  repo.ok(['move', '2', 'done']);
});
