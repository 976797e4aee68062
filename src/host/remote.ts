import type { Workspace } from './workspace';

/**
 * Brings a remote base such as `origin/main` up to date. Offline, the last fetch stands: an old base can only
 * keep a task out of done.
 */
export async function fetchBase(ws: Workspace): Promise<void> {
  if (ws.noGit || ws.config.land !== 'pr') return;
  const [, remote, branch] = /^([^/-][^/]*)\/(.+)$/.exec(ws.config.base ?? '') ?? [];
  if (remote === undefined || branch === undefined) return;
  await ws.git.attempt([
    'fetch',
    '--quiet',
    '--no-tags',
    remote,
    `+refs/heads/${branch}:refs/remotes/${remote}/${branch}`,
  ]);
}
