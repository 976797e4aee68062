import { cpSync, existsSync } from 'node:fs';
import { basename, dirname, join, resolve } from 'node:path';
import { Fault } from '../core/outcome';
import { branchOf, idSegment, isBoardPath, savedRefOf } from '../core/paths';
import { looseId, numberOf } from '../core/task/ids';
import { inside, namesIn } from './files';
import { Git } from './git';
import { withLock } from './lock';
import { type Checkout, checkoutAt, linkedCheckouts, type Marker, readMarker, writeMarker } from './place';
import type { Workspace } from './workspace';

export interface TaskWorktree extends Checkout {
  marker: Marker;
}

/** The checkout that holds the user's own untracked files: the main one, also where the board is parted from it. */
export function mainCheckout({ repository, root }: Workspace): string {
  return basename(repository.commonDir) === '.git' ? dirname(repository.commonDir) : root;
}

export function worktreesFolder(ws: Workspace): string {
  const main = mainCheckout(ws);
  return resolve(main, ws.config.worktrees ?? `../${basename(main)}.worktrees`);
}

/** Every worktree that Workgate made for a task. Its folder may have been deleted by hand. */
export function taskWorktrees(ws: Workspace): TaskWorktree[] {
  return linkedCheckouts(ws.repository.commonDir).flatMap((checkout) => {
    const marker = readMarker(checkout);
    return marker ? { ...checkout, marker } : [];
  });
}

/** The marker of the running task that a reference means, which the checked-out branch may not have at all. */
export function markerOf(ws: Workspace, ref: string): Marker | undefined {
  return taskWorktrees(ws).find(({ marker }) =>
    [looseId(marker.task), numberOf(marker.task)].includes(looseId(ref)),
  )?.marker;
}

/** Undefined if the task has none, or its folder is gone. */
export function worktreeOf(ws: Workspace, id: string): TaskWorktree | undefined {
  return taskWorktrees(ws).find(({ marker, top }) => marker.task === id && checkoutAt(top) !== undefined);
}

/** Git's `worktree` commands trip over one another's half-made entries. */
export function worktreeCommand(ws: Workspace, args: string[]): Promise<string> {
  return withLock(ws.stateDir, 'worktrees', () => ws.git.text(['worktree', ...args]));
}

/** Where a task's worktree goes. Throws if something else is there. */
export function freeFolderFor(ws: Workspace, id: string): string {
  const folder = join(worktreesFolder(ws), idSegment(id));
  if (namesIn(folder).length === 0 || checkoutAt(folder)?.commonDir === ws.repository.commonDir)
    return folder;
  throw new Fault(
    'folder-taken',
    `${folder} exists, and is not a worktree of this repository.`,
    'Move it away, or set "worktrees" in the config to another folder.',
  );
}

/** Makes a task's worktree, and its branch at `commit` if there is none. Safe to repeat after a crash. */
export async function addWorktree(
  ws: Workspace,
  id: string,
  commit: string,
  boardBranch: string,
): Promise<TaskWorktree> {
  const [folder, branch] = [freeFolderFor(ws, id), branchOf(id)];
  if (!checkoutAt(folder)) {
    for (const { top, marker } of taskWorktrees(ws)) {
      if (marker.task === id) await worktreeCommand(ws, ['remove', '--force', top]);
    }
    const [tip] = await ws.git.commits([`refs/heads/${branch}`]);
    await worktreeCommand(ws, [
      'add',
      '--quiet',
      ...(tip === undefined ? ['--no-track', '-b', branch, folder, commit] : [folder, branch]),
    ]);
  }
  const checkout = checkoutAt(folder) as Checkout;
  const marker = { task: id, board: ws.root, boardBranch, provided: [], isSetUp: false };
  writeMarker(checkout, marker);
  return { ...checkout, marker };
}

/** Copies the untracked files that `.worktreeinclude` lists, in gitignore syntax, such as `.env`. */
export async function copyIncluded(ws: Workspace, folder: string): Promise<void> {
  const main = mainCheckout(ws);
  const list = join(main, '.worktreeinclude');
  if (!existsSync(list)) return;
  for (const path of await new Git(main).list([
    'ls-files',
    '-z',
    '--others',
    '--ignored',
    `--exclude-from=${list}`,
  ])) {
    cpSync(join(main, path), inside(folder, path), { recursive: true, verbatimSymlinks: true });
  }
}

export function untrackedFiles(folder: string): Promise<string[]> {
  return new Git(folder).list(['ls-files', '-z', '--others', '--exclude-standard']);
}

/** Notes untracked files that Workgate put in a worktree, so that they are never committed as the task's work. */
export function markProvided(worktree: TaskWorktree, paths: readonly string[]): void {
  worktree.marker.provided = [...new Set([...worktree.marker.provided, ...paths])];
  writeMarker(worktree, worktree.marker);
}

/** What is staged, edited or new in a checkout, board files and provided files aside. `places` narrows the search. */
export async function uncommittedIn(
  folder: string,
  provided: readonly string[] = [],
  places: readonly string[] = [],
): Promise<string[]> {
  const ours = new Set(provided.map((path) => `?? ${path}`));
  const lines = await new Git(folder).list([
    'status',
    '--porcelain',
    '-z',
    '--no-renames',
    '-uall',
    '--ignore-submodules=dirty',
    '--',
    ...places,
  ]);
  return lines
    .filter((line) => !ours.has(line))
    .map((line) => line.slice(3))
    .filter((path) => !isBoardPath(path));
}

/**
 * Removes a task's worktree and branch, keeping its commits on a ref. The caller makes sure that its agent has
 * stopped. With uncommitted work in the worktree it removes nothing, and returns false.
 */
export async function retire(ws: Workspace, id: string): Promise<boolean> {
  const branch = `refs/heads/${branchOf(id)}`;
  const [tip] = await ws.git.commits([branch]);
  if (tip !== undefined) await ws.git.bytes(['update-ref', '--create-reflog', savedRefOf(id), tip]);
  const worktree = worktreeOf(ws, id);
  if (worktree) {
    const [head] = await new Git(worktree.top).commits(['HEAD']);
    if (head !== tip || (await uncommittedIn(worktree.top, worktree.marker.provided)).length > 0)
      return false;
  }
  for (const { top, marker } of taskWorktrees(ws)) {
    if (marker.task === id) await worktreeCommand(ws, ['remove', '--force', top]);
  }
  // Refused, rightly, if the user has the branch checked out somewhere else.
  if (tip !== undefined) await ws.git.attempt(['branch', '--quiet', '-D', branchOf(id)]);
  return true;
}
