import { publicReason, forAgent } from '../core/gate/reason';
import type { Violation } from '../core/history/report';
import { oneLine } from '../core/words';
import { agentIn } from '../host/environment';
import { describeReasons } from './cli';

/** With reasons fit for whoever runs the command. */
export function publicViolation<T extends Violation>(violation: T): T {
  const reasons = agentIn(process.env) === undefined ? violation.reasons : violation.reasons.map(forAgent);
  return { ...violation, reasons: reasons.map(publicReason) };
}

/** A commit with no subject is one that does not exist yet, so it goes unnamed. */
export function describeViolation({ commit, subject, task, reasons }: Violation, note = ''): string {
  const where = subject === '' ? undefined : `commit ${commit.slice(0, 10)} (${oneLine(subject)})`;
  const heading = [task, where].filter(Boolean).join(' in ');
  return heading === ''
    ? describeReasons(reasons)
    : `${heading}${note}:\n${describeReasons(reasons).replace(/^/gm, '  ')}`;
}
