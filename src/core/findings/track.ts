import type { Ledger } from '../ledger/ledger';
import { allOf, lastOf, verdictsOf } from '../ledger/history';
import type { RecordOf } from '../ledger/record';
import { merged } from './cite';
import type { Finding, TrackedFinding } from './finding';

/** The task's change as it is now, and what code finds in it. */
export interface Current {
  code: string;
  findings: readonly Finding[];
}

interface Thread {
  finding: Finding;
  /** Digest of the change that it was last raised on. */
  code: string;
  byCode: boolean;
  answer?: RecordOf<'answered'>;
}

/**
 * Every finding of a task, with what became of it. A reviewer who raises an answered finding again reopens it.
 * What code raised is fixed once it is no longer in the change: `current`, or else the last one submitted.
 */
export function trackFindings(ledger: Pick<Ledger, 'records'>, current?: Current): TrackedFinding[] {
  const now = current ?? lastOf(ledger, 'submitted');
  const threads = new Map<string, Thread>();
  const raisedByCode = (finding: Finding, code: string): void => {
    threads.set(finding.id, { finding, code, byCode: true, answer: threads.get(finding.id)?.answer });
  };

  for (const finding of now?.findings ?? []) raisedByCode(finding, now?.code ?? '');
  for (const record of ledger.records) {
    if (record.type === 'submitted') {
      for (const finding of record.findings) if (!threads.has(finding.id)) raisedByCode(finding, record.code);
    } else if (record.type === 'reviewed' || record.type === 'raised') {
      for (const raised of record.findings) {
        const earlier = threads.get(raised.id);
        const finding =
          earlier?.code === record.code && !earlier.answer ? merged(earlier.finding, raised) : raised;
        threads.set(raised.id, { finding, code: record.code, byCode: false });
      }
    } else if (record.type === 'answered') {
      const thread = threads.get(record.finding);
      if (thread) thread.answer = record;
    }
  }

  const present = new Set(now?.findings.map(({ id }) => id));
  const accepted = acceptedPaths(ledger);
  const seen = new Set(verdictsOf(ledger).flatMap((review) => review.seen));

  return [...threads.values()].map(({ finding, code, byCode, answer }): TrackedFinding => {
    const closed = (status: TrackedFinding['status']): TrackedFinding => ({
      ...finding,
      status,
      unseen: false,
    });
    if (finding.citation === 'missing') return closed('void');
    if (finding.source === 'scope' && accepted.includes(finding.file ?? '')) return closed('accepted');
    if (byCode && !present.has(finding.id)) {
      return {
        ...closed('fixed'),
        answer: {
          kind: 'fixed',
          text: answer?.text ?? 'No longer in the change.',
          by: answer?.actor.name ?? 'workgate',
        },
      };
    }
    if (!answer || finding.source === 'scope') return closed('open');

    const isGrave = finding.severity === 'blocker' || finding.source === 'weakened-test';
    // "Fixed" with the same code is a dismissal under another name.
    const isBacked = answer.kind === 'fixed' && !byCode && now !== undefined && now.code !== code;
    const unseen = isGrave && !isBacked && answer.actor.kind !== 'person' && !seen.has(answer.digest);
    return {
      ...finding,
      status: answer.kind,
      answer: { kind: answer.kind, text: answer.text, by: answer.actor.name },
      unseen,
    };
  });
}

export function acceptedPaths(ledger: Pick<Ledger, 'records'>): string[] {
  return allOf(ledger, 'accepted').flatMap(({ paths }) => paths);
}

/** What goes into a review's `seen`, given the ledger that the reviewer was shown. */
export function answerDigests(ledger: Pick<Ledger, 'records'>): string[] {
  return [...new Map(allOf(ledger, 'answered').map(({ finding, digest }) => [finding, digest])).values()];
}
