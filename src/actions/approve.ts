import { hasCriteria, hasScope, noOpenQuestions, readable } from '../core/gate/spec';
import { specApproval } from '../core/ledger/history';
import { refuse } from '../core/outcome';
import { type Context, unlessHuman } from './context';
import { decide, type Decided } from './decide';
import { subjectOnPaper } from './situation';

/**
 * Approves a task's spec in any state, so that a blocked task can be approved ahead and an edited one again.
 * `shown` is the digest of the spec that the person read, where a front end knows it.
 */
export function approveSpec(ctx: Context, ref: string, shown?: string): Promise<Decided> {
  return decide(ctx, ref, (moment) => {
    const { task, ledger } = moment;
    const subject = subjectOnPaper(moment, ctx.ws.config);
    const reasons = [readable, hasCriteria, noOpenQuestions, hasScope].flatMap((rule) => rule(subject) ?? []);
    if (reasons.length > 0) return { ok: false, reasons };
    if ((shown ?? task.specDigest) !== task.specDigest)
      return refuse('spec-changed', 'The spec changed while you were reading it.', 'Read it again.');
    const events = specApproval(ledger, task.specDigest);
    return (
      unlessHuman(ctx, 'Approving a spec') ??
      (events.length > 0 ? { summary: 'approve the spec', events } : undefined)
    );
  });
}
