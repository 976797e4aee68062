import { lastOf, leavesDone, receiptOf } from '../ledger/history';
import type { Ledger } from '../ledger/ledger';
import type { Task } from '../task/task';
import { approvalsOf, criteriaMet, ledgerDamage } from './approval';
import type { Reason, Standing } from './reason';
import { readable } from './spec';
import { command } from './subject';

/** An invalid done, with the way back to the state that the task came from. */
export function invalidDone(task: Task, ledger: Ledger, reasons: Reason[]): Standing {
  const to = ledger.records.findLast(leavesDone);
  const state = to?.type === 'moved' ? to.to : 'review';
  const back: Reason = {
    code: 'invalid-done',
    message: `${task.id} is in done, but does not pass the done gate.`,
    fix: `Move it back with ${command('move', task, state)}.`,
    remedies: [{ do: 'move', to: state }],
  };
  return { kind: 'invalid', reasons: [back, ...reasons] };
}

/**
 * How a task in done stands, as far as its file and ledger tell. A receipt holds for good unless they were
 * changed since. Undefined means that it came by hand, and must be judged as of the commit that put it there.
 */
export function recordedStanding(
  task: Task,
  ledger: Ledger,
  predatesWorkgate: boolean,
): Standing | undefined {
  const receipt = receiptOf(ledger);
  if (!receipt) {
    const neverLeft = !ledger.records.some(leavesDone);
    return neverLeft && (predatesWorkgate || lastOf(ledger, 'imported')?.done)
      ? { kind: 'unverified' }
      : undefined;
  }
  const reasons = [
    ...readable({ task, ledger }),
    ...ledgerDamage({ task, ledger }),
    ...criteriaMet({ task }),
  ];
  if (receipt.spec !== task.specDigest) {
    reasons.push({
      code: 'spec-changed',
      message: 'The spec changed after the task landed.',
      fix: 'Undo the edit, and file new work as a new task.',
      remedies: [{ do: 'edit-task' }],
    });
  } else if (reasons.length === 0 && approvalsOf(ledger, receipt.spec, receipt.code).length === 0) {
    reasons.push({
      code: 'not-reviewed',
      message: 'No approval of the landed change is on record.',
      fix: 'Have the work reviewed.',
    });
  }
  return reasons.length === 0 ? { kind: 'verified' } : invalidDone(task, ledger, reasons);
}
