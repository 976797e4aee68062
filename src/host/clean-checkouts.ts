import { mkdtempSync, realpathSync, writeFileSync } from 'node:fs';
import { availableParallelism, tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { digest } from '../core/digest';
import { namesDependencies } from '../core/scope';
import { readText, remove } from './files';
import { Git } from './git';
import { cancelled, tryLock } from './lock';
import { type Checkout, checkoutAt } from './place';
import { setUp, type Watching } from './setup';
import type { Workspace } from './workspace';
import { copyIncluded, untrackedFiles, worktreeCommand, worktreesFolder } from './worktrees';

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

/** Leaves exactly the commit's files, and the ignored ones such as installed dependencies. */
async function reset(ws: Workspace, folder: string, commit: string): Promise<Checkout> {
  if (checkoutAt(folder)?.commonDir !== ws.repository.commonDir) {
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
  const git = new Git(folder);
  await git.bytes(['checkout', '--quiet', '--force', '--detach', commit]);
  await git.bytes(['clean', '--quiet', '-ffd']);
  return checkout;
}

/** Runs `setup` again only when the command, a manifest or a lock file has changed since it last ran here. */
async function keepSetUp(ws: Workspace, { top, gitDir }: Checkout, watching: Watching): Promise<void> {
  const files = await new Git(top).list(['ls-files', '-z', '--stage']);
  const inputs = digest(
    JSON.stringify([ws.config.setup, files.filter((line) => namesDependencies(line.replace(/.*\t/, '')))]),
  );
  const stamp = join(gitDir, 'workgate-setup');
  await copyIncluded(ws, top);
  if (readText(stamp) === inputs) return;
  remove(stamp);
  const before = await untrackedFiles(top);
  await setUp(ws, top, watching);
  // What setup leaves unignored is cleaned away before the next use, so it must run again then.
  if ((await untrackedFiles(top)).length === before.length) writeFileSync(stamp, inputs);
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
    await keepSetUp(ws, await reset(ws, folder, commit), watching);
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
