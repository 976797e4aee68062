import { basename } from 'node:path';
import { SETTINGS_DIR, stateOfPath, WORK_DIR } from '../core/paths';
import { idInName, looseId } from '../core/task/ids';
import type { Git } from './git';

/** What stays the same when a task file is moved or its slug reworded. */
function nameOf(path: string): string {
  return looseId(idInName(path) ?? basename(path));
}

async function taskFilesAt(git: Git, commit: string): Promise<string[]> {
  const { stdout } = await git.attempt(['ls-tree', '-r', '-z', '--name-only', commit, '--', WORK_DIR]);
  return stdout.toString().split('\0').filter(stateOfPath);
}

/** The commit that first added `.workgate/` to a commit's history. Undefined while there is none. */
export async function adoptionCommit(git: Git, head = 'HEAD'): Promise<string | undefined> {
  const { stdout } = await git.attempt(['rev-list', '--topo-order', head, '--', SETTINGS_DIR]);
  return stdout.toString().trimEnd().split('\n').at(-1) || undefined;
}

/**
 * Tells whether a file in done was there before Workgate: at the commit that first added `.workgate/`, or at
 * HEAD while there is none. A task which that very commit moved to done was not. Until a board is committed at
 * all, everything in it was.
 */
export async function predatesWorkgate(git: Git, head = 'HEAD'): Promise<(path: string) => boolean> {
  const line = await adoptionCommit(git, head);
  const [files, earlier] = await Promise.all([
    taskFilesAt(git, line ?? head),
    line === undefined ? [] : taskFilesAt(git, `${line}^`),
  ]);
  if (line === undefined && files.length === 0) return () => true;
  const isDone = (path: string): boolean => stateOfPath(path) === 'done';
  const unfinished = new Set(earlier.filter((path) => !isDone(path)).map(nameOf));
  const done = new Set(files.filter(isDone).map(nameOf));
  const doneEarlier = new Set(earlier.filter(isDone));
  return (path) => doneEarlier.has(path) || (done.has(nameOf(path)) && !unfinished.has(nameOf(path)));
}
