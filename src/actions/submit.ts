import { isFinal } from '../core/gate/evidence';
import { judge } from '../core/gate/judge';
import { codeFindings } from '../core/gate/subject';
import type { LedgerEvent } from '../core/ledger/record';
import { type Outcome, refuse } from '../core/outcome';
import type { Task } from '../core/task/task';
import { oneLine, some } from '../core/words';
import { whyNotWritable } from '../host/commit/readiness';
import { commitLeftovers } from '../host/leftovers';
import { withTaskLock } from '../host/lock';
import { unsavedIn } from '../host/uncommitted';
import { isMissing, worktreeOf } from '../host/worktrees';
import { advance } from './advance';
import { withDueChecks } from './check';
import { type Context, moverOf } from './context';
import { decide, type Decided } from './decide';
import { situationOf, subjectOf } from './situation';

export interface Submitted {
  task: Task;
  commit: string | undefined;
  /** What stays in the worktree and is no part of the change: ignored files, board files, edits to what was provided. */
  leftOut: string[];
  /** What a person should know of that, in a sentence. */
  warning: string | undefined;
}

export const WORKTREE_MISSING = "Its worktree's folder is missing, so only what was committed there counts.";

/** Commits what the agent left in its worktree, runs the checks, and moves the task to review. Works from review too. */
export async function submitTask(ctx: Context, ref: string): Promise<Outcome<Submitted>> {
  const { ws } = ctx;
  const blocked = await whyNotWritable(ws, ref);
  if (blocked) return blocked;
  const { task } = await situationOf(ws, ref);
  if (task.state === 'done') return refuse('in-done', `${task.id} is done.`, 'There is nothing to submit.');
  const worktree = worktreeOf(ws, task.id);
  const refusal = worktree && (await commitLeftovers(worktree, oneLine(`${task.id}: ${task.title}`)));
  const entered = refusal ?? (await enterReview(ctx, task.id));
  if (!entered.ok) return entered;
  const leftOut = worktree ? await unsavedIn(worktree) : [];
  const ofLeftOut =
    leftOut.length > 0 ? `In its worktree, and not part of the change: ${some(leftOut)}.` : undefined;
  return { ...entered, leftOut, warning: isMissing(ws, task.id) ? WORKTREE_MISSING : ofLeftOut };
}

/** The review gate, with the checks that it needs. What code finds in the change goes on record with the move. */
export async function enterReview(ctx: Context, id: string): Promise<Decided> {
  const { ws, caller } = ctx;
  return withTaskLock(ctx, id, async () => {
    const subject = await subjectOf(ws, await situationOf(ws, id), 'review');
    const { work: tested } = subject;
    const { reasons } = judge(subject, { to: 'review', by: moverOf(caller) });
    if (tested.kind === 'unknown' || reasons.some(isFinal)) return { ok: false, reasons };

    return withDueChecks(
      ctx,
      subject.ledger,
      { task: id, commit: tested.commit, tree: tested.tree },
      (runs) =>
        decide(ctx, id, async (moment) => {
          const passed = advance(ctx, await subjectOf(ws, moment, 'review'), 'review', moment.stamp, runs);
          if (!passed.ok) return passed;
          const { work, task } = passed.subject;
          if (work.kind === 'unknown' || task.state === 'done' || work.code !== tested.code) {
            return refuse('changed-meanwhile', 'The task changed while its checks ran.', 'Try again.');
          }
          const { code, commit, from } = work;
          const submitted: LedgerEvent = {
            type: 'submitted',
            code,
            commit,
            from,
            findings: codeFindings(passed.subject, work),
          };
          const last = moment.ledger.records.findLast(({ type }) => type !== 'checked' && type !== 'moved');
          const isRepeat =
            task.state === 'review' &&
            passed.events.length === 0 &&
            last?.type === 'submitted' &&
            last.commit === commit;
          return isRepeat
            ? undefined
            : { summary: 'submit for review', events: [...passed.events, submitted], to: 'review' };
        }),
    );
  });
}
