// The agent hook loads this on every tool call: it starts no process and imports no library.
import { existsSync, realpathSync, statSync } from 'node:fs';
import { basename, dirname, join, resolve } from 'node:path';
import { BOARD_BRANCH, WORK_DIR } from '../core/paths';
import { STATES } from '../core/task/task';
import { ifExists, isSamePlace, namesIn, readText, writeAtomically } from './files';

export interface Checkout {
  top: string;
  gitDir: string;
  commonDir: string;
}

/** What Workgate notes in the git directory of a task's worktree. */
export interface Marker {
  task: string;
  /** The board's checkout, and the branch that it had when the task started. */
  board: string;
  boardBranch: string;
  /** What `.worktreeinclude` and `setup` added or changed, by path, with a digest of each. It is not the task's work. */
  provided: Record<string, string>;
  /** Those of them that came from the user's own checkout, and may be secrets. */
  included: string[];
  isSetUp: boolean;
  /** The name of the task's file, which tells it from another clone's task of the same id. */
  file?: string;
}

export interface Place {
  /** The board's checkout. */
  root: string;
  /** The checkout that holds the folder asked about. */
  here: string;
  /** The task whose worktree `here` is. */
  hereTask: string | undefined;
  /** The git directories of the board's checkout. Undefined outside a repository. */
  repository: Checkout | undefined;
}

function* upwards(folder: string): Generator<string> {
  for (let at = resolve(folder), last = ''; at !== last; last = at, at = dirname(at)) yield at;
}

/** The git directory that a folder's `.git` is or names, which need not exist. */
export function gitDirOf(top: string): string | undefined {
  const dotGit = join(top, '.git');
  const stats = ifExists(() => statSync(dotGit, { throwIfNoEntry: false }));
  if (!stats || stats.isDirectory()) return stats && dotGit;
  return resolve(top, (readText(dotGit) ?? '').replace(/^gitdir:/, '').trim());
}

export function checkoutAt(top: string): Checkout | undefined {
  const gitDir = gitDirOf(top);
  if (gitDir === undefined || !existsSync(join(gitDir, 'HEAD'))) return undefined;
  return { top, gitDir, commonDir: resolve(gitDir, readText(join(gitDir, 'commondir'))?.trim() ?? '.') };
}

/** The checkout that holds a path, which need not exist. */
export function checkoutOf(path: string): Checkout | undefined {
  for (const folder of upwards(path)) {
    const checkout = checkoutAt(folder);
    if (checkout) return checkout;
  }
  return undefined;
}

/** Every linked worktree that git knows of. Its folder may have been deleted. */
export function linkedCheckouts(commonDir: string): Checkout[] {
  return namesIn(join(commonDir, 'worktrees')).flatMap((name) => {
    const gitDir = join(commonDir, 'worktrees', name);
    const dotGit = readText(join(gitDir, 'gitdir'))?.trim();
    return dotGit ? { top: dirname(resolve(gitDir, dotGit)), gitDir, commonDir } : [];
  });
}

/** Whether a linked worktree is where git last saw it, and belongs to this repository and not to a copy. */
export function isIntact({ top, gitDir }: Checkout): boolean {
  const named = gitDirOf(top);
  return named !== undefined && isSamePlace(named, gitDir);
}

/** Undefined when HEAD is detached. */
export function branchIn({ gitDir }: Checkout): string | undefined {
  return /^ref: refs\/heads\/(.+)/.exec(readText(join(gitDir, 'HEAD')) ?? '')?.[1];
}

export function readMarker({ gitDir }: Checkout): Marker | undefined {
  const text = readText(join(gitDir, 'workgate.json'));
  return text === undefined ? undefined : (JSON.parse(text) as Marker);
}

export function writeMarker({ gitDir }: Checkout, marker: Marker): void {
  writeAtomically(join(gitDir, 'workgate.json'), JSON.stringify(marker));
}

export function hasBoard(folder: string): boolean {
  return STATES.some((state) => existsSync(join(folder, WORK_DIR, state)));
}

/** There is one board, whichever checkout of the repository a command runs in. */
function boardCheckout(here: Checkout, marker: Marker | undefined): Checkout {
  const parted = linkedCheckouts(here.commonDir).find(
    (linked) => branchIn(linked) === BOARD_BRANCH && isIntact(linked),
  );
  const main = basename(here.commonDir) === '.git' ? checkoutAt(dirname(here.commonDir)) : undefined;
  const noted = marker && checkoutAt(marker.board);
  if (parted) return parted;
  if (noted && isSamePlace(noted.commonDir, here.commonDir)) return noted;
  return main && (marker || hasBoard(main.top)) ? main : here;
}

export function withoutGit(root: string): Place {
  return { root, here: root, hereTask: undefined, repository: undefined };
}

export function findPlace(folder: string): Place {
  const start = ifExists(() => realpathSync.native(folder)) ?? resolve(folder);
  // A board that git cannot keep is still shown: one with no repository, or below the top of its own.
  const strayBelow = (top: string): string | undefined =>
    [...upwards(start)].find((above) => above.length > top.length && hasBoard(above));
  const here = checkoutOf(start);
  if (!here) return withoutGit(strayBelow('') ?? start);
  const marker = readMarker(here);
  const repository = boardCheckout(here, marker);
  const stray = hasBoard(repository.top) ? undefined : strayBelow(here.top);
  if (stray !== undefined) return withoutGit(stray);
  const onBranch =
    here.top === repository.top ? undefined : /^workgate\/(.+)/.exec(branchIn(here) ?? '')?.[1];
  return { root: repository.top, here: here.top, hereTask: marker?.task ?? onBranch, repository };
}

/** Locks, caches, live agent state and logs. Deleting it loses no decision. */
export function stateDirOf({ commonDir }: Checkout): string {
  return join(commonDir, 'workgate');
}
