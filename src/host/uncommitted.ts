import { lstatSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { digest } from '../core/digest';
import { isBoardPath } from '../core/paths';
import { ifExists } from './files';
import { Git } from './git';
import { type Marker, writeMarker } from './place';
import type { TaskWorktree } from './worktrees';

interface Edit {
  path: string;
  isTracked: boolean;
}

/** What is staged, edited or new in a checkout. A submodule counts unless `ignoring` covers all that is in it. */
async function editsIn(
  folder: string,
  ignoring: 'untracked' | 'none',
  places: readonly string[] = [],
): Promise<Edit[]> {
  const options = ['--porcelain', '-z', '--no-renames', '-uall', `--ignore-submodules=${ignoring}`];
  const lines = await new Git(folder).list(['status', ...options, '--', ...places]);
  return lines.map((line) => ({ path: line.slice(3), isTracked: !line.startsWith('??') }));
}

function contentOf(folder: string, path: string): string {
  const file = join(folder, path);
  return ifExists(() => (lstatSync(file).isFile() ? digest(readFileSync(file)) : '')) ?? 'deleted';
}

function isAsProvided(folder: string, provided: Marker['provided'], path: string): boolean {
  return Object.hasOwn(provided, path) && provided[path] === contentOf(folder, path);
}

/** Notes what `provide` adds to a worktree or changes there, also if it fails, so that it is not taken for work. */
export async function providing(worktree: TaskWorktree, provide: () => Promise<void>): Promise<void> {
  const { top, marker } = worktree;
  const own = new Set(
    (await editsIn(top, 'none'))
      .map(({ path }) => path)
      .filter((path) => !isAsProvided(top, marker.provided, path)),
  );
  try {
    await provide();
  } finally {
    for (const { path } of await editsIn(top, 'none'))
      if (!own.has(path)) marker.provided[path] = contentOf(top, path);
    writeMarker(worktree, marker);
  }
}

/**
 * The work in a checkout that is not committed. Board files are none. Nor is a provided file, which may hold a
 * secret, until someone adds it to git or changes it there. `places` narrows the search.
 */
export async function uncommittedIn(
  folder: string,
  provided: Marker['provided'] = {},
  places: readonly string[] = [],
): Promise<string[]> {
  const isWork = ({ path, isTracked }: Edit): boolean =>
    !isBoardPath(path) &&
    (isTracked ? !isAsProvided(folder, provided, path) : !Object.hasOwn(provided, path));
  return (await editsIn(folder, 'untracked', places)).filter(isWork).map(({ path }) => path);
}

/** Every edit that only this worktree has, whether or not it counts as work. Ignored files aside. */
export async function unsavedIn({ top, marker }: TaskWorktree): Promise<string[]> {
  return (await editsIn(top, 'none'))
    .map(({ path }) => path)
    .filter((path) => !isAsProvided(top, marker.provided, path));
}
