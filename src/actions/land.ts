import { isFinal } from '../core/gate/evidence';
import { judge } from '../core/gate/judge';
import { type KnownWork, type Landing, type Subject } from '../core/gate/subject';
import { type Outcome, reasonOf, type Refusal, refuse } from '../core/outcome';
import { CONFIG_PATH } from '../core/paths';
import { receiptFor, receiptTrailers } from '../core/receipt';
import type { Task } from '../core/task/task';
import { shellWord } from '../core/words';
import { loadBoard } from '../host/board-files';
import { clashWithEdits } from '../host/commit/checkout';
import { whyNotWritable } from '../host/commit/readiness';
import { withBoardLock } from '../host/commit/write';
import { cancelled, isLocked, taskLock, withLock, withTaskLock } from '../host/lock';
import { fetchBase } from '../host/remote';
import { changeBetween } from '../host/work/change';
import { isMissing, retire } from '../host/worktrees';
import { advance } from './advance';
import { runTaskChecks, withDueChecks } from './check';
import { asWorkgate, type Context, moverOf, unlessHuman } from './context';
import { decide, type Decided } from './decide';
import { promote } from './promote';
import { situationOf, subjectOf } from './situation';
import { standingOf } from './standing';
import { WORKTREE_MISSING } from './submit';

export interface Landed {
  task: Task;
  /** Absent if it was in done already. */
  commit: string | undefined;
  /** The approved tasks that this unblocked. */
  promoted: Task[];
  /** What was left to tidy, and why. */
  leftOver: string[];
}

interface Cleared {
  subject: Subject;
  work: KnownWork;
  landing: Exclude<Landing, { kind: 'conflict' }>;
}

const BASE_MOVED = 'base-moved';
const TRIES = 5;

/**
 * Moves a task to done. Landings queue; each merges with the base as it is then, runs the checks on the result,
 * and advances the base with one commit that holds the code, the move and the receipt.
 */
export async function landTask(ctx: Context, ref: string): Promise<Outcome<Landed>> {
  const { ws, signal, progress } = ctx;
  const blocked = await whyNotWritable(ws, ref);
  if (blocked) return blocked;
  await fetchBase(ws);

  const id = await withBoardLock(ws, () => loadBoard(ws).entry(ref).id);
  const byPullRequest = ws.config.land === 'pr';
  // A refusal does not wait its turn, and neither does a pull request.
  if (byPullRequest || isLocked(ws.stateDir, 'landing') || isLocked(ws.stateDir, taskLock(id))) {
    const early = await clear(ctx, id);
    if (!early.ok) return early;
    if (byPullRequest && early.cleared?.landing.kind === 'merge') return propose(ctx, id);
  }
  const onWait = (): void => progress?.('Waiting for another landing');
  const landed = await withTaskLock(ctx, id, () =>
    withLock(ws.stateDir, 'landing', () => landInTurn(ctx, id), { signal, onWait }),
  );
  return landed.ok ? { ...landed, ...(await tidyUp(ctx, id)) } : landed;
}

/** All that can be known before the checks run. Without `cleared`, the task is in done already. */
async function clear(ctx: Context, ref: string): Promise<Outcome<{ task: Task; cleared?: Cleared }>> {
  const { ws, caller } = ctx;
  const situation = await withBoardLock(ws, () => situationOf(ws, ref));
  const { task } = situation;
  if (task.state === 'done' && (await standingOf(ws, situation)).kind !== 'invalid')
    return { ok: true, task };

  const subject = await subjectOf(ws, situation, 'done');
  const { work, config } = subject;
  const { reasons } = judge(subject, { to: 'done', by: moverOf(caller) });
  if (work.kind === 'unknown' || work.landing.kind === 'conflict' || reasons.some(isFinal))
    return { ok: false, reasons };
  const forbidden =
    caller.kind === 'workgate' && config.autoLand ? undefined : unlessHuman(ctx, 'Landing a task');
  if (forbidden) return { ok: false, reasons: [...reasons, ...forbidden.reasons] };

  const { landing } = work;
  const merges = landing.kind === 'merge' && config.land === 'merge';
  const obstacle = merges && (await withBoardLock(ws, () => obstacleTo(ctx, task, work, landing.merged)));
  return obstacle || { ok: true, task, cleared: { subject, work, landing } };
}

