import { realpathSync, rmSync } from 'node:fs';
import { basename, join, sep } from 'node:path';
import type { Workspace } from '../workspace';
import { placesOf } from './places';

const INCLUDED = 'workgate-hooks/config';

/** Every value of `core.hooksPath`, weakest first, without the one by which Workgate's own git runs no hooks. */
export async function hooksPaths(ws: Workspace): Promise<string[]> {
  const paths = await ws.git.text(['config', '--type=path', '--get-all', 'core.hooksPath']);
  return paths.split('\n').slice(0, -1);
}

/** The `core.hooksPath` that would hold without Workgate. */
export async function theirHooksPath(ws: Workspace): Promise<string | undefined> {
  const ours = basename(placesOf(ws).home);
  return (await hooksPaths(ws)).findLast((path) => basename(path) !== ours);
}

/**
 * Points git at Workgate's folder and leaves the user's `core.hooksPath` as it is. An include at the end
 * of the config outranks that key even when husky sets it again. The include names this git directory, so
 * in a moved or copied repository it lapses, and the user's hooks run as before.
 */
export async function redirectHooks(ws: Workspace): Promise<void> {
  const { common, home } = placesOf(ws);
  await endRedirect(ws);
  await ws.git.text(['config', '--file', join(common, INCLUDED), 'core.hooksPath', slashed(home)]);
  const pattern = slashed(realpathSync(common)).replace(/[\\*?[]/g, '\\$&');
  for (const gitDir of [pattern, `${pattern}/`]) {
    await ws.git.text(['config', '--local', '--add', `includeIf.gitdir/i:${gitDir}.path`, INCLUDED]);
  }
}

export async function endRedirect(ws: Workspace): Promise<void> {
  const includes = ['--name-only', '--get-regexp', '^includeif\\..*\\.path$', `^${INCLUDED}$`];
  const keys = await ws.git.ask(['config', '--local', ...includes]);
  for (const key of new Set(keys?.split('\n').filter(Boolean))) {
    await ws.git.text(['config', '--local', '--unset-all', key, `^${INCLUDED}$`]);
  }
  rmSync(join(placesOf(ws).common, INCLUDED), { force: true });
}

function slashed(path: string): string {
  return path.replaceAll(sep, '/');
}
