import { judge } from '../core/gate/judge';
import type { Subject } from '../core/gate/subject';
import { specApproval } from '../core/ledger/history';
import { type Stamp, withEvents } from '../core/ledger/ledger';
import type { LedgerEvent } from '../core/ledger/record';
import type { Outcome } from '../core/outcome';
import type { State } from '../core/task/task';
import { type Context, moverOf } from './context';

/**
 * Judges a move forwards, counting the records that come with it. If it passes, gives those records, after the
 * spec approval that a person's move settles.
 */
export function advance(
  { caller }: Context,
  subject: Subject,
  to: State,
  stamp: Stamp,
  bringing: readonly LedgerEvent[] = [],
): Outcome<{ events: LedgerEvent[]; subject: Subject }> {
  const then = { ...subject, ledger: withEvents(subject.ledger, bringing, stamp) };
  const { ok, reasons } = judge(then, { to, by: moverOf(caller) });
  if (!ok) return { ok, reasons };
  return {
    ok,
    subject: then,
    events: [...specApproval(subject.ledger, subject.task.specDigest), ...bringing],
  };
}
