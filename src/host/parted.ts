// Every command asks whether it has the right board, so this imports next to nothing.
import { Fault } from '../core/outcome';
import { BOARD_BRANCH } from '../core/paths';
import { branchIn, linkedCheckouts } from './place';
import { requireCheckedOut } from './sparse';
import type { Workspace } from './workspace';

/** Whether the board is on a branch of its own, apart from the code. */
export function isParted(ws: Workspace): boolean {
  return branchIn(ws.repository) === BOARD_BRANCH;
}

/** The board branch that this clone knows of, its own before a remote's. */
export async function knownBoardBranch({ git }: Workspace): Promise<string | undefined> {
  const patterns = [`refs/heads/${BOARD_BRANCH}`, `refs/remotes/*/${BOARD_BRANCH}`];
  return (await git.text(['for-each-ref', '--format=%(refname)', ...patterns])).split('\n')[0] || undefined;
}

/** A shallow clone is one of these. It cannot tell that the remote has a board branch. */
async function isSingleBranch({ git }: Workspace): Promise<boolean> {
  const refspecs = await git.ask(['config', '--get-regexp', String.raw`^remote\..*\.fetch$`]);
  return refspecs !== undefined && !refspecs.includes('*');
}

/** Refuses what is not the whole board, or is the stale copy beside the code where a parted board's worktree is missing. */
export async function requireOwnBoard(ws: Workspace): Promise<void> {
  await requireCheckedOut(ws);
  if (ws.noGit || isParted(ws)) return;
  const isExpected =
    linkedCheckouts(ws.repository.commonDir).some((linked) => branchIn(linked) === BOARD_BRANCH) ||
    (!ws.configProblem && ws.config.land === 'pr');
  if (!isExpected || ((await knownBoardBranch(ws)) === undefined && !(await isSingleBranch(ws)))) return;
  throw new Fault(
    'no-board',
    `The board is on the branch ${BOARD_BRANCH}, and this clone has no worktree of it, or has lost track of it.`,
    'Run `workgate init`, which checks it out.',
  );
}
