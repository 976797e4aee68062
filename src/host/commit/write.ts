import { Fault, type Outcome, reasonOf, type Refusal, refuse } from '../../core/outcome';
import { gitFault } from '../git';
import { withLock } from '../lock';
import type { Workspace } from '../workspace';
import { clashWithEdits } from './checkout';
import { carryOut, dropPlan, recover, writePlan } from './journal';
import { hasPlan } from './pending';
import { type BoardCommit, prepare } from './prepare';
import { type Desk, openDesk } from './readiness';

const TRIES = 5;

/** A config that is merely invalid shuts the gates, but does not stop a move backwards or a log entry. */
function refuseNewerConfig(ws: Workspace): void {
  const problem = ws.configProblem;
  if (problem?.code === 'newer-version') throw problem;
}

/** Holds the board's lock, having first finished any commit that a crash interrupted. */
export function withBoardLock<T>(ws: Workspace, work: () => Promise<T> | T): Promise<T> {
  const recovered = async (): Promise<T> => {
    refuseNewerConfig(ws);
    await recover(ws);
    return work();
  };
  return withLock(ws.stateDir, 'board', recovered, { timeoutMs: 120_000 });
}

/** For a front end to call before it reads. Costs one `stat` unless a commit is under way or was interrupted. */
export async function settle(ws: Workspace): Promise<void> {
  if (hasPlan(ws)) await withBoardLock(ws, () => undefined);
}

/** `unchanged`: there is nothing to write. `again`: what it read has changed under it. */
export type Composed = BoardCommit | Refusal | 'unchanged' | 'again';

/**
 * The one way that board files change: under the lock, as one commit, by compare-and-swap on the branch.
 * If the user commits meanwhile, `compose` is called again.
 */
export async function commitToBoard(
  ws: Workspace,
  compose: (desk: Desk) => Promise<Composed> | Composed,
): Promise<Outcome<{ commit: string | undefined }>> {
  if (ws.noGit) return refuse(ws.noGit.code, ws.noGit.message, ws.noGit.fix);
  return withBoardLock(ws, async () => {
    let failure = new Fault(
      'busy',
      'The board kept changing while Workgate tried to write to it.',
      'Try again.',
    );
    for (let tries = 0; tries < TRIES; tries++) {
      const opened = await openDesk(ws);
      if (!opened.ok) return opened;
      const { desk } = opened;
      const change = await compose(desk);
      if (change === 'again') continue;
      if (change === 'unchanged') return { ok: true, commit: undefined };
      if ('reasons' in change) return change;
      const clash = change.tree !== undefined && (await clashWithEdits(ws, desk.head ?? 'HEAD', change.tree));
      if (clash) return clash;

      const plan = await prepare(ws, desk, change);
      writePlan(ws, plan);
      const [subject = ''] = change.message.split('\n', 1);
      const args = [
        'update-ref',
        '-m',
        `workgate: ${subject}`,
        `refs/heads/${desk.branch}`,
        plan.commit,
        desk.head ?? '',
      ];
      const swapped = await ws.git.attempt(args, { uninterruptible: true });
      if (swapped.code !== 0) {
        dropPlan(ws);
        failure = gitFault(args, swapped);
        continue;
      }
      change.onCommit?.();
      await carryOut(ws, plan).catch((error: unknown) => {
        const message = `"${subject}" is committed, but the checkout could not be updated: ${reasonOf(error).message}`;
        throw new Fault(
          'unfinished',
          message,
          'Mend the cause. The next Workgate command finishes the update.',
        );
      });
      return { ok: true, commit: plan.commit };
    }
    throw failure;
  });
}
