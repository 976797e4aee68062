import { chmodSync, mkdirSync } from 'node:fs';
import { basename } from 'node:path';
import { expect } from 'vitest';
import { boardRepo, Repo, type RunOptions } from './repo';

export const NO_HOOKS = ['-c', 'core.hooksPath=/dev/null'];

/** Installs the git hooks, and commits what `init` wrote. */
export function arm(repo: Repo) {
  repo.ok(['init']);
  if (repo.git('diff', '--cached', '--name-only') !== '') repo.git('commit', '-qm', 'Set up Workgate');
  return repo;
}

export function armedRepo(config: object = {}, files: Record<string, string> = {}) {
  return arm(boardRepo(config, files));
}

export function executable(repo: Repo, path: string, script: string) {
  repo.write(path, script);
  chmodSync(repo.path(path), 0o755);
}

export const head = (repo: Repo, ref = 'HEAD') => repo.git('rev-parse', ref);

/** Stages a task's file in another place, by default in done under its own name. Gives the new path. */
export function gitMove(repo: Repo, id: string, to?: string) {
  const { path } = repo.show(id);
  const target = to ?? `work/done/${basename(path)}`;
  mkdirSync(repo.path(target, '..'), { recursive: true });
  repo.git('mv', path, target);
  return target;
}

/** Commits everything as someone would who has no hooks. */
export function commitUnhooked(repo: Repo, message = 'Round the gate') {
  repo.git('add', '-A');
  repo.git(...NO_HOOKS, 'commit', '-qm', message);
  return head(repo);
}

export function landed(repo: Repo, files?: Record<string, string | null>, ...options: string[]) {
  const { id } = repo.approved(files, ...options);
  const { path } = repo.ok(['move', id, 'done']);
  return { id, path: path as string, commit: head(repo) };
}

/** Fails the test unless git fails, says why, and leaves main where it was. Gives what it said. */
export function refusedGit(repo: Repo, args: string[], why: string | RegExp, options?: RunOptions) {
  const before = head(repo, 'main');
  const { code, text } = repo.run(['git', ...args], options);
  expect(text).toMatch(why);
  expect(code, text).not.toBe(0);
  expect(head(repo, 'main')).toBe(before);
  return text;
}

/** What is staged or edited must be refused by pre-commit, and by reference-transaction when that is skipped. */
export function refusedCommit(repo: Repo, why: string | RegExp) {
  repo.git('add', '-A');
  expect(refusedGit(repo, ['commit', '-m', 'Try'], why)).toContain('Workgate refuses this commit');
  expect(refusedGit(repo, ['commit', '--no-verify', '-m', 'Try'], why)).toContain(
    'Workgate refuses to move main',
  );
  repo.git('reset', '-q', '--hard');
}

/** A bare remote that holds main, and a teammate's clone of it with no hooks. */
export function withTeammate(repo: Repo) {
  const remote = repo.path('../remote.git');
  repo.git('init', '-q', '--bare', '-b', 'main', remote);
  repo.git('remote', 'add', 'origin', remote);
  repo.git('push', '-q', '-u', 'origin', 'main');
  return repo.clone('teammate', remote);
}
