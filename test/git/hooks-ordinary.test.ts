import { expect, test } from 'vitest';
import {
  arm,
  armedRepo,
  commitUnhooked,
  gitMove,
  head,
  landed,
  refusedCommit,
  refusedGit,
  withTeammate,
} from '../support/armed';
import { boardRepo, emptyFolder, ONE_CHECK } from '../support/repo';

const OLD_TASK = '---\nid: TASK-001\ntitle: Old\n---\n## Spec\n### Acceptance Criteria\n- [ ] never ticked\n';

test('commit, amend, stash, tag, gc and going back all work', () => {
  const repo = armedRepo();
  const start = head(repo);
  const { path, commit } = landed(repo);
  repo.commit({ 'src/a.js': 'a\n' });
  repo.write('src/a.js', 'b\n');
  repo.git('commit', '-qa', '--amend', '--no-edit');

  repo.edit(path, 'it works', 'an edit that would be refused');
  repo.git('stash', '-q');
  repo.git('tag', 'v1');
  repo.git('gc', '-q');
  repo.git('pack-refs', '--all');
  repo.git('checkout', '-q', start);
  repo.git('switch', '-q', 'main');
  repo.git('reset', '-q', '--hard', start);
  repo.git('reset', '-q', '--hard', commit);
  repo.git('stash', 'pop', '-q');
  repo.ok(['audit']);
});

test('reverting a landing takes the task out of done with its code, and reverting that brings both back', () => {
  const repo = armedRepo(ONE_CHECK);
  const { id, commit } = landed(repo);
  repo.commit({ 'src/later.js': 'later\n' });
  repo.git('revert', '--no-edit', commit);
  expect(repo.show(id).state).toBe('review');
  expect(repo.exists('src/greet.js')).toBe(false);

  repo.git('revert', '--no-edit', 'HEAD');
  expect(repo.show(id).state).toBe('done');

  repo.git('revert', '--no-commit', 'HEAD');
  repo.git('checkout', 'HEAD', '--', 'src/greet.js');
  refusedGit(repo, ['commit', '-m', `Revert\n\nThis reverts commit ${head(repo)}.`], 'A ledger only grows');
  repo.git('rm', '-q', 'src/greet.js');
  repo.git('commit', '-qm', 'Words of my own');
  expect(repo.ok(['audit']).violations).toEqual([]);
});

test('a landing is reverted after other tasks have changed the roadmap', () => {
  const repo = armedRepo();
  const { id, commit } = landed(repo);
  landed(repo, { 'src/second.js': 'second\n' });
  repo.git('revert', '--no-edit', commit);
  expect(repo.show(id).state).toBe('review');
});

test('a deleted done task can be put back by a revert', () => {
  const repo = armedRepo(ONE_CHECK);
  const { path } = landed(repo);
  repo.commit({ 'src/later.js': 'later\n' });
  repo.commit({ [path]: null });
  repo.git('revert', '--no-edit', 'HEAD');
  repo.ok(['gate']);
});

test.each(['--rebase', '--no-rebase'])(
  "pull %s joins local landings with a teammate's landings and new checks",
  (how) => {
    const repo = armedRepo(ONE_CHECK, {
      'src/shared.js': 'one\ntwo\nthree\nfour\nfive\nsix\nseven\neight\n',
    });
    const [mine, theirs] = [repo.task('Mine', '--scope', 'src/**'), repo.task('Theirs', '--scope', 'src/**')];
    const teammate = withTeammate(repo);
    for (const [clone, id, from, to] of [
      [repo, mine, 'eight', 'ate'],
      [teammate, theirs, 'one', 'zero\nwon'],
    ] as const) {
      const { worktree } = clone.ok(['start', id, '--no-launch']);
      clone.commit({ 'src/shared.js': clone.read('src/shared.js').replace(from, to) }, worktree);
      clone.ok(['submit', id]);
      clone.verdict(id);
      clone.ok(['move', id, 'done']);
    }
    teammate.configure({ checks: [...ONE_CHECK.checks, { name: 'lint', run: 'true' }] });
    teammate.git('push', '-q');

    repo.git('pull', '-q', '--no-edit', how);
    expect(repo.read('src/shared.js')).toMatch(/^zero\nwon\n[^]*\nate\n$/);
    expect(repo.ok(['gate']).done.verified).toBe(2);
    expect(repo.ok(['audit']).proved).toHaveLength(2);
  },
);

