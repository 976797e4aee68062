import { existsSync, lstatSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { digest } from '../core/digest';
import { isBoardPath } from '../core/paths';
import { isDisposable } from '../core/scope';
import { ifExists } from './files';
import { Git } from './git';
import { type Marker, writeMarker } from './place';
import type { TaskWorktree } from './worktrees';

interface Edit {
  path: string;
  /** As `git status --short` gives it. */
  status: string;
}

/** What is staged, edited or new in a checkout. A submodule counts unless `ignoring` covers all that is in it. */
async function editsIn(
  folder: string,
  ignoring: 'untracked' | 'none',
  places: readonly string[] = [],
): Promise<Edit[]> {
  const options = ['--porcelain', '-z', '--no-renames', '-uall', `--ignore-submodules=${ignoring}`];
  const lines = await new Git(folder).list(['status', ...options, '--', ...places]);
  return lines.map((line) => ({ path: line.slice(3), status: line.slice(0, 2) }));
}

function contentOf(folder: string, path: string): string {
  const file = join(folder, path);
  return ifExists(() => (lstatSync(file).isFile() ? digest(readFileSync(file)) : '')) ?? 'deleted';
}

function isAsProvided(folder: string, provided: Marker['provided'], path: string): boolean {
  return Object.hasOwn(provided, path) && provided[path] === contentOf(folder, path);
}

/** The ignored files and folders of a checkout that no tool is known to make again. */
async function ignoredIn(folder: string): Promise<string[]> {
  const lines = await new Git(folder).list([
    'status',
    '--porcelain',
    '-z',
    '--no-renames',
    '-unormal',
    '--ignored=matching',
  ]);
  return lines.flatMap((line) =>
    line.startsWith('!!') && !isDisposable(line.slice(3)) ? line.slice(3) : [],
  );
}

/** Notes what `provide` adds to a worktree or changes there, also if it fails, so that it is not taken for work. */
export async function providing(worktree: TaskWorktree, provide: () => Promise<void>): Promise<void> {
  const { top, marker } = worktree;
  const own = new Set(await unsavedIn(worktree));
  try {
    await provide();
  } finally {
    for (const path of await unsavedIn(worktree))
      if (!own.has(path)) marker.provided[path] = contentOf(top, path);
    writeMarker(worktree, marker);
  }
}

/**
 * The work in a checkout that is not committed. Board files are none. Nor is a provided file, which may hold a
 * secret, until someone adds it to git or, if it is tracked, changes it. `places` narrows the search.
 */
export async function uncommittedIn(
  folder: string,
  provided: Marker['provided'] = {},
  places: readonly string[] = [],
): Promise<string[]> {
  const isProvided = ({ path, status }: Edit): boolean =>
    status === '??'
      ? Object.hasOwn(provided, path)
      : status.startsWith(' ') && isAsProvided(folder, provided, path);
  const isWork = (edit: Edit): boolean => !isBoardPath(edit.path) && !isProvided(edit);
  return (await editsIn(folder, 'untracked', places)).filter(isWork).map(({ path }) => path);
}

/** Every edit that only this worktree has, whether or not it counts as work, and whether or not git ignores it. */
export async function unsavedIn({ top, marker }: TaskWorktree): Promise<string[]> {
  const [edits, ignored] = await Promise.all([editsIn(top, 'none'), ignoredIn(top)]);
  const included = marker.included.filter((path) => existsSync(join(top, path)));
  const paths = new Set([...edits.map(({ path }) => path), ...ignored, ...included]);
  return [...paths].filter((path) => !isAsProvided(top, marker.provided, path));
}
