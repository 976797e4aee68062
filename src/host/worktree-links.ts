// A linked worktree and its repository name each other by path, so moving or copying either folder parts them.
import { writeFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { isSamePlace } from './files';
import { type Checkout, checkoutAt, gitDirOf, isIntact, linkedCheckouts } from './place';

/** Whether a folder is a sound worktree of some repository. */
export function isClaimed(folder: string): boolean {
  const checkout = checkoutAt(folder);
  const known = checkout ? linkedCheckouts(checkout.commonDir) : [];
  return known.some((linked) => isSamePlace(linked.top, folder) && isIntact(linked));
}

/** Which of these folders, if any, holds a worktree that git has lost track of. */
export function findStray(linked: Checkout, folders: readonly string[]): string | undefined {
  if (isIntact(linked)) return undefined;
  return folders.find(
    (folder) => basename(gitDirOf(folder) ?? '') === basename(linked.gitDir) && !isClaimed(folder),
  );
}

/** After a copy, `git worktree repair` would take the worktrees of the original away from it. */
export function relink({ gitDir }: Checkout, folder: string): void {
  writeFileSync(join(folder, '.git'), `gitdir: ${gitDir}\n`);
  writeFileSync(join(gitDir, 'gitdir'), `${join(folder, '.git')}\n`);
}
