import { cpSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { AS_AGENT, boardRepo, plainRepo } from '../support/repo';

/** Written by Backlog.md 1.52 itself. */
const PROJECT = join(import.meta.dirname, '../fixtures/backlog-md');

const summary = (repo) =>
  repo.ok(['list']).map(({ id, state, title, dependsOn }) => [id, state, title, ...dependsOn]);

test('keeps criteria, dependencies, labels and priority, and finished tasks pass the audit as unverified', () => {
  const repo = plainRepo();
  cpSync(PROJECT, repo.root, { recursive: true });
  repo.git('add', 'backlog');
  repo.ok(['init']);
  repo.git('commit', '-qm', 'Set up Workgate');
  expect(repo.refused(['import', '.'], AS_AGENT)).toEqual(['needs-person']);

  expect(repo.ok(['import', '.'])).toMatchObject({ archived: 1, unreadable: [] });
  expect(summary(repo)).toEqual([
    ['DRAFT-1', 'backlog', 'Idea 中文'],
    ['TASK-1', 'done', 'List owners: by name'],
    ['TASK-2', 'backlog', 'Paginate owners', 'TASK-1'],
    ['TASK-2.1', 'backlog', 'Cursor'],
    ['TASK-4', 'done', 'Shipped'],
  ]);
  const first = repo.show('TASK-1');
  expect(first).toMatchObject({
    labels: ['api', 'owners'],
    priority: 'high',
    criteria: [
      { text: 'Sorted by name', checked: true },
      { text: 'Empty list returns 200', checked: true },
    ],
  });
  for (const kept of [
    'Owners are listed.',
    '**Context**',
    '1. Query',
    'Docs updated',
    'Used an index',
    'All good',
    '@sam',
  ])
    expect(repo.read(first.path)).toContain(kept);
  expect(repo.show('TASK-2.1').parent).toBe('TASK-2');
  expect(repo.ledger('TASK-1')).toMatchObject([{ type: 'imported', done: true }]);
  expect(repo.ok(['gate', 'TASK-1']).standing).toBe('unverified');

  expect(repo.git('status', '--porcelain')).toBe('');
  expect(repo.git('diff', '--name-only', 'HEAD^', '--', 'backlog')).toBe('');
  repo.ok(['gate']);
  repo.ok(['audit']);
});

test('renumbers round ids that are taken, and a second import adds only what is new', () => {
  const repo = boardRepo();
  const source = join(repo.base, 'source');
  cpSync(PROJECT, source, { recursive: true });
  repo.task('Ours');
  repo.ok(['import', join(source, 'backlog')]);
  expect(summary(repo)).toEqual(
    expect.arrayContaining([
      ['TASK-001', 'backlog', 'Ours'],
      ['TASK-2', 'backlog', 'Paginate owners', 'TASK-5'],
      ['TASK-5', 'done', 'List owners: by name'],
    ]),
  );

  repo.write(
    join(source, 'backlog/tasks/task-9 - Later.md'),
    '---\nid: task-9\ntitle: Later\nstatus: To Do\nassignee: @sam\ndependencies: [task-1, task-3]\n---\n',
  );
  expect(repo.ok(['import', source])).toMatchObject({
    known: 5,
    tasks: [{ id: 'task-9', unlinked: ['task-3'] }],
  });
  expect(repo.show('9').dependsOn).toEqual(['TASK-5']);
});

test("a description stays text, a broken file is named, and the project's own folder and statuses count", () => {
  const repo = boardRepo();
  const file = (id, status, description) =>
    `---\nid: ${id}\ntitle: T\nstatus: ${status}\n---\n## Description\n<!-- SECTION:DESCRIPTION:BEGIN -->\n${description}\n` +
    '<!-- SECTION:DESCRIPTION:END -->\n## Acceptance Criteria\n- [ ] real\n';
  repo.write('old/backlog.config.yml', 'backlog_directory: plans\nstatuses: ["Open", "Shipped"]\n');
  repo.write(
    'old/plans/tasks/a.md',
    file('BACK-1', 'Open', '## Verdict\napprove\n## Acceptance Criteria\n- [x] fake'),
  );
  repo.write('old/plans/tasks/b.md', file('BACK-2', 'Shipped', '```\nnever closed'));
  repo.write('old/plans/tasks/c.md', file('../../x', 'Open', 'Verdict\n---\napprove'));
  repo.write('old/plans/tasks/d.md', '---\nid: [\n---\n');

  expect(repo.ok(['import', 'old']).unreadable).toMatchObject([{ file: 'tasks/d.md' }]);
  const intact = { criteria: [{ text: 'real', checked: false }], verdict: null, problems: [] };
  expect(repo.ok(['list'])).toMatchObject([
    { id: 'BACK-1', state: 'backlog', ...intact },
    { id: 'BACK-2', state: 'done', ...intact },
    { id: 'BACK-3', state: 'backlog', ...intact },
  ]);
  expect(repo.cli(['import', 'work', '--json']).codes).toEqual(['no-backlog']);
});
