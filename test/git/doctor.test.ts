import { chmodSync, rmSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { arm, armedRepo, executable, gitMove, head, landed, withTeammate } from '../support/armed';
import { AS_AGENT, boardRepo, type Repo } from '../support/repo';

const problems = (repo: Repo) => repo.refused(['doctor']);
const said = (repo: Repo) => repo.cli(['doctor']).stdout;

function expectFixed(repo: Repo, ...codes: string[]) {
  expect(problems(repo)).toEqual(codes);
  expect(repo.ok(['doctor', '--fix']).fixed).not.toEqual([]);
}

test("passes a board that init set up, changes nothing, and runs none of the user's hooks", () => {
  const repo = boardRepo();
  executable(repo, '.git/hooks/pre-commit', '#!/bin/sh\n[ ! -e .git/quiet ] || touch ran\n');
  arm(repo).started();
  repo.write('.git/quiet', '');
  repo.write('staged.txt', 'mine\n');
  repo.git('add', 'staged.txt');
  const before = repo.git('for-each-ref');
  expect(repo.ok(['doctor'])).toEqual({ ok: true, reasons: [], warnings: [], fixed: [] });
  expect(repo.git('for-each-ref')).toBe(before);
  expect(repo.git('status', '--porcelain')).toBe('A  staged.txt');
});

describe('hooks', () => {
  test('that are missing, changed or stray are found and mended', () => {
    const repo = armedRepo().clone('fresh');
    expectFixed(repo, 'hooks-missing');
    chmodSync(repo.path('.git/hooks/reference-transaction'), 0o644);
    expectFixed(repo, 'hooks-missing');
    repo.write('.git/hooks/workgate.sh', 'exit 0\n');
    expectFixed(repo, 'hooks-outdated');
    repo.write(
      '.git/workgate-hooks/workgate.cjs',
      `${repo.read('.git/workgate-hooks/workgate.cjs')}\n// older`,
    );
    expectFixed(repo, 'hooks-outdated');
    repo.write('.git/hooks/pre-commit.old', repo.read('.git/hooks/pre-commit'));
    expectFixed(repo, 'stray-hook');
    repo.configure({ base: 'trunk' });
    expectFixed(repo, 'hooks-outdated');
  });

  test('that look right and do not fire are found', () => {
    const repo = armedRepo();
    const before = head(repo);
    executable(repo, '../shim/node', '#!/bin/sh\nprintf pass\n');
    const { codes } = repo.cli(['doctor', '--json'], {
      env: { PATH: `${repo.path('../shim')}:${repo.env.PATH}` },
    });
    expect(codes).toEqual(['hook-dead', 'hook-dead', 'agent-hook-dead']);
    expect(head(repo)).toBe(before);
  });

  test('are not repaired by an agent', () => {
    expect(armedRepo().refused(['doctor', '--fix'], AS_AGENT)).toEqual(['needs-person']);
  });
});

test('an outdated vendored CLI is replaced', () => {
  const repo = armedRepo();
  repo.write('.workgate/bin/workgate.cjs', '// an older build\n');
  expectFixed(repo, 'vendored-cli-outdated');
  expect(repo.git('status', '--porcelain')).toBe('');
});

test('an invalid config is named once, and left alone', () => {
  const repo = armedRepo();
  repo.write('.workgate/config.json', '{ "version": 1, "chekcs": [] }');
  expect(repo.refused(['doctor', '--fix'])).toEqual(['invalid-config']);
  expect(said(repo)).toContain('"chekcs" is not a known key');
});

test('globs that match nothing, absent roles and agents, cycles and damaged ledgers are named', () => {
  const repo = armedRepo({}, { 'db/1.sql': '' });
  repo.configure({
    pairedChanges: [{ when: 'db/*.sql', require: 'dcos/model.md' }],
    specialists: { security: { paths: ['db/**'] }, astrology: { always: true } },
    seats: { implementer: 'mine', reviewer: 'nobody' },
    agents: { mine: { implement: ['git'] } },
  });
  repo.task('One', '--depends-on', 'TASK-002', '--scope', 'scr/**');
  repo.task('Two', '--depends-on', 'TASK-001');
  repo.write('.workgate/ledger/TASK-002.jsonl', '{"cut sho');
  expect(problems(repo)).toEqual([
    'dead-glob',
    'role-absent',
    'agent-absent',
    'dependency-cycle',
    'ledger-damaged',
  ]);
  expect(said(repo)).toMatch(
    /dcos\/model\.md[^]*scr\/\*\* \(TASK-001\)[^]*"astrology"[^]*"nobody"[^]*cycle: TASK-/,
  );
});

test("a pack's globs that match nothing are one warning, and its unused roles none", () => {
  const repo = armedRepo();
  repo.ok(['init', '--pack', 'turbo-nest-react']);
  repo.git('commit', '-qm', 'Add a pack');
  repo.ok(['doctor']);
  expect(said(repo)).toMatch(/A pack brought globs .*\*\*\/migrations\/\*\*/);
  expect(said(repo)).not.toContain('territory');
});

test('roadmap rows are brought in step, in one commit', () => {
  const repo = armedRepo();
  gitMove(repo, repo.task(), 'work/ready/TASK-001-moved.md');
  repo.commit({ 'work/backlog/TASK-002-by-hand.md': '# By hand\n' });
  expectFixed(repo, 'roadmap-drift');
  expect(repo.git('show', 'HEAD:work/ROADMAP.md')).toMatch(
    /TASK-001 .*ready[^]*TASK-002 \| By hand .*backlog/,
  );
  expect(repo.git('status', '--porcelain')).toBe('');
});

describe('two clones that each made the same id', () => {
  test('get one renumbered, with its ledger, its dependents and its worktree, and it still lands', () => {
    const repo = armedRepo();
    const teammate = withTeammate(repo);
    teammate.ok(['approve', teammate.task('Theirs')]);
    teammate.git('push', '-q');
    const { id } = repo.approved();
    const follower = repo.task('Follower', '--depends-on', id);
    repo.git('pull', '-q', '--no-rebase', '--no-edit');
    expect(repo.ok(['list']).filter(({ problems }: { problems: [] }) => problems.length > 0)).toHaveLength(2);

    expectFixed(repo, 'duplicate-id');
    expect(repo.show(id)).toMatchObject({ title: 'Theirs', state: 'backlog', problems: [], worktree: null });
    expect(repo.show('TASK-003')).toMatchObject({
      title: 'Add a greeting',
      state: 'review',
      branch: 'workgate/TASK-003',
    });
    expect(repo.show(follower).dependsOn).toEqual(['TASK-003']);
    const rows = repo
      .read('work/ROADMAP.md')
      .match(/^\| TASK-.*/gm)
      ?.sort();
    expect(rows?.join('\n')).toMatch(
      /^. TASK-001 . Theirs.*\n. TASK-002 . Follower.*TASK-003.*\n. TASK-003 . Add a greeting.*$/,
    );
    expect(repo.git('status', '--porcelain')).toBe('');

    expect(repo.refused(['gate', id])).toContain('not-reviewed');
    repo.ok(['move', 'TASK-003', 'done']);
    expect(repo.ok(['audit', '--strict']).proved).toMatchObject([{ task: 'TASK-003' }]);
  });

  test.each([
    ['deleted', (repo, worktree) => repo.run(['rm', '-r', worktree])],
    ['removed with git', (repo, worktree) => repo.git('worktree', 'remove', worktree)],
  ])('take the branch along when the worktree was %s', (_, lose) => {
    const repo = armedRepo();
    const teammate = withTeammate(repo);
    teammate.started('Theirs');
    teammate.git('push', '-q');
    lose(repo, repo.approved().worktree);
    repo.git('pull', '-q', '--no-rebase', '--no-edit');
    expect(repo.cli(['doctor', '--fix']).text).toContain('to TASK-002');
    repo.ok(['move', 'TASK-002', 'done']);
    expect(repo.read('src/greet.js')).toBe('hello\n');
  });

  test('are renumbered in the clone that has the branch', () => {
    const repo = armedRepo();
    const teammate = withTeammate(repo);
    landed(repo, { 'first.js': '' });
    repo.git('push', '-q');
    const { id, worktree } = teammate.started('Second', '--scope', 'second.js');
    teammate.commit({ 'second.js': '' }, worktree);
    teammate.ok(['submit', id]);
    teammate.verdict(id);
    teammate.git('pull', '-q', '--no-rebase', '--no-edit');
    teammate.git('push', '-q');
    repo.git('pull', '-q');

    expect(repo.cli(['doctor', '--fix']).text).toContain('is in another clone');
    expect(teammate.cli(['doctor', '--fix']).text).toContain('to TASK-002');
    teammate.ok(['move', 'TASK-002', 'done']);
    expect(teammate.exists('second.js')).toBe(true);
  });

  test('and landed it, keep both proofs', () => {
    const repo = armedRepo();
    const teammate = withTeammate(repo);
    const { id, worktree } = teammate.started('Theirs');
    teammate.commit({ 'src/theirs.js': 'theirs\n' }, worktree);
    teammate.ok(['submit', id]);
    teammate.verdict(id);
    teammate.ok(['move', id, 'done']);
    teammate.git('push', '-q');
    landed(repo);
    repo.git('pull', '-q', '--rebase');

    expectFixed(repo, 'duplicate-id');
    expect(repo.ok(['gate']).done).toMatchObject({ verified: 2, invalid: 0 });
    repo.ok(['audit']);
  });

  test('are not an excuse to commit a copy that was put in done by hand', () => {
    const repo = armedRepo();
    repo.write('work/done/TASK-001-copy.md', repo.read(repo.show(repo.task()).path));
    const before = head(repo);
    expect(repo.refused(['doctor', '--fix'])).toContain('invalid-done');
    expect(head(repo)).toBe(before);
  });
});

test('old worktrees are listed with their size, and only the safe ones are removed', () => {
  const repo = armedRepo({}, { '.gitignore': 'node_modules\n' });
  const [clean, dirty, deleted, running] = ['Clean', 'Dirty', 'Deleted', 'Running'].map((title) =>
    repo.started(title),
  );
  const unmerged = repo.commit({ 'src/a.js': 'a\n' }, clean!.worktree);
  repo.write(`${clean!.worktree}/node_modules/big`, Buffer.alloc(20_000_000));
  repo.write(`${dirty!.worktree}/unsaved.txt`, 'work\n');
  rmSync(deleted!.worktree, { recursive: true });
  repo.commit({ [repo.show(clean!.id).path]: null, [repo.show(dirty!.id).path]: null });

  expect(said(repo)).toMatch(
    /TASK-001 \(2\d\.\d MB\) is left over[^]*TASK-002 \(.+B\).*uncommitted work \(unsaved\.txt\)/,
  );
  expectFixed(repo, 'worktree-leftover', 'worktree-deleted');
  expect([clean, dirty, running].map((task) => repo.exists(task!.worktree))).toEqual([false, true, true]);
  expect(head(repo, `refs/workgate/saved/${clean!.id}`)).toBe(unmerged);
  expect(repo.exists(repo.ok(['start', deleted!.id, '--no-launch']).worktree)).toBe(true);
});
