import { approvalsOf, missingStages } from '../gate/approval';
import type { Reason } from '../gate/reason';
import { command, type KnownWork, type Subject } from '../gate/subject';
import { allOf, since, verdictsOf } from '../ledger/history';
import type { Ledger } from '../ledger/ledger';
import type { LedgerRecord } from '../ledger/record';
import { oneLine } from '../words';

function answersIn(records: LedgerRecord[]): string {
  const latest = new Map(allOf({ records }, 'answered').map((answer) => [answer.finding, answer]));
  return JSON.stringify(
    [...latest.values()].map(({ finding, kind, text }) => [finding, kind, oneLine(text)]),
  );
}

/** Why an agent may not review this change again: it was rejected, and nothing has been said for it since. */
export function rerollReason({ task, ledger }: Subject, { code }: KnownWork): Reason | undefined {
  const last = verdictsOf(ledger).findLast(
    (review) => review.code === code && review.spec === task.specDigest,
  );
  if (last?.verdict !== 'changes-requested') return undefined;
  const before = ledger.records.slice(0, ledger.records.indexOf(last));
  if (answersIn(before) !== answersIn(ledger.records)) return undefined;
  const agentFix = `Change the code, or answer the findings with ${command('answer', task)}.`;
  return {
    code: 'already-rejected',
    message: 'This very change was rejected, and no answer to its findings has changed since.',
    fix: `${agentFix} A person may judge it at any time.`,
    agentFix,
    remedies: [{ do: 'start' }, { do: 'review-myself' }],
  };
}

/** The stages that have yet to approve this change, or the whole chain for a second look. */
export function stagesToRun({ task, ledger, config }: Subject, { code }: KnownWork): string[] {
  const missing = missingStages(approvalsOf(ledger, task.specDigest, code), config.reviewChain);
  return missing.length > 0 ? missing : config.reviewChain;
}

/** Whether a specialist has already given a usable report on this change. */
export function hasReported(ledger: Ledger, name: string, code: string): boolean {
  return allOf(ledger, 'raised').some((each) => each.source === name && each.code === code && !each.failure);
}

/** The vendors that were given the task since it last landed, oldest first. */
export function authorVendors(ledger: Ledger): string[] {
  const thisTurn = since(ledger, ({ type }) => type === 'landed');
  return allOf(thisTurn, 'started').flatMap(({ seat }) => seat?.vendor ?? []);
}
