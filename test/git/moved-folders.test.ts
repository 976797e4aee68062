import { renameSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { boardRepo, emptyFolder, ONE_CHECK, Repo } from '../support/repo';

/** A task whose only work is not committed. */
function underWay() {
  const repo = boardRepo();
  const { id, worktree } = repo.started();
  repo.write(`${worktree}/a.js`, 'kept');
  return { repo, id, worktree };
}

function expectRepaired(repo: Repo, id: string, cwd = '') {
  expect(repo.cli(['doctor', '--fix'], { cwd }).text).toContain(`the worktree of ${id} is at`);
  repo.ok(['submit', id]);
  repo.verdict(id);
  expect(repo.ok(['move', id, 'done']).leftOver).toEqual([]);
  expect(repo.read('a.js')).toBe('kept');
}

test('a worktree that moved with its repository shuts the gate, and doctor finds it with its edits', () => {
  const [{ repo, id }, { base }] = [underWay(), emptyFolder()];
  rmSync(join(base, 'repo'), { recursive: true });
  for (const name of ['repo', 'repo.worktrees']) renameSync(join(repo.base, name), join(base, name));
  const moved = new Repo(base);
  expect(moved.refused(['submit', id])).toEqual(['worktree-moved']);
  expectRepaired(moved, id);
});

test('so does one whose repository was renamed, and a command in it says where to turn', () => {
  const { repo, id, worktree } = underWay();
  renameSync(repo.root, join(repo.base, 'renamed'));
  const renamed = new Repo(repo.base, join(repo.base, 'renamed'));
  expect(renamed.refused(['submit', id])).toEqual(['worktree-moved']);
  expect(renamed.cli(['start', id, '--no-launch', '--json']).codes).toEqual(['worktree-moved']);
  expect(renamed.cli(['submit', id], { cwd: worktree }).stderr).toContain('doctor --fix');
  expectRepaired(renamed, id);
});

test('a copy of a repository works in its own worktrees, and leaves those of the original alone', () => {
  const [{ repo, id, worktree }, { base }] = [underWay(), emptyFolder()];
  repo.run(['cp', '-a', repo.root, `${repo.root}.worktrees`, base]);
  const copy = new Repo(base);
  expect(copy.refused(['submit', id])).toEqual(['worktree-moved']);
  expectRepaired(copy, id);

  expect(repo.git('-C', worktree, 'status', '--porcelain')).toBe('?? a.js');
  repo.ok(['submit', id]);
  expect(repo.git('show', `workgate/${id}:a.js`)).toBe('kept');
});

test('a worktree that was moved by hand is not taken for an empty change', () => {
  const { repo, id, worktree } = underWay();
  const elsewhere = join(repo.base, 'elsewhere');
  renameSync(worktree, elsewhere);
  expect(repo.refused(['submit', id])).toEqual(['worktree-missing']);
  expectRepaired(repo, id, elsewhere);
});

test('a submit and a landing say that a worktree with commits is missing', () => {
  const { repo, id, worktree } = underWay();
  repo.commit({ 'b.js': '' }, worktree);
  renameSync(worktree, join(repo.base, 'elsewhere'));
  expect(repo.cli(['submit', id]).stdout).toContain('folder is missing');
  repo.verdict(id);
  expect(repo.ok(['move', id, 'done']).leftOver).toEqual([expect.stringContaining('folder is missing')]);
  expect(repo.read('../elsewhere/a.js')).toBe('kept');
});

test('a locked worktree may be away, and is as it was when it comes back', () => {
  const { repo, id, worktree } = underWay();
  repo.git('-C', worktree, 'add', 'a.js');
  repo.git('worktree', 'lock', worktree);
  renameSync(worktree, join(repo.base, 'unmounted'));
  expect(repo.cli(['doctor', '--fix']).text).toContain('is locked');
  expect(repo.cli(['start', id, '--no-launch', '--json']).codes).toEqual(['worktree-locked']);
  renameSync(join(repo.base, 'unmounted'), worktree);
  expect(repo.git('-C', worktree, 'status', '--porcelain')).toBe('A  a.js');
  repo.ok(['submit', id]);
  repo.verdict(id);
  expect(repo.ok(['move', id, 'done']).leftOver).toEqual([expect.stringContaining('locked')]);
});

test("a check never takes over another repository's checkout", () => {
  const worktrees = emptyFolder().path('trees');
  const [first, second] = [0, 1].map(() => boardRepo({ ...ONE_CHECK, worktrees }));
  first.ok(['check', first.task()]);
  expect(second.cli(['check', second.task()]).text).toContain('for this repository alone');
  expect(first.git('-C', join(worktrees, '_check-1'), 'rev-parse', '--git-common-dir')).toBe(
    first.path('.git'),
  );
});

test('a renamed branch gets advice that works', () => {
  const { repo, id, worktree } = underWay();
  repo.git('branch', '-m', `workgate/${id}`, 'feature');
  const [, advice] = /`(git [^`]+)`/.exec(repo.cli(['submit', id]).stderr);
  expect(repo.run(advice.split(' '), { cwd: worktree }).code).toBe(0);
  repo.ok(['submit', id]);
  expect(repo.git('show', `workgate/${id}:a.js`)).toBe('kept');
});

test('~ in the config is the home folder, and a listed repository that is not there is an error', () => {
  const repo = boardRepo({ worktrees: '~/trees', repositories: ['typo'] });
  expect(repo.started().worktree).toBe(join(repo.env.HOME, 'trees/TASK-001'));
  expect(repo.cli(['queue', '--all'])).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('typo does not exist'),
  });
  expect(repo.cli(['pulse', 'typo']).stdout).toContain('typo does not exist');
  repo.configure({ repositories: ['~/../repo'] });
  repo.ok(['queue', '--all']);
});
