import { cpSync, existsSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import type { Reason } from '../core/gate/reason';
import { Fault } from '../core/outcome';
import { branchOf, idSegment, savedRefOf } from '../core/paths';
import { looseId, numberOf } from '../core/task/ids';
import type { TaskHead } from '../core/task/task';
import { shellWord, some } from '../core/words';
import { forgetAgent, readAgent } from './agents/live';
import { inside, isSamePlace, namedFolder, namesIn, remove } from './files';
import { Git } from './git';
import { onlyCopiesIn } from './inner-repositories';
import { withLock } from './lock';
import {
  type Checkout,
  checkoutAt,
  isIntact,
  linkedCheckouts,
  type Marker,
  readMarker,
  writeMarker,
} from './place';
import { unsavedIn } from './uncommitted';
import type { Workspace } from './workspace';
import { findStray } from './worktree-links';

export interface TaskWorktree extends Checkout {
  marker: Marker;
}

/** The checkout that holds the user's own untracked files: the main one, also where the board is parted from it. */
export function mainCheckout({ repository, root }: Workspace): string {
  return basename(repository.commonDir) === '.git' ? dirname(repository.commonDir) : root;
}

export function worktreesFolder(ws: Workspace): string {
  const main = mainCheckout(ws);
  return namedFolder(main, ws.config.worktrees ?? `../${basename(main)}.worktrees`);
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

/** Undefined if the task has none, or its folder is gone or has moved. */
export function worktreeOf(ws: Workspace, id: string): TaskWorktree | undefined {
  return taskWorktrees(ws).find((worktree) => worktree.marker.task === id && isIntact(worktree));
}

/** Git's `worktree` commands trip over one another's half-made entries. */
export function worktreeCommand(ws: Workspace, args: string[]): Promise<string> {
  return withLock(ws.stateDir, 'worktrees', () => ws.git.text(['worktree', ...args]));
}

/** Where a worktree lies that git has lost track of, because it or the repository was moved or copied. */
export function strayFolderOf(ws: Workspace, linked: Checkout): string | undefined {
  return findStray(linked, [linked.top, join(worktreesFolder(ws), basename(linked.top)), ws.here]);
}

/** Why a task's worktree cannot be used, if it is such a one. */
export function whyStray(ws: Workspace, id: string): Reason | undefined {
  const known = worktreeEntry(ws, id);
  const folder = known && strayFolderOf(ws, known);
  if (folder === undefined) return undefined;
  const message = `Git has lost track of the worktree of ${id}, ${folder}, because a folder was moved or copied.`;
  return { code: 'worktree-moved', message, fix: 'Run `workgate doctor --fix`.' };
}

/** The entry that git has for a task's worktree, wherever its folder is. */
export function worktreeEntry(ws: Workspace, id: string): TaskWorktree | undefined {
  return taskWorktrees(ws).find(({ marker }) => marker.task === id);
}

/** Whether a task has a worktree whose folder cannot be found. It may hold work, if it was moved and not deleted. */
export function isMissing(ws: Workspace, id: string): boolean {
  return worktreeEntry(ws, id) !== undefined && !worktreeOf(ws, id) && !whyStray(ws, id);
}

/** People lock a worktree that is on a disk which may be away. Git locks one while it fills it. */
export function isLockedInGit({ gitDir }: Checkout): boolean {
  return existsSync(join(gitDir, 'locked'));
}

/** Removes a task's worktree, whatever it holds. Of one that is not in its place, only git's entry goes. */
export async function removeWorktree(ws: Workspace, id: string): Promise<void> {
  for (const worktree of taskWorktrees(ws).filter(({ marker }) => marker.task === id)) {
    const { top, gitDir } = worktree;
    if (isLockedInGit(worktree)) {
      const fix = `Bring it back, or run \`git worktree unlock ${shellWord(top)}\`.`;
      throw new Fault('worktree-locked', `The worktree of ${id} is locked, and is not at ${top}.`, fix);
    }
    if (isIntact(worktree)) await worktreeCommand(ws, ['remove', '--force', top]);
    else await withLock(ws.stateDir, 'worktrees', () => remove(gitDir));
  }
}

export function isOwnCheckout({ repository }: Workspace, folder: string): boolean {
  const checkout = checkoutAt(folder);
  return checkout !== undefined && isSamePlace(checkout.commonDir, repository.commonDir);
}

export function folderTaken(folder: string): Fault {
  return new Fault(
    'folder-taken',
    `${folder} exists, and is not a worktree of this repository.`,
    'Move it away, or set "worktrees" in the config to a folder for this repository alone.',
  );
}

/** Where a task's worktree goes. Throws if it has one that went astray, or if something else is there. */
export function freeFolderFor(ws: Workspace, id: string): string {
  const [folder, stray] = [join(worktreesFolder(ws), idSegment(id)), whyStray(ws, id)];
  if (stray) throw new Fault(stray.code, stray.message, stray.fix);
  if (namesIn(folder).length > 0 && !isOwnCheckout(ws, folder)) throw folderTaken(folder);
  return folder;
}

/** Git writes a new worktree's index last. */
function isHalfMade(checkout: Checkout): boolean {
  return isLockedInGit(checkout) && !existsSync(join(checkout.gitDir, 'index'));
}

/** Makes a task's worktree, and its branch at `commit` if there is none. Safe to repeat after a crash. */
export async function addWorktree(
  ws: Workspace,
  task: Pick<TaskHead, 'id' | 'path'>,
  commit: string,
  boardBranch: string,
): Promise<TaskWorktree> {
  const { id, path } = task;
  const [folder, branch] = [freeFolderFor(ws, id), branchOf(id)];
  const found = checkoutAt(folder);
  if (found && isHalfMade(found)) await worktreeCommand(ws, ['remove', '--force', '--force', folder]);
  if (!checkoutAt(folder)) {
    await removeWorktree(ws, id);
    const [tip] = await ws.git.commits([`refs/heads/${branch}`]);
    await worktreeCommand(ws, [
      'add',
      '--quiet',
      ...(tip === undefined ? ['--no-track', '-b', branch, folder, commit] : [folder, branch]),
    ]);
  }
  const checkout = checkoutAt(folder) as Checkout;
  const bare = { provided: {}, included: [], isSetUp: false };
  const marker = { task: id, file: basename(path), board: ws.root, boardBranch, ...bare };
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

/** What removing a task's worktree would lose or disturb, in words. Undefined if nothing. */
export async function whyKept(ws: Workspace, id: string): Promise<string | undefined> {
  if (readAgent(ws.stateDir, id)?.running) return 'its agent is still running';
  const [entry, worktree] = [worktreeEntry(ws, id), worktreeOf(ws, id)];
  if (entry && isLockedInGit(entry)) return 'it is locked (`git worktree lock`)';
  if (!worktree) return whyStray(ws, id) && 'git has lost track of it';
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
  await removeWorktree(ws, id);
  // Refused, rightly, if the user has the branch checked out somewhere else.
  if (tip !== undefined) await ws.git.attempt(['branch', '--quiet', '-D', branchOf(id)]);
  forgetAgent(ws.stateDir, id);
  return undefined;
}
