import { judge } from '../gate/judge';
import type { Reason } from '../gate/reason';
import { command, type Subject } from '../gate/subject';
import { lastOf, since, verdictsOf } from '../ledger/history';
import { isBefore } from '../task/task';

/** Whose turn it is on a task, from its implementer's side. `say` is the way on, in a sentence. */
export interface NextStep {
  turn: 'implementer' | 'person' | 'elsewhere';
  reasons: Reason[];
  say: string;
}

const MENDABLE = /^(check-|finding-open$|conflict$|unpaired-change$)/;

/** Why the work as it is now is not with a reviewer. */
function unsubmitted({ task, ledger, work }: Subject): Reason[] {
  const reason = (message: string): Reason[] => [
    { code: 'unsubmitted', message, fix: `When the work is finished, run ${command('submit', task)}.` },
  ];
  if (task.state === 'active') return reason(`${task.id} has not been submitted.`);
  const verdict = verdictsOf(since(ledger, ({ type }) => type === 'submitted')).at(-1);
  if (verdict?.verdict === 'changes-requested')
    return reason(`The review of ${task.id} requested changes, and it has not been submitted since.`);
  const seen = [verdict?.code, lastOf(ledger, 'submitted')?.code];
  const isSeen = work.kind === 'known' && work.uncommitted.length === 0 && seen.includes(work.code);
  return isSeen ? [] : reason(`The code of ${task.id} has changed since it was submitted.`);
}

export function nextStep(subject: Subject): NextStep {
  const { task, work } = subject;
  if (task.state === 'done') return { turn: 'elsewhere', reasons: [], say: 'Nothing: the task is done.' };
  if (isBefore(task.state, 'active')) {
    const { reasons } = judge(subject, { to: 'active', by: 'agent' });
    const say =
      reasons.length > 0
        ? 'It cannot start yet.'
        : `Run ${command('start', task, '--no-launch')}, and work in the folder that it names.`;
    return { turn: 'elsewhere', reasons, say };
  }

  // Submitting commits a worktree's edits. In the board's checkout only a person does.
  const submitCommits = work.kind === 'known' && work.branch !== undefined;
  const stuck = judge(subject, { to: 'review', by: 'agent' }).reasons.filter(
    ({ code }) => !MENDABLE.test(code) && !(code === 'uncommitted' && submitCommits),
  );
  if (stuck.length > 0)
    return { turn: 'person', reasons: stuck, say: 'Stop, and say that this needs a person.' };

  const toMend = judge(subject, { to: 'done', by: 'agent' }).reasons.filter(({ code }) =>
    MENDABLE.test(code),
  );
  const reasons = [...toMend, ...unsubmitted(subject)];
  return reasons.length > 0
    ? { turn: 'implementer', reasons, say: `Deal with these, then run ${command('submit', task)}.` }
    : {
        turn: 'elsewhere',
        reasons,
        say: 'Nothing: the work is submitted. Someone else reviews and lands it.',
      };
}
