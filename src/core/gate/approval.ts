import { since, verdictsOf } from '../ledger/history';
import type { Ledger } from '../ledger/ledger';
import type { RecordOf } from '../ledger/record';
import { ledgerPath } from '../paths';
import type { Task } from '../task/task';
import { some } from '../words';
import type { Reason } from './reason';
import { command, onWork, type Subject } from './subject';

function needsReview(task: Task, code: string, message: string, first = ''): Reason {
  return {
    code,
    message,
    fix: `${first}Review it yourself with ${command('verdict', task, 'approve --note "…"')}, or run a reviewer with ${command('review', task)}.`,
    agentFix: `${first}Run ${command('submit', task)} and stop: someone else reviews it and moves it to done.`,
    remedies: [{ do: 'review-myself' }, { do: 'run-reviewer' }],
  };
}

export function unreviewed(task: Task): Reason {
  return task.verdict === 'approve'
    ? needsReview(
        task,
        'approval-unrecorded',
        'The task file says "approve", but no review is on record. A typed approval does not count.',
      )
    : needsReview(task, 'not-reviewed', 'The work has not been reviewed.');
}

/** A person, or a reviewer that Workgate started afresh, is never the author. Nobody else's word counts. */
function isIndependent({ actor, seat }: RecordOf<'reviewed'>): boolean {
  return actor.kind === 'person' || (actor.kind === 'workgate' && seat !== undefined);
}

function countingVerdicts(ledger: Ledger): RecordOf<'reviewed'>[] {
  return verdictsOf(since(ledger, ({ type }) => type === 'mended')).filter(isIndependent);
}

/** The approvals of just this spec and code, given since the last rejection. */
export function approvalsOf(ledger: Ledger, spec: string, code: string): RecordOf<'reviewed'>[] {
  const verdicts = countingVerdicts(ledger);
  return verdicts
    .slice(verdicts.findLastIndex(({ verdict }) => verdict !== 'approve') + 1)
    .filter((review) => review.spec === spec && review.code === code);
}

/** The stages of the review chain that have yet to approve. A person's approval stands for them all. */
export function missingStages(
  approvals: readonly RecordOf<'reviewed'>[],
  chain: readonly string[],
): string[] {
  if (approvals.some(({ actor }) => actor.kind === 'person')) return [];
  return chain.filter((stage) => !approvals.some((review) => review.stage === stage));
}

export function ledgerDamage({ task, ledger }: Pick<Subject, 'task' | 'ledger'>): Reason[] {
  const path = ledgerPath(task.id);
  return ledger.damage.slice(0, 1).map(({ line, why }) => ({
    code: 'ledger-damaged',
    message: `Line ${line} of ${path} ${why}, so nothing in it counts as an approval.`,
    fix: 'Restore the file with git, or have the work reviewed again: the next record mends the ledger.',
    remedies: [{ do: 'edit-file', path }, { do: 'review-myself' }, { do: 'run-reviewer' }],
  }));
}

/** No agent reviews the same code again until a finding is answered, so before that the way on is back. */
function rejected({ task, ledger }: Subject, review: RecordOf<'reviewed'>): Reason {
  const reason = needsReview(
    task,
    'changes-requested',
    'The last review requested changes.',
    'Fix what it found. ',
  );
  if (since(ledger, (record) => record === review).records.some(({ type }) => type === 'answered'))
    return reason;
  return {
    ...reason,
    fix: `Send the findings back with ${command('start', task, '--resume')}, or review it yourself with ${command('verdict', task, 'approve --note "…"')}.`,
    remedies: [{ do: 'send-back' }, { do: 'review-myself' }],
  };
}

export const approved = onWork((work, subject) => {
  const { task, ledger, config, board } = subject;
  if (ledger.damage.length > 0) return ledgerDamage(subject);
  const last = countingVerdicts(ledger).at(-1);
  if (!last) return [unreviewed(task)];
  if (last.verdict !== 'approve') {
    return last.code === work.code
      ? [rejected(subject, last)]
      : [
          needsReview(
            task,
            'changes-requested',
            'The work has not been reviewed since changes were requested.',
          ),
        ];
  }
  const approvals = approvalsOf(ledger, task.specDigest, work.code);
  if (approvals.length === 0) {
    const what = [last.spec === task.specDigest ? [] : 'spec', last.code === work.code ? [] : 'code']
      .flat()
      .join(' and the ');
    return [
      needsReview(task, 'approval-stale', `The approval is stale: the ${what} changed after the review.`),
    ];
  }
  if (board.children(task.id).length > 0 && !approvals.some(({ actor }) => actor.kind === 'person')) {
    const fix = `Try the whole, then run ${command('verdict', task, 'approve --note "…"')}.`;
    return [
      {
        code: 'phase-needs-person',
        message: 'A parent task is done only when a person signs it off.',
        fix,
        remedies: [{ do: 'review-myself' }],
      },
    ];
  }
  const missing = missingStages(approvals, config.reviewChain);
  if (missing.length > 0)
    return [needsReview(task, 'review-incomplete', `The review chain still needs ${some(missing)}.`)];
  if (task.verdict !== 'changes-requested') return [];
  return [
    needsReview(
      task,
      'changes-requested',
      'The task file says "changes-requested" above its recorded approval.',
    ),
  ];
});

export function criteriaMet({ task }: Pick<Subject, 'task'>): Reason[] {
  const open = task.criteria.flatMap(({ checked }, index) => (checked ? [] : String(index + 1)));
  if (open.length === 0) return [];
  const message =
    open.length === task.criteria.length
      ? 'No criterion is ticked yet.'
      : open.length === 1
        ? `Criterion ${some(open)} is not ticked.`
        : `Criteria ${some(open)} are not ticked.`;
  const fix = 'A review ticks the criteria that it finds met.';
  return [{ code: 'criteria-unmet', message, fix, agentFix: fix, remedies: [{ do: 'review-myself' }] }];
}
