import type { Board } from '../../core/board';
import { Fault } from '../../core/outcome';
import { savedRefOf } from '../../core/paths';
import { loadBoard } from '../../host/board-files';
import { sizeOf } from '../../host/disk-usage';
import { branchIn, isIntact, writeMarker } from '../../host/place';
import type { Workspace } from '../../host/workspace';
import { relink } from '../../host/worktree-links';
import {
  isLockedInGit,
  removeWorktree,
  retire,
  strayFolderOf,
  type TaskWorktree,
  taskWorktrees,
  whyKept,
} from '../../host/worktrees';
import { type Examination, problem, RUN_FIX, type Symptom, warning } from './symptom';

function describeSize(bytes: number): string {
  const step = Math.min(3, Math.max(1, Math.floor(Math.log10(Math.max(1, bytes)) / 3)));
  return `${(bytes / 1000 ** step).toFixed(1)} ${['kB', 'MB', 'GB'][step - 1] ?? ''}`;
}

async function examine(ws: Workspace, board: Board, worktree: TaskWorktree): Promise<Symptom[]> {
  const { top, marker } = worktree;
  const { task } = marker;
  const [own, twin] = board.find(task);
  // Until the id is unique, it is not known whose worktree this is.
  if (twin) return [];
  const state = own?.state;
  // On another branch the board may just not have the task.
  const isOver = state === 'done' || (state === undefined && marker.boardBranch === branchIn(ws.repository));
  const retireIt = async (): Promise<string> => {
    if ((await retire(ws, task)) !== undefined)
      throw new Fault('worktree-busy', `${top} changed just now, so it stays.`, 'Try again.');
    return `Removed ${top}. Its commits are kept on ${savedRefOf(task)}.`;
  };
  const moved = strayFolderOf(ws, worktree);
  if (moved !== undefined) {
    const repair = (): Promise<string> => {
      relink(worktree, moved);
      writeMarker(worktree, { ...marker, board: ws.root });
      return Promise.resolve(`Told git that the worktree of ${task} is at ${moved}.`);
    };
    return [
      problem(
        'worktree-moved',
        `Git has lost track of the worktree of ${task}, which is at ${moved}.`,
        RUN_FIX,
        repair,
      ),
    ];
  }
  if (!isIntact(worktree) && isLockedInGit(worktree))
    return [
      warning(
        'worktree-away',
        `The worktree of ${task} is locked, and is not at ${top}.`,
        'Bring it back, or unlock it.',
      ),
    ];
  if (!isIntact(worktree)) {
    const forget = async (): Promise<string> => {
      await removeWorktree(ws, task);
      return `Made git forget ${top}. The branch stays, and \`workgate start\` makes the worktree again.`;
    };
    return [
      problem(
        'worktree-deleted',
        `The worktree of ${task}, ${top}, was deleted, or moved, by hand.`,
        'If it was moved, run `workgate doctor --fix` in it. Anywhere else, that makes git forget it.',
        isOver ? retireIt : forget,
      ),
    ];
  }
  if (state === 'active' || state === 'review') return [];

  const found = `${top} (${describeSize(await sizeOf(top))}) is left over from ${task}, which is ${state ? `in ${state}` : 'not on the board'}`;
  const inUse = ws.here === top ? 'this command runs in it' : undefined;
  const why = isOver ? (inUse ?? (await whyKept(ws, task))) : 'the task may start again';
  return why === undefined
    ? [problem('worktree-leftover', `${found}.`, RUN_FIX, retireIt)]
    : [
        warning(
          'worktree-kept',
          `${found}. It stays, because ${why}.`,
          'When you are finished with it, run `git worktree remove` on it.',
        ),
      ];
}

export const leftoverWorktrees: Examination = async ({ ws }) => {
  const [board, symptoms] = [loadBoard(ws), [] as Symptom[]];
  for (const worktree of taskWorktrees(ws)) symptoms.push(...(await examine(ws, board, worktree)));
  return symptoms;
};
