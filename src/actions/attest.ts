import { committed } from '../core/gate/evidence';
import { type Context, unlessConfirmed } from './context';
import type { Decided } from './decide';
import { recordJudgment, underJudgment } from './judgment';

/** A person's word that they tested this code. It stands in for checks where none are configured. */
export async function attest(ctx: Context, ref: string, given = ''): Promise<Decided> {
  const found = await underJudgment(ctx, ref, 'Attesting');
  if (!found.ok) return found;
  const { subject, work } = found;
  const reasons = committed(subject);
  if (reasons.length > 0) return { ok: false, reasons };
  const refusal = await unlessConfirmed(
    ctx,
    'Attesting',
    `Did you test ${subject.task.id} at ${work.commit.slice(0, 7)}, and does it work?`,
  );
  const note = given.trim() || 'Tested by hand.';
  return refusal ?? recordJudgment(ctx, ref, { type: 'attested', code: work.code, note }, 'attest', note);
}
