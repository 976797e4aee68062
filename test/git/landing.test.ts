import { utimesSync } from 'node:fs';
import { expect, test } from 'vitest';
import { tryLock } from '../../src/host/lock';
import { until } from '../support/agents';
import { boardRepo, ONE_CHECK } from '../support/repo';

test('a landing is one commit with the code, the move and the receipt; it tidies up and promotes', () => {
  const repo = boardRepo(ONE_CHECK, { 'old.js': 'old' });
  const { id, worktree } = repo.approved({ 'a.js': 'new', 'old.js': null });
  const tip = repo.git('-C', worktree, 'rev-parse', 'HEAD');
  repo.ok(['approve', repo.task('Approved', '--depends-on', id)]);
  repo.task('Unapproved', '--depends-on', id);
  const base = repo.commit({ 'b.js': 'meanwhile' });

  const { commit, promoted } = repo.ok(['move', id, 'done']);
  expect(repo.git('log', '-1', '--format=%P%n%(trailers)', commit)).toBe(
    `${base}\nWorkgate-Task: ${id}\nWorkgate-Author: Test User\nWorkgate-Review: Test User (person)\nWorkgate-Checks: test`,
  );
  expect(repo.git('show', '--name-only', '--format=', commit)).toMatch(
    /ledger\/TASK-001.jsonl\na.js\nold.js\nwork\/ROADMAP.md\nwork\/done\//,
  );
  expect([
    repo.read('a.js'),
    repo.exists('old.js'),
    repo.exists(worktree),
    repo.git('status', '--porcelain'),
  ]).toEqual(['new', false, false, '']);
  expect([promoted, repo.git('rev-parse', `refs/workgate/saved/${id}`)]).toEqual([['TASK-002'], tip]);
  expect(repo.ok(['move', id, 'done']).commit).toBeNull();
});

test('the checks run on the merged result', () => {
  const repo = boardRepo({ checks: [{ name: 'test', run: '! { test -f a && test -f b; }' }] });
  const [a, b] = [repo.approved({ a: '' }), repo.approved({ b: '' })];
  repo.ok(['move', a.id, 'done']);
  repo.ok(['gate', b.id]);
  expect(repo.refused(['move', b.id, 'done'])).toEqual(['check-failed']);
  expect([repo.exists('b'), repo.show(b.id).state, repo.refused(['gate', b.id])]).toEqual([
    false,
    'review',
    ['check-failed'],
  ]);
});

test('code that reaches the base while the checks run is merged and checked too', () => {
  const meanwhile =
    'test -f late || test ! -f "$HOME/armed" || (cd "$HOME/../repo" && touch late && git add late && git commit -qm Late)';
  const repo = boardRepo({ checks: [{ name: 'test', run: `ls >> "$HOME/saw"; ${meanwhile}` }] });
  const { id } = repo.approved({ a: '' });
  repo.commit({ b: '' });
  repo.write('../home/armed', '');
  repo.ok(['move', id, 'done']);
  expect([repo.exists('a'), repo.exists('late'), repo.read('../home/saw')]).toEqual([
    true,
    true,
    expect.stringMatching(/a\nb\nlate\n/),
  ]);
});

test('a conflict goes back to the implementer, whose resolution submit commits', () => {
  const repo = boardRepo({}, { a: 'base\n' });
  const { id, worktree } = repo.approved({ a: 'task\n' });
  const head = repo.commit({ a: 'main\n' });
  expect([repo.refused(['move', id, 'done']), repo.git('rev-parse', 'HEAD')]).toEqual([['conflict'], head]);
  repo.run(['git', 'merge', 'main'], { cwd: worktree });
  expect(repo.refused(['submit', id])).toEqual(['conflict']);
  repo.write(`${worktree}/a`, 'both\n');
  repo.ok(['submit', id]);
  repo.verdict(id);
  repo.ok(['move', id, 'done']);
  expect(repo.read('a')).toBe('both\n');
});

test("a clash with the user's edits changes nothing; other edits stay as they are", () => {
  const repo = boardRepo({}, { a: 'base', staged: '', unstaged: '' });
  const { id } = repo.approved({ a: 'task', added: 'task' });
  const head = repo.git('rev-parse', 'HEAD');
  repo.write('.git/info/exclude', 'added\n');
  for (const [path, undo] of [
    ['a', ['git', 'restore', 'a']],
    ['added', ['rm', 'added']],
  ] as const) {
    repo.write(path, 'mine');
    expect([repo.refused(['move', id, 'done']), repo.read(path), repo.git('rev-parse', 'HEAD')]).toEqual([
      ['clash'],
      'mine',
      head,
    ]);
    repo.run([...undo]);
  }
  for (const path of ['staged', 'unstaged', 'untracked']) repo.write(path, 'mine');
  repo.git('add', 'staged');
  repo.ok(['move', id, 'done']);
  expect([repo.git('status', '--porcelain'), repo.git('stash', 'list')]).toEqual([
    'M  staged\n M unstaged\n?? untracked',
    '',
  ]);
});

