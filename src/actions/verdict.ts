import type { Claim } from '../core/findings/finding';
import { answerDigests } from '../core/findings/track';
import { committed } from '../core/gate/evidence';
import { hasCriteria } from '../core/gate/spec';
import { findingsOf, type KnownWork, type Subject } from '../core/gate/subject';
import { approvedSpec, specApproval } from '../core/ledger/history';
import type { EventOf, LedgerEvent } from '../core/ledger/record';
import { Fault, type Outcome, refuse, requireText } from '../core/outcome';
import type { VerdictWord } from '../core/task/task';
import { oneLine, plural } from '../core/words';
import { type Applied, applyReview, raiseFindings, ticksOf } from './apply-review';
import { type Context, unlessConfirmed } from './context';
import type { Decided } from './decide';
import { underJudgment } from './judgment';

export interface PersonalVerdict {
  verdict: VerdictWord;
  /** With no checks configured, an approval's note is the attestation. */
  note: string;
  /** Numbered from 1. Without it an approval finds all met, and a rejection none. */
  criteria?: EventOf<'reviewed'>['criteria'];
  findings?: Claim[];
  /** The digests of what the person was looking at, where a front end knows them. */
  shown?: { spec: string; code: string };
}

function question(subject: Subject, work: KnownWork, { verdict }: PersonalVerdict): string {
  const { task, ledger, config } = subject;
  const target = `${task.id} at ${work.commit.slice(0, 7)}`;
  if (verdict !== 'approve') return `Request changes to ${target}?`;
  const isEdited = (approvedSpec(ledger) ?? task.specDigest) !== task.specDigest;
  return [
    `${task.id}: ${task.title}`,
    ...task.criteria.map(({ text }, index) => `  ${index + 1}. ${text}`),
    ...findingsOf(subject).flatMap(({ id, message, answer, unseen }) =>
      unseen && answer
        ? `${id}: ${oneLine(message)}\n  ${answer.kind} by ${answer.by}: ${oneLine(answer.text)}`
        : [],
    ),
    ...(isEdited ? ['The spec changed after it was approved. This approves it as it is now.'] : []),
    ...(config.checks.length === 0 ? ['No checks are configured, so your note attests that it works.'] : []),
    `Approve ${target}, with ${plural(task.criteria.length, 'criterion', 'criteria')} met?`,
  ].join('\n');
}

/** A person's own review. It ticks the criteria, stamps the Verdict and the Log, and goes on record. */
export async function giveVerdict(
  ctx: Context,
  ref: string,
  given: PersonalVerdict,
): Promise<Outcome<Applied>> {
  const found = await underJudgment(ctx, ref, 'Giving a verdict');
  if (!found.ok) return found;
  const { subject, work } = found;
  const { task, ledger, config } = subject;
  const { verdict, shown, findings = [] } = given;
  const approves = verdict === 'approve';
  const criteria =
    given.criteria ??
    task.criteria.map((_criterion, index) => ({ n: index + 1, met: approves, evidence: '' }));

  const reasons = approves ? [...hasCriteria(subject), ...committed(subject)] : [];
  if (reasons.length > 0) return { ok: false, reasons };
  if (shown && (shown.spec !== task.specDigest || shown.code !== work.code)) {
    return refuse(
      'changed-meanwhile',
      'The spec or the code changed while you were reviewing.',
      'Look at what changed, and give your verdict again.',
    );
  }
  if (approves && ticksOf(task, criteria).includes(false)) {
    throw new Fault('usage', 'An approval must find every criterion met.', 'Request changes instead.');
  }
  const isExplained = approves || findings.length > 0 || given.criteria?.some(({ met }) => !met) === true;
  const note = isExplained ? given.note.trim() : requireText(given.note, 'The note');
  const refusal = await unlessConfirmed(ctx, 'Giving a verdict', question(subject, work, given));
  if (refusal) return refusal;

  const { code, commit, from } = work;
  const attests: LedgerEvent[] =
    approves && config.checks.length === 0 && note !== '' ? [{ type: 'attested', code, note }] : [];
  const review = {
    stage: 'person',
    verdict,
    criteria,
    findings,
    note,
    spec: task.specDigest,
    code,
    commit,
    from,
    seen: answerDigests(ledger),
  };
  return applyReview(ctx, task.id, review, (moment) => [
    ...(approves || approvedSpec(moment.ledger) === undefined
      ? specApproval(moment.ledger, task.specDigest)
      : []),
    ...attests,
  ]);
}

/** A person's comments on lines of the change. They are findings, and hold the task until they are answered. */
export async function commentOn(ctx: Context, ref: string, claims: Claim[]): Promise<Decided> {
  const found = await underJudgment(ctx, ref, 'Commenting on a change');
  if (!found.ok) return found;
  const { code, commit, from } = found.work;
  for (const { message } of claims) requireText(message, 'The comment');
  return raiseFindings(ctx, ref, [{ source: 'person', code, commit, from, findings: claims }]);
}
