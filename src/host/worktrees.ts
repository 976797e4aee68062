import { cpSync, existsSync } from 'node:fs';
import { basename, dirname, join, resolve } from 'node:path';
import { Fault } from '../core/outcome';
import { branchOf, idSegment, savedRefOf } from '../core/paths';
import { looseId, numberOf } from '../core/task/ids';
import { some } from '../core/words';
import { forgetAgent, readAgent } from './agents/live';
import { inside, namesIn } from './files';
import { Git } from './git';
import { onlyCopiesIn } from './inner-repositories';
import { withLock } from './lock';
import { type Checkout, checkoutAt, linkedCheckouts, type Marker, readMarker, writeMarker } from './place';
import { unsavedIn } from './uncommitted';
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
    movedWorktree(ws, id)
      ? 'If it was moved here, run `workgate doctor --fix`.'
      : 'Move it away, or set "worktrees" in the config to another folder.',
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
  const marker = { task: id, board: ws.root, boardBranch, provided: {}, included: [], isSetUp: false };
  writeMarker(checkout, marker);
  return { ...checkout, marker };
}

/** Copies the untracked files that `.worktreeinclude` lists, in gitignore syntax, such as `.env`. */
export async function copyIncluded(ws: Workspace, folder: string): Promise<string[]> {
  const main = mainCheckout(ws);
  const list = join(main, '.worktreeinclude');
  if (!existsSync(list)) return [];
  const paths = await new Git(main).list([
    'ls-files',
    '-z',
    '--others',
    '--ignored',
    `--exclude-from=${list}`,
  ]);
  for (const path of paths)
    cpSync(join(main, path), inside(folder, path), { recursive: true, verbatimSymlinks: true });
  return paths;
}

/** Where a task's worktree lies if it was moved along with the repository, which git does not follow by itself. */
export function movedWorktree(ws: Workspace, id: string): string | undefined {
  const folder = join(worktreesFolder(ws), idSegment(id));
  const isKnown = taskWorktrees(ws).some(({ marker }) => marker.task === id);
  return isKnown && !worktreeOf(ws, id) && existsSync(join(folder, '.git')) ? folder : undefined;
}

/** What removing a task's worktree would lose or disturb, in words. Undefined if nothing. */
export async function whyKept(ws: Workspace, id: string): Promise<string | undefined> {
  if (readAgent(ws.stateDir, id)?.running) return 'its agent is still running';
  const worktree = worktreeOf(ws, id);
  if (!worktree) return undefined;
  const [[head, tip], unsaved, onlyCopies] = await Promise.all([
    new Git(worktree.top).commits(['HEAD', `refs/heads/${branchOf(id)}`]),
    unsavedIn(worktree),
    onlyCopiesIn(worktree.top),
  ]);
  if (head !== tip) return "it is not on the task's branch";
  if (unsaved.length > 0) return `it has uncommitted work (${some(unsaved, 3)})`;
  return onlyCopies.length > 0 ? `it has the only copy of commits in ${some(onlyCopies, 3)}` : undefined;
}

/**
 * Removes a task's worktree and branch, keeping its commits on a ref. Where that would lose or disturb
 * anything it removes nothing, and returns why.
 */
export async function retire(ws: Workspace, id: string): Promise<string | undefined> {
  const [tip] = await ws.git.commits([`refs/heads/${branchOf(id)}`]);
  if (tip !== undefined) await ws.git.bytes(['update-ref', '--create-reflog', savedRefOf(id), tip]);
  const why = await whyKept(ws, id);
  if (why !== undefined) return why;
  for (const { top, marker } of taskWorktrees(ws)) {
    if (marker.task === id) await worktreeCommand(ws, ['remove', '--force', top]);
  }
  // Refused, rightly, if the user has the branch checked out somewhere else.
  if (tip !== undefined) await ws.git.attempt(['branch', '--quiet', '-D', branchOf(id)]);
  forgetAgent(ws.stateDir, id);
  return undefined;
}