/** Where the base is protected, the checks run on the task's own code, and a pull request takes it from there. */
async function propose(ctx: Context, id: string): Promise<Refusal> {
  const checked = await runTaskChecks(ctx, id);
  return checked.ok ? (await import('./pull-request')).awaitMerge(ctx, id) : checked;
}

async function obstacleTo(
  { ws }: Context,
  task: Task,
  work: KnownWork,
  merged: string,
): Promise<Refusal | undefined> {
  const [head, base] = await ws.git.commits(['HEAD', work.base]);
  if (base !== undefined && head !== base) {
    return refuse(
      'other-branch',
      `${task.id} lands on ${work.base}, which the board's checkout is not on.`,
      `Run \`git switch ${shellWord(work.base)}\` there first.`,
    );
  }
  // If the base has moved on already, the commit itself looks for a clash.
  return head === work.baseCommit ? clashWithEdits(ws, head, merged) : undefined;
}

async function landInTurn(ctx: Context, id: string): Promise<Decided> {
  for (let tries = 1; ; tries++) {
    const now = await clear(ctx, id);
    if (!now.ok) return now;
    if (!now.cleared) return { ok: true, task: now.task, commit: undefined };
    if (ctx.ws.config.land === 'pr' && now.cleared.landing.kind === 'merge') {
      return refuse('changed-meanwhile', 'The task changed while it waited its turn.', 'Try again.');
    }
    const landed = await checkAndCommit(ctx, now.cleared);
    if (landed.ok || tries === TRIES || landed.reasons[0]?.code !== BASE_MOVED) return landed;
  }
}

async function checkAndCommit(
  ctx: Context,
  { subject, work: tested, landing: result }: Cleared,
): Promise<Decided> {
  const { ws, progress, signal } = ctx;
  const { id } = subject.task;
  progress?.(`Landing ${id} on ${tested.base}`);
  const commit =
    result.kind === 'merge' ? await ws.git.scratchCommit(result.merged, tested.baseCommit) : result.commit;

  return withDueChecks(ctx, subject.ledger, { task: id, commit, tree: result.tree }, (runs) =>
    decide(ctx, id, async (moment) => {
      if (signal?.aborted) throw cancelled();
      const passed = advance(ctx, await subjectOf(ws, moment, 'done'), 'done', moment.stamp, runs);
      if (!passed.ok) return passed;
      // The digest leaves board files out, so board commits that arrived meanwhile cost no second run.
      const { work } = passed.subject;
      const landing = work.kind === 'known' ? work.landing : undefined;
      const isAsTested = landing?.kind === result.kind && landing.tree === result.tree;
      if (
        work.kind === 'unknown' ||
        !isAsTested ||
        (landing.kind === 'merge' && work.baseCommit !== moment.desk.head)
      ) {
        return refuse(BASE_MOVED, `${tested.base} kept changing while the checks ran.`, 'Try again.');
      }
      const tree = landing.kind === 'merge' ? landing.merged : undefined;
      const change = await changeBetween(ws.git, work.baseCommit, tree ?? work.baseCommit);
      const receipt = receiptFor(passed.subject, work, landing.kind, landing.tree, change.digest);
      return {
        summary: moment.task.title,
        events: [...passed.events, receipt],
        to: 'done',
        landing: { tree, body: receiptTrailers(id, receipt) },
      };
    }),
  );
}

/** The task has landed, so nothing here may fail the move. Moving it to done again repeats this. */
async function tidyUp(ctx: Context, id: string): Promise<Pick<Landed, 'promoted' | 'leftOver'>> {
  const { ws } = ctx;
  const leftOver: string[] = [];
  let promoted: Task[] = [];
  try {
    if (isMissing(ws, id)) leftOver.push(WORKTREE_MISSING);
    const why = await retire(ws, id);
    if (why !== undefined) leftOver.push(`Its worktree stays, because ${why}.`);
    if ((await ws.git.ask(['diff', '--quiet', 'HEAD', '--', CONFIG_PATH])) === undefined)
      leftOver.push(
        `It was judged by uncommitted changes to ${CONFIG_PATH}. \`audit\` goes by what is committed.`,
      );
    const promotion = await promote(asWorkgate(ctx), id);
    if (promotion.ok) ({ promoted } = promotion);
    else leftOver.push(...promotion.reasons.map(({ message }) => message));
  } catch (error) {
    leftOver.push(reasonOf(error).message);
  }
  return { promoted, leftOver };
}