test('a bad done that is on the remote never blocks a pull, shows red, and can be mended', () => {
  const repo = armedRepo();
  const id = repo.task();
  const teammate = withTeammate(repo);
  const start = head(repo);
  gitMove(teammate, id);
  commitUnhooked(teammate);

  repo.git('pull', '-q', '--ff-only', teammate.root, 'main');
  teammate.git('push', '-q');
  for (const how of ['--ff-only', '--rebase', '--no-rebase']) {
    repo.git('reset', '-q', '--hard', start);
    if (how !== '--ff-only') repo.commit({ 'src/mine.js': 'mine\n' });
    repo.git('pull', '-q', '--no-edit', how);
    expect(repo.refused(['gate'])).toContain('invalid-done');
  }
  repo.commit({ 'work/notes.txt': 'Other board work goes on.\n' });
  gitMove(repo, id, `work/backlog/${id}-back.md`);
  repo.git('commit', '-qm', 'Move it back');
  repo.ok(['gate']);
});

test('a bad done is not laundered through another branch of the remote', () => {
  const repo = armedRepo();
  const id = repo.task();
  const teammate = withTeammate(repo);
  gitMove(teammate, id);
  commitUnhooked(teammate);
  teammate.git('push', '-q', 'origin', 'HEAD:feature');
  refusedGit(repo, ['pull', '--ff-only', 'origin', 'feature'], 'has not been reviewed');
});

test('a pull whose conflict is resolved by hand commits, though it brings a bad done', () => {
  const repo = armedRepo();
  const id = repo.task();
  const teammate = withTeammate(repo);
  gitMove(teammate, id);
  teammate.write('README.md', 'theirs\n');
  commitUnhooked(teammate);
  teammate.git('push', '-q');
  repo.commit({ 'README.md': 'mine\n' });
  expect(repo.run(['git', 'pull', '--no-rebase']).text).toContain('CONFLICT');
  repo.commit({ 'README.md': 'both\n' });
  expect(repo.git('status', '--porcelain')).toBe('');
});

test('tasks that were done before Workgate stay as they are, and the commit that brings it moves none', () => {
  const repo = boardRepo(undefined, {
    'work/done/TASK-001-old.md': OLD_TASK,
    'work/review/TASK-002-open.md': OLD_TASK.replace('001', '002'),
  });
  repo.ok(['init']);
  const moved = gitMove(repo, 'TASK-002');
  refusedGit(repo, ['commit', '-m', 'Adopt'], 'TASK-002');
  repo.git('mv', moved, 'work/review/');
  repo.git('commit', '-qm', 'Adopt');

  gitMove(repo, 'TASK-001', 'work/done/2026/TASK-001-old.md');
  repo.git('commit', '-qm', 'Archive');
  repo.git('rm', '-q', 'work/done/2026/TASK-001-old.md');
  repo.write(
    gitMove(repo, 'TASK-002', 'work/done/TASK-001-old.md'),
    OLD_TASK.replace('never ticked', 'other work'),
  );
  refusedCommit(repo, 'changed while it is in done');
  expect(repo.ok(['audit']).unverified).toMatchObject([{ task: 'TASK-001', kind: 'predates' }]);
});

test("a repository's very first commit may bring a board with finished tasks", () => {
  const repo = emptyFolder();
  repo.git('init', '-q', '-b', 'main');
  repo.identify().write('work/done/TASK-001-old.md', OLD_TASK);
  arm(repo);
  expect(repo.ok(['audit']).commits).toBe(1);
});

test('a board that Workgate kept can begin a new history', () => {
  const repo = armedRepo();
  landed(repo);
  repo.run(['rm', '-rf', '.git']);
  repo.git('init', '-q', '-b', 'main');
  repo.identify().git('add', '-A');
  arm(repo);
  expect(repo.ok(['audit', '--strict']).unverified).toMatchObject([{ kind: 'predates' }]);
});

test('a broken config does not block the commit that mends it', () => {
  const repo = armedRepo();
  repo.commit({ '.workgate/config.json': '{ "version": 1, "pairedChanges": ' });
  repo.commit({ 'src/a.js': 'a\n' });
  repo.configure({});
});

test('the next write mends the roadmap rows that a rebase doubled', () => {
  const repo = armedRepo();
  const [first, second] = [repo.task('First'), repo.task('Second')];
  const teammate = withTeammate(repo);
  teammate.ok(['move', second, 'ready']);
  teammate.git('push', '-q');
  repo.ok(['move', first, 'ready']);
  repo.git('pull', '-q', '--rebase');
  const rows = () =>
    repo
      .read('work/ROADMAP.md')
      .match(/^\| TASK.*/gm)!
      .map((row) => row.match(/TASK-\d+|backlog|ready/g)!.join(' '));
  expect(rows()).toHaveLength(4);
  const third = repo.task('Third');
  expect(rows().sort()).toEqual([`${first} ready`, `${second} ready`, `${third} backlog`]);
  expect(repo.git('status', '--porcelain')).toBe('');
});
