import { cpSync, existsSync } from 'node:fs';
import { join } from 'node:path';
import { Fault, type Outcome, refuse } from '../core/outcome';
import { BOARD_BRANCH, SETTINGS_DIR, WORK_DIR } from '../core/paths';
import { shellWord, some } from '../core/words';
import { openDesk } from './commit/readiness';
import { withBoardLock } from './commit/write';
import { namesIn } from './files';
import { gitFault } from './git';
import { isParted, knownBoardBranch } from './parted';
import { branchIn, type Checkout, checkoutAt, linkedCheckouts } from './place';
import { makeWhole } from './sparse';
import { openWorkspace, type Workspace } from './workspace';
import { relink } from './worktree-links';
import { mainCheckout, strayFolderOf, taskWorktrees, worktreeCommand, worktreesFolder } from './worktrees';

const BOARD_FOLDER = '_board';
const LOCAL = `refs/heads/${BOARD_BRANCH}`;
const PUSH_TRIES = 3;

export interface RemoteBranch {
  remote: string;
  branch: string;
}

/** Where a base is published: `origin/main` names its remote, and a local branch is taken to be on `origin`. */
export async function remoteOf({ git }: Workspace, base: string): Promise<RemoteBranch> {
  const remotes = (await git.text(['remote'])).split('\n').filter(Boolean);
  const named = remotes.find((name) => base.startsWith(`${name}/`));
  const remote = named ?? (remotes.includes('origin') ? 'origin' : remotes[0]);
  if (remote === undefined)
    throw new Fault(
      'no-remote',
      'This repository has no remote.',
      'Add one with `git remote add origin URL`.',
    );
  return { remote, branch: named === undefined ? base : base.slice(named.length + 1) };
}

/** The checkout with the repository's own files, of which a board on its own branch has none. */
export function codeCheckout(ws: Workspace): string {
  return !ws.noGit && isParted(ws) ? mainCheckout(ws) : ws.root;
}

/** The tip of a remote's branch, fetched now; undefined if it has no such branch. Throws if it cannot be reached. */
export async function fetchBranch(
  { git }: Workspace,
  { remote, branch }: RemoteBranch,
): Promise<string | undefined> {
  const [theirs, tracking] = [`refs/heads/${branch}`, `refs/remotes/${remote}/${branch}`];
  if ((await git.text(['ls-remote', '--', remote, theirs])) === '') return undefined;
  await git.bytes(['fetch', '--quiet', '--no-tags', '--', remote, `+${theirs}:${tracking}`]);
  return (await git.commits([tracking]))[0];
}

/**
 * Checks the board branch out in a worktree of its own. If the team has none yet, it begins empty, with a copy
 * of the board that this checkout has.
 */
export async function partBoard(ws: Workspace): Promise<Workspace> {
  for (const linked of linkedCheckouts(ws.repository.commonDir)) {
    const stray = branchIn(linked) === BOARD_BRANCH ? strayFolderOf(ws, linked) : undefined;
    if (stray === undefined) continue;
    relink(linked, stray);
    return openWorkspace(stray);
  }
  const folder = join(worktreesFolder(ws), BOARD_FOLDER);
  const running = taskWorktrees(ws).map(({ marker }) => marker.task);
  const known = await knownBoardBranch(ws);
  if (known === undefined && running.length > 0)
    throw new Fault(
      'tasks-running',
      `The board cannot move while ${some(running)} is under way.`,
      'Land it first.',
    );
  if (namesIn(folder).length > 0)
    throw new Fault('folder-taken', `${folder} exists, and is not the board's worktree.`, 'Move it away.');

  if (known === undefined) {
    const empty = await ws.git.text(['mktree'], { input: '' });
    const signs = (await ws.git.ask(['config', '--type=bool', 'commit.gpgSign'])) === 'true';
    const root = await ws.git.text(['commit-tree', ...(signs ? ['-S'] : []), '-m', 'Begin the board', empty]);
    await ws.git.bytes(['branch', BOARD_BRANCH, root]);
  } else if (known !== LOCAL) await track(ws, known);
  // Forced, because git remembers a worktree whose folder was deleted.
  await worktreeCommand(ws, ['add', '--quiet', '--force', folder, BOARD_BRANCH]);
  await makeWhole(checkoutAt(folder) as Checkout);
  for (const name of known === undefined ? [WORK_DIR, SETTINGS_DIR] : []) {
    const from = join(ws.root, name);
    if (existsSync(from)) cpSync(from, join(folder, name), { recursive: true, verbatimSymlinks: true });
  }
  return openWorkspace(folder);
}

/** Git tracks only a branch that the clone fetches, and a shallow or single-branch clone fetches just one. */
async function track({ git }: Workspace, theirs: string): Promise<void> {
  const branch = ['branch', '--track', BOARD_BRANCH, theirs];
  if ((await git.attempt(branch)).code === 0) return;
  const remote = theirs.slice('refs/remotes/'.length, -`/${BOARD_BRANCH}`.length);
  await git.bytes(['remote', 'set-branches', '--add', '--', remote, BOARD_BRANCH]);
  await git.bytes(branch);
}

export interface Shared {
  remote: string;
  received: boolean;
  sent: boolean;
}

/** Merges the remote's board branch into this one, and pushes the result. A conflict changes nothing. */
export async function shareBoard(ws: Workspace): Promise<Outcome<Shared>> {
  const { remote } = await remoteOf(ws, ws.config.base ?? '');
  let received = false;
  for (let tries = 1; ; tries++) {
    const theirs = await fetchBranch(ws, { remote, branch: BOARD_BRANCH });
    const merged = await withBoardLock(ws, () => takeIn(ws, remote, theirs));
    if (!merged.ok) return merged;
    received ||= merged.received;
    if ((await ws.git.commits([LOCAL]))[0] === theirs) return { ok: true, remote, received, sent: false };
    const args = ['push', '--quiet', '--set-upstream', '--', remote, `${LOCAL}:${LOCAL}`];
    const pushed = await ws.git.attempt(args);
    if (pushed.code === 0) return { ok: true, remote, received, sent: true };
    if (tries === PUSH_TRIES) throw gitFault(args, pushed);
  }
}

async function takeIn(
  ws: Workspace,
  remote: string,
  theirs: string | undefined,
): Promise<Outcome<{ received: boolean }>> {
  const opened = await openDesk(ws);
  if (!opened.ok) return opened;
  if (theirs === undefined || (await ws.git.isAncestor(theirs, LOCAL))) return { ok: true, received: false };
  const tracking = `${remote}/${BOARD_BRANCH}`;
  const merge = await ws.git.attempt(['merge', '--ff', '--no-edit', '--no-autostash', tracking], {
    uninterruptible: true,
  });
  if (merge.code === 0) return { ok: true, received: true };
  const conflicts = await ws.git.list(['diff', '-z', '--name-only', '--diff-filter=U']);
  await ws.git.attempt(['merge', '--abort']);
  return refuse(
    'board-conflict',
    `The board on ${remote} cannot be merged with this one: ${some(conflicts) || merge.stderr}`,
    `Nothing changed. Run \`git merge ${shellWord(tracking)}\` in ${ws.root}, resolve it, then \`workgate sync\`.`,
  );
}
