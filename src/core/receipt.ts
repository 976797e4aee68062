import { approvalsOf } from './gate/approval';
import type { KnownWork, Subject } from './gate/subject';
import { checkResults, lastOf } from './ledger/history';
import type { EventOf, RecordOf } from './ledger/record';
import { oneLine } from './words';

export const LANDING_TRAILER = 'Workgate-Task';

export function reviewerName({ seat, actor }: Pick<RecordOf<'reviewed'>, 'seat' | 'actor'>): string {
  return seat?.tool ?? actor.name;
}

function independenceOf(approvals: readonly RecordOf<'reviewed'>[]): string {
  if (approvals.some(({ actor }) => actor.kind === 'person')) return 'person';
  const fallback = approvals.find((review) => review.fallback !== undefined)?.fallback;
  return fallback === undefined ? 'cross-vendor' : `same-vendor: ${fallback}`;
}

/** The proof that goes into a landing. `change` is the digest of what its commit changes. */
export function receiptFor(
  { task, ledger, config }: Subject,
  work: KnownWork,
  how: 'merge' | 'present',
  tree: string,
  change: string,
): EventOf<'landed'> {
  const approvals = approvalsOf(ledger, task.specDigest, work.code);
  const started = lastOf(ledger, 'started');
  const { code, commit, from } = work;
  return {
    type: 'landed',
    ...{ code, commit, from, spec: task.specDigest, how, change, tree },
    author:
      started?.seat?.tool ?? lastOf(ledger, 'submitted')?.actor.name ?? started?.actor.name ?? 'unrecorded',
    reviewers: [...new Set(approvals.map(reviewerName))],
    independence: independenceOf(approvals),
    checks: checkResults(ledger, config.checks, tree).map(({ check, status }) => ({
      name: check.name,
      command: check.run,
      flaky: status === 'flaky',
    })),
  };
}

/** The receipt for readers of `git log`, as trailers. */
export function receiptTrailers(id: string, receipt: EventOf<'landed'>): string {
  const checks = receipt.checks.map(({ name, flaky }) => (flaky ? `${name} (flaky)` : name));
  return [
    `${LANDING_TRAILER}: ${id}`,
    `Workgate-Author: ${receipt.author}`,
    `Workgate-Review: ${receipt.reviewers.join(', ')} (${receipt.independence})`,
    `Workgate-Checks: ${checks.join(', ') || 'none; attested by a person'}`,
  ]
    .map(oneLine)
    .join('\n');
}
