import { mkdtempSync, realpathSync, writeFileSync } from 'node:fs';
import { availableParallelism, tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { remove } from './files';
import { Git } from './git';
import { cancelled, tryLock } from './lock';
import { makeClean } from './make-clean';
import { type Checkout, checkoutAt } from './place';
import type { Watching } from './setup';
import { makeWhole } from './sparse';
import type { Workspace } from './workspace';
import { isClaimed } from './worktree-links';
import { folderTaken, isOwnCheckout, worktreeCommand, worktreesFolder } from './worktrees';

/** Folders with this prefix, beside the tasks' worktrees, are Workgate's to reuse. */
export const CHECK_FOLDER = '_check-';

async function takeSlot(
  ws: Workspace,
  signal: AbortSignal | undefined,
): Promise<{ folder: string; release: () => void }> {
  while (!signal?.aborted) {
    for (let slot = 1; slot <= Math.min(4, Math.max(2, availableParallelism())); slot++) {
      const release = tryLock(ws.stateDir, `${CHECK_FOLDER}${slot}`);
      if (release) return { folder: join(worktreesFolder(ws), `${CHECK_FOLDER}${slot}`), release };
    }
    await sleep(50);
  }
  throw cancelled();
}

/** Puts the commit's files in place, and leaves untracked ones as they are. */
async function checkOut(ws: Workspace, folder: string, commit: string): Promise<Checkout> {
  if (!isOwnCheckout(ws, folder)) {
    if (isClaimed(folder)) throw folderTaken(folder);
    remove(folder);
    await worktreeCommand(ws, [
      'add',
      '--quiet',
      '--force',
      '--force',
      '--no-checkout',
      '--detach',
      folder,
      commit,
    ]);
  }
  const checkout = checkoutAt(folder) as Checkout;
  for (const lock of ['index.lock', 'HEAD.lock']) remove(join(checkout.gitDir, lock));
  await new Git(folder).bytes(['checkout', '--quiet', '--force', '--detach', commit]);
  await makeWhole(checkout);
  return checkout;
}

/** Lends a runnable checkout of exactly this commit. There are a few, reused so that dependencies stay installed. */
export async function withCheckCheckout<T>(
  ws: Workspace,
  commit: string,
  watching: Watching,
  work: (folder: string) => Promise<T>,
): Promise<T> {
  const { folder, release } = await takeSlot(ws, watching.signal);
  try {
    await makeClean(ws, await checkOut(ws, folder, commit), watching);
    return await work(folder);
  } finally {
    release();
  }
}

/** Lends a copy of a commit, with its history, from which nothing leads back to the repository's refs or board. */
export async function withThrowawayCopy<T>(
  ws: Workspace,
  commit: string,
  work: (folder: string) => Promise<T>,
): Promise<T> {
  const folder = realpathSync(mkdtempSync(join(tmpdir(), 'workgate-review-')));
  try {
    const git = new Git(folder);
    await git.bytes([
      'init',
      '--quiet',
      '--template=',
      `--object-format=${commit.length === 64 ? 'sha256' : 'sha1'}`,
    ]);
    writeFileSync(
      join(folder, '.git/objects/info/alternates'),
      `${join(ws.repository.commonDir, 'objects')}\n`,
    );
    await git.bytes(['checkout', '--quiet', '--detach', commit]);
    return await work(folder);
  } finally {
    remove(folder);
  }
}
