import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { lstatSync, rmSync } from 'node:fs';
import { expect, test } from 'vitest';
import { AS_AGENT, boardRepo, CLI } from '../support/repo';

test('a worktree starts runnable, and what made it so is never committed', () => {
  const files = { '.gitignore': '.env\nnode_modules\n', '.worktreeinclude': '.env\nlocal.json\n' };
  const repo = boardRepo({ setup: 'test -f .env && mkdir -p node_modules && touch built' }, files);
  repo.write('.env', 'SECRET=1');
  repo.write('local.json', 'not ignored');
  const { id, worktree } = repo.started();
  expect([worktree, repo.read(`${worktree}/.env`)]).toEqual([repo.path('../repo.worktrees', id), 'SECRET=1']);
  expect(lstatSync(`${worktree}/node_modules`).isDirectory()).toBe(true);
  repo.write(`${worktree}/a.js`, '');
  repo.ok(['submit', id]);
  expect(repo.git('diff', '--name-only', `main...${repo.show(id).branch}`)).toBe('a.js');
});

test('a failed setup says why, and runs again at the next start', () => {
  const repo = boardRepo({ setup: 'cat "$HOME/ok"' });
  const id = repo.task();
  expect(repo.cli(['start', id, '--no-launch'])).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('No such file'),
  });
  repo.write('../home/ok', '');
  repo.ok(['start', id, '--no-launch']);
});

test("a command in a task's worktree sees and changes the one board, and the branch carries none of it", () => {
  const repo = boardRepo();
  const { id, worktree } = repo.started('First', '--todo', 'write it');
  const there = { ...AS_AGENT, cwd: `${worktree}/work` };
  repo.task('Made later');
  expect(repo.ok(['list'], there)).toHaveLength(2);
  const head = repo.git('rev-parse', 'HEAD');
  repo.ok(['log', id, 'Chose a map.'], there);
  repo.ok(['todo', id, '1'], there);
  expect(repo.git('rev-parse', 'HEAD')).toBe(head);
  repo.write(`${worktree}/work/ROADMAP.md`, 'scribble');
  repo.write(`${worktree}/a.js`, '');
  repo.git('-C', worktree, 'add', '-A');
  const { path } = repo.ok(['submit', id], there);
  expect(repo.git('show', `HEAD:${path}`)).toMatch(/\[x\] write it[^]*implementer: Chose a map/);
  expect(repo.git('-C', worktree, 'show', '--name-only', '--format=')).toBe('a.js');
});

test('while the user is on another branch, board writes wait and nothing is lost', () => {
  const repo = boardRepo();
  repo.git('branch', 'elsewhere');
  const { id, worktree } = repo.started();
  const there = { ...AS_AGENT, cwd: worktree };
  repo.git('switch', '-q', 'elsewhere');
  expect(repo.ok(['log', id, 'Still going.'], there).waits).toContain('started on main');
  expect(repo.refused(['submit', id], there)).toEqual(['other-branch']);
  expect(repo.git('status', '--porcelain')).toBe('');
  repo.git('switch', '-q', 'main');
  expect(repo.read(repo.ok(['submit', id], there).path)).toContain('Still going.');
});

test('a worktree that was deleted by hand comes back with its commits, and does not stop a landing', () => {
  const repo = boardRepo();
  const { id, worktree } = repo.approved({ 'a.js': 'kept' });
  rmSync(worktree, { recursive: true });
  expect(repo.show(id).worktree).toBeNull();
  expect(repo.ok(['start', id, '--no-launch']).state).toBe('review');
  expect(repo.read(`${worktree}/a.js`)).toBe('kept');
  rmSync(worktree, { recursive: true });
  repo.ok(['move', id, 'done']);
  expect(repo.git('worktree', 'list') + repo.git('branch')).not.toContain(id);
});

test('a move backwards destroys nothing, and a foreign folder is never taken over', () => {
  const repo = boardRepo();
  const { id, worktree } = repo.started();
  repo.write(`${worktree}/draft.js`, 'draft');
  repo.ok(['move', id, 'backlog'], AS_AGENT);
  repo.ok(['start', id, '--no-launch']);
  expect(repo.read(`${worktree}/draft.js`)).toBe('draft');

  repo.write('../repo.worktrees/TASK-002/mine', '');
  expect(repo.cli(['start', repo.task(), '--no-launch', '--json']).codes).toEqual(['folder-taken']);
  expect(repo.show('2').state).toBe('backlog');
});

test('a worktree that a killed git left half filled is made again', async () => {
  const repo = boardRepo({}, { '.gitattributes': 'b filter=fatal\n', a: 'a', b: 'b', c: 'c' });
  const id = repo.task();
  // Git runs the filter as it fills the worktree, and the filter ends the whole process group.
  repo.git('config', 'filter.fatal.smudge', 'kill -KILL 0');
  const options = { cwd: repo.root, env: repo.env, detached: true };
  await once(spawn(process.execPath, [CLI, 'start', id, '--no-launch'], options), 'exit');
  expect(['a', 'c'].map((name) => repo.exists(`${repo.root}.worktrees/${id}/${name}`))).toEqual([
    true,
    false,
  ]);

  repo.git('config', '--unset', 'filter.fatal.smudge');
  const { worktree } = repo.ok(['start', id, '--no-launch']);
  expect([repo.read(`${worktree}/c`), repo.git('-C', worktree, 'status', '--porcelain')]).toEqual(['c', '']);
});
