import { Fault, type Outcome, type Refusal, refuse } from '../../core/outcome';
import { gitFault } from '../git';
import { withLock } from '../lock';
import { requireOwnBoard } from '../parted';
import type { Workspace } from '../workspace';
import { clashWithEdits } from './checkout';
import { carryOut, dropPlan, recover, writePlan } from './journal';
import { hasPlan } from './pending';
import { type BoardCommit, prepare } from './prepare';
import { type Desk, openDesk } from './readiness';
import { Stage } from './stage';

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

type Committed = Outcome<{ commit: string | undefined }>;

/** `unchanged`: there is nothing to write. `again`: what it read has changed under it. */
export type Composed = BoardCommit | Refusal | 'unchanged' | 'again';

/**
 * The one way that board files change: under the lock, as one commit, by compare-and-swap on the branch.
 * If the user commits meanwhile, `compose` is called again.
 */
export async function commitToBoard(
  ws: Workspace,
  compose: (desk: Desk) => Promise<Composed> | Composed,
): Promise<Committed> {
  if (ws.noGit) return refuse(ws.noGit.code, ws.noGit.message, ws.noGit.fix);
  await requireOwnBoard(ws);
  return withBoardLock(ws, async () => {
    for (let tries = 1; ; tries++) {
      const opened = await openDesk(ws);
      if (!opened.ok) return opened;
      const stage = new Stage(ws, opened.desk.head);
      try {
        const written = await attempt(ws, opened.desk, stage, await compose(opened.desk));
        if (!(written instanceof Fault)) return written;
        if (tries === TRIES) throw written;
      } finally {
        await stage.idle();
      }
    }
  });
}

/** Gives a `Fault`, instead of throwing it, where trying again may help. */
async function attempt(
  ws: Workspace,
  desk: Desk,
  stage: Stage,
  change: Composed,
): Promise<Committed | Fault> {
  if (change === 'again')
    return new Fault('busy', 'The task kept changing while Workgate tried to write it.', 'Try again.');
  if (change === 'unchanged') return { ok: true, commit: undefined };
  if ('reasons' in change) return change;
  const clash = change.tree !== undefined && (await clashWithEdits(ws, desk.head ?? 'HEAD', change.tree));
  if (clash) return clash;

  const plan = await prepare(ws, desk, stage, change);
  writePlan(ws, plan);
  const [subject = ''] = change.message.split('\n', 1);
  const swap = ['update-ref', '-m', `workgate: ${subject}`, `refs/heads/${desk.branch}`];
  const swapped = await ws.git.attempt([...swap, plan.commit, desk.head ?? ''], { uninterruptible: true });
  if (swapped.code !== 0) {
    dropPlan(ws);
    return gitFault(swap, swapped);
  }
  change.onCommit?.();
  await carryOut(ws, plan);
  return { ok: true, commit: plan.commit };
}
