import { command } from '../core/gate/subject';
import { lastOf } from '../core/ledger/history';
import type { EventOf, Seat } from '../core/ledger/record';
import { type Outcome, type Refusal, refuse } from '../core/outcome';
import { branchOf } from '../core/paths';
import type { Task } from '../core/task/task';
import { guardBranch } from '../host/hooks/bases';
import { withTaskLock } from '../host/lock';
import { fetchBase } from '../host/remote';
import { setUp } from '../host/setup';
import { providing } from '../host/uncommitted';
import { inspectWork } from '../host/work/inspect';
import {
  addWorktree,
  copyIncluded,
  freeFolderFor,
  mainCheckout,
  type TaskWorktree,
  worktreeOf,
} from '../host/worktrees';
import { advance } from './advance';
import type { Context } from './context';
import { decide, type Decision, type Moment } from './decide';
import { subjectOnPaper } from './situation';

export interface Started {
  task: Task;
  /** Where its agent works. */
  cwd: string;
  /** Both absent for `worktree: false`. */
  branch: string | undefined;
  worktree: string | undefined;
}

/** Where a new branch is cut. */
interface Cut {
  /** Absent for the tip of the board's own branch. */
  commit: string | undefined;
  boardBranch: string;
}

/**
 * Takes a task through the active gate, records who was given it, and makes its branch and a runnable worktree.
 * It launches nothing. A task that is in active or review already stays there, and gets what it lacks.
 */
export async function startTask(
  ctx: Context,
  ref: string,
  { seat }: { seat?: Seat } = {},
): Promise<Outcome<Started>> {
  const { ws } = ctx;
  await fetchBase(ws);
  const cut: Cut = { commit: undefined, boardBranch: '' };
  const decided = await decide(ctx, ref, (moment) => assign(ctx, moment, seat, cut));
  if (!decided.ok) return decided;
  const { task } = decided;
  await guardBranch(ws, ws.config.base ?? cut.boardBranch);
  if (!task.worktree)
    return {
      ok: true,
      task,
      cwd: ws.config.land === 'pr' ? mainCheckout(ws) : ws.root,
      branch: undefined,
      worktree: undefined,
    };

  const { top } = await withTaskLock(ctx, task.id, async () => {
    const commit = cut.commit ?? decided.commit ?? `refs/heads/${cut.boardBranch}`;
    const worktree = worktreeOf(ws, task.id) ?? (await addWorktree(ws, task, commit, cut.boardBranch));
    if (!worktree.marker.isSetUp) await makeRunnable(ctx, worktree);
    return worktree;
  });
  return { ok: true, task, cwd: top, branch: branchOf(task.id), worktree: top };
}

async function assign(
  ctx: Context,
  moment: Moment,
  seat: Seat | undefined,
  cut: Cut,
): Promise<Decision | Refusal | undefined> {
  const { ws } = ctx;
  const { task, ledger, stamp, desk } = moment;
  if (task.state === 'done')
    return refuse(
      'in-done',
      `${task.id} is done.`,
      `To work on it again, first run ${command('move', task, 'ready')}.`,
    );
  const to = task.state === 'review' ? 'review' : 'active';
  // Going on with a task in review meets the active gate too, but takes no more room.
  const subject = subjectOnPaper(
    { ...moment, task: to === 'review' ? { ...task, state: 'active' } : task },
    ws.config,
  );
  const passed = advance(ctx, subject, 'active', stamp);
  if (!passed.ok) return passed;

  const base = subject.config.base ?? desk.branch;
  const branch = task.worktree ? branchOf(task.id) : undefined;
  const [baseCommit, tip] = await ws.git.commits([
    subject.config.base ?? 'HEAD',
    `refs/heads/${branchOf(task.id)}`,
  ]);
  if (baseCommit === undefined)
    return refuse(
      'no-base',
      `The base, ${base}, has no commit to start from.`,
      'Make a first commit, or correct "base" in the config.',
    );
  if (branch !== undefined && !worktreeOf(ws, task.id)) freeFolderFor(ws, task.id);

  // Commits that never reached the base, or were reverted from it, are picked up again.
  const last = lastOf(ledger, 'started');
  const earlier =
    tip === undefined && last?.branch !== undefined ? await inspectWork(ws, task, ledger) : undefined;
  const resumed =
    earlier?.kind === 'known' && earlier.landing.kind !== 'present' ? earlier.commit : undefined;
  const hasWork = branch === undefined ? task.state === to : (tip ?? resumed) !== undefined;
  const goesOn = last !== undefined && last.branch === branch && hasWork;
  cut.commit = resumed ?? (base === desk.branch ? undefined : baseCommit);
  cut.boardBranch = desk.branch;

  const started: EventOf<'started'> = {
    type: 'started',
    seat,
    branch,
    base: goesOn ? last.base : base,
    from: goesOn ? last.from : baseCommit,
  };
  const isNews =
    !goesOn || (seat !== undefined && (seat.tool !== last.seat?.tool || seat.model !== last.seat.model));
  const events = [...passed.events, ...(isNews ? [started] : [])];
  return events.length > 0 || task.state !== to
    ? { summary: seat ? `start with ${seat.tool}` : 'start', events, to }
    : undefined;
}

async function makeRunnable(
  { ws, progress, output, signal }: Context,
  worktree: TaskWorktree,
): Promise<void> {
  if (ws.config.setup !== undefined) progress?.(`Running ${ws.config.setup}`);
  await providing(worktree, async () => {
    worktree.marker.included = await copyIncluded(ws, worktree.top);
    await setUp(ws, worktree.top, { signal, onOutput: output });
    worktree.marker.isSetUp = true;
  });
}