test.each([1, 60])(
  'in a change of %i files, one that the user deleted is a clash and one that was only touched is not',
  (count) => {
    const files = (text) => Object.fromEntries(Array.from({ length: count }, (_, n) => [`[${n}]`, text]));
    const repo = boardRepo({}, files('base'));
    const { id } = repo.approved(files('task'), '--scope', '*');
    repo.run(['rm', '[0]']);
    expect(repo.refused(['move', id, 'done'])).toEqual(['clash']);
    repo.write('[0]', 'base');
    utimesSync(repo.path('[0]'), 1, 1);
    repo.ok(['move', id, 'done']);
    expect([repo.read('[0]'), repo.git('status', '--porcelain')]).toEqual(['task', '']);
  },
);

test('a refusal does not wait for another landing, and an approved task does', async () => {
  const repo = boardRepo();
  const [unreviewed, approved] = [repo.submitted({ a: '' }), repo.approved({ b: '' })];
  const release = tryLock(repo.path('.git/workgate'), 'landing');
  expect(repo.refused(['move', unreviewed.id, 'done'])).toContain('not-reviewed');
  const landing = repo.spawn(['move', approved.id, 'done']);
  await until(() => repo.exists(`.git/workgate/locks/task-${approved.id}`)).toBe(true);
  expect(repo.exists('b')).toBe(false);
  release();
  expect([(await landing.done).code, repo.exists('b')]).toEqual([0, true]);
});

test.each([
  ['a merge', (repo, branch) => repo.git('merge', '-q', '--no-ff', branch)],
  [
    'a rebase and fast-forward',
    (repo, branch, worktree) => (
      repo.git('-C', worktree, 'rebase', '-q', 'main'),
      repo.git('merge', '-q', '--ff-only', branch)
    ),
  ],
  [
    'a squash',
    (repo, branch) => (repo.git('merge', '-q', '--squash', branch), repo.git('commit', '-qm', 'Squashed')),
  ],
])('work that reached the base by %s needs no merge, even after later edits', (_name, merge) => {
  const repo = boardRepo();
  const { id, worktree } = repo.approved({ a: 'task\n' });
  merge(repo, repo.show(id).branch, worktree);
  repo.ok(['gate', id]);
  repo.commit({ a: 'later\n' });
  repo.ok(['move', id, 'done']);
  expect([repo.read('a'), repo.show(id).receipt.how]).toEqual(['later\n', 'present']);
});

test('a task lands after its base was rebased, and brings back nothing that the rebase dropped', () => {
  const repo = boardRepo();
  const upstream = repo.clone('upstream');
  repo.commit({ local: 'not pushed' });
  const dropped = repo.commit({ dropped: 'a mistake' });
  const { id } = repo.approved({ a: 'task' });
  upstream.commit({ theirs: '' });
  repo.git('rebase', '-q', '--onto', `${dropped}^`, dropped);
  repo.git('pull', '-q', '--rebase', upstream.root, 'main');
  repo.ok(['move', id, 'done']);
  expect(['a', 'local', 'theirs', 'dropped'].map((path) => repo.exists(path))).toEqual([
    true,
    true,
    true,
    false,
  ]);
});

test('reverting a landing takes the task out of done with its code, and it can land again', () => {
  const repo = boardRepo();
  const { id } = repo.approved({ a: 'task' });
  repo.git('revert', '--no-edit', repo.ok(['move', id, 'done']).commit);
  expect([repo.show(id).state, repo.exists('a')]).toEqual(['review', false]);
  repo.ok(['move', id, 'done']);
  expect(repo.read('a')).toBe('task');
});

test('board files that a branch carries never land', () => {
  const repo = boardRepo();
  const { id, worktree } = repo.approved({ a: '' });
  repo.commit({ 'work/ROADMAP.md': 'scribble', 'work/done/TASK-009-x.md': '# Smuggled' }, worktree);
  repo.commit({ b: '' });
  repo.ok(['move', id, 'done']);
  expect([repo.read('work/ROADMAP.md'), repo.ok(['list']).length]).toEqual([
    expect.stringContaining('# Roadmap'),
    1,
  ]);
});

test('ten tasks landed at once from separate processes all arrive, once each', async () => {
  const repo = boardRepo(ONE_CHECK);
  const ids = Array.from({ length: 10 }, (_, n) => repo.approved({ [`file-${n}`]: `${n}` }).id);
  const results = await Promise.all([...ids, ids[0]].map((id) => repo.spawn(['move', id, 'done']).done));
  expect(results.map(({ stderr }) => stderr)).toEqual(Array(11).fill(''));
  expect(
    repo.git('log', '--format=%(trailers:key=Workgate-Task,valueonly)').split('\n').filter(Boolean).sort(),
  ).toEqual(ids);
  expect([repo.git('ls-files', 'file-*').split('\n').length, repo.git('status', '--porcelain')]).toEqual([
    10,
    '',
  ]);
  expect(repo.ok(['gate']).done.verified).toBe(10);
}, 300_000);
