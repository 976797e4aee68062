import { committed } from '../core/gate/evidence';
import { readable } from '../core/gate/spec';
import type { KnownWork, Subject } from '../core/gate/subject';
import { type Outcome, refuse } from '../core/outcome';
import { appendLog } from '../core/task/splice';
import type { LedgerEvent } from '../core/ledger/record';
import { whyNotWritable } from '../host/commit/readiness';
import { type Context, unlessHuman } from './context';
import { decide, type Decided } from './decide';
import { situationOf, subjectOf } from './situation';

/** What a person is about to judge: a task that is not in done, and the commit that its work stands at. */
export async function underJudgment(
  ctx: Context,
  ref: string,
  what: string,
): Promise<Outcome<{ subject: Subject; work: KnownWork }>> {
  const { ws } = ctx;
  const blocked = unlessHuman(ctx, what) ?? (await whyNotWritable(ws, ref));
  if (blocked) return blocked;
  const subject = await subjectOf(ws, await situationOf(ws, ref), 'done');
  const { task, work } = subject;
  if (task.state === 'done')
    return refuse('in-done', `${task.id} is in done.`, 'Move it back to review first.');
  const reasons = [...readable(subject), ...(work.kind === 'unknown' ? committed(subject) : [])];
  return work.kind === 'known' && reasons.length === 0 ? { ok: true, subject, work } : { ok: false, reasons };
}

/** Records a judgment, with a line about it in the task's Log. */
export function recordJudgment(
  ctx: Context,
  ref: string,
  event: LedgerEvent,
  summary: string,
  detail: string,
): Promise<Decided> {
  return decide(ctx, ref, ({ stamp }) => ({
    summary,
    events: [event],
    edit: (text) => appendLog(text, { at: stamp.at, by: stamp.actor.name, text: `${summary}: ${detail}` }),
  }));
}
