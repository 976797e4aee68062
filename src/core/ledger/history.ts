import type { Check, Config } from '../config/schema';
import type { Ledger } from './ledger';
import type { LedgerEvent, LedgerRecord, RecordOf } from './record';

type Type = LedgerEvent['type'];
type Records = Pick<Ledger, 'records'>;

export function allOf<T extends Type>({ records }: Records, type: T): RecordOf<T>[] {
  return records.filter((record): record is RecordOf<T> => record.type === type);
}

export function lastOf<T extends Type>({ records }: Records, type: T): RecordOf<T> | undefined {
  return records.findLast((record): record is RecordOf<T> => record.type === type);
}

/** The records after the last one that matches; all of them if none does. */
export function since({ records }: Records, matches: (record: LedgerRecord) => boolean): Records {
  return { records: records.slice(records.findLastIndex(matches) + 1) };
}

export type Lift = RecordOf<'overridden'>['lifts'][number];

export function lifts(what: Lift): (record: LedgerRecord) => boolean {
  return (record) => record.type === 'overridden' && record.lifts.includes(what);
}

/** The digest of the spec that a person last approved. */
export function approvedSpec(ledger: Records): string | undefined {
  return lastOf(ledger, 'spec-approved')?.spec;
}

/** The record that approves a spec, unless it stands approved. */
export function specApproval(ledger: Records, spec: string): LedgerEvent[] {
  return approvedSpec(ledger) === spec ? [] : [{ type: 'spec-approved', spec }];
}

/** Reviews that approved or rejected. An inconclusive one is neither a strike nor a pass. */
export function verdictsOf(ledger: Records): RecordOf<'reviewed'>[] {
  return allOf(ledger, 'reviewed').filter(({ verdict }) => verdict !== 'inconclusive');
}

export function rejectedRounds(ledger: Records): number {
  const thisTurn = since(ledger, (record) => lifts('freeze')(record) || record.type === 'landed');
  return verdictsOf(thisTurn).filter(({ verdict }) => verdict === 'changes-requested').length;
}

export function isFrozen(ledger: Records, config: Pick<Config, 'maxRounds'>): boolean {
  return rejectedRounds(ledger) >= config.maxRounds;
}

/** The receipt of the task's landing, unless Workgate has moved it out of done since. */
export function receiptOf(ledger: Records): RecordOf<'landed'> | undefined {
  return lastOf(since(ledger, leavesDone), 'landed');
}

export function leavesDone(record: LedgerRecord): boolean {
  return record.type === 'moved' && record.to !== 'done';
}

/** `failed` has its one rerun left, `spent` has not, and `flaky` passed after a failure on the same tree. */
export type CheckStatus = 'not-run' | 'passed' | 'flaky' | 'failed' | 'spent' | 'could-not-run';

export interface CheckResult {
  check: Check;
  status: CheckStatus;
  last: RecordOf<'checked'> | undefined;
}

/** How each configured check stands on a tree. A run counts only for the very command that it ran. */
export function checkResults(ledger: Records, checks: readonly Check[], tree: string): CheckResult[] {
  return checks.map((check) => {
    const runsIn = (records: Records): RecordOf<'checked'>[] =>
      allOf(records, 'checked').filter(
        (run) => run.tree === tree && run.name === check.name && run.command === check.run,
      );
    const failuresIn = (records: Records): number =>
      runsIn(records).filter(({ outcome }) => outcome === 'failed' || outcome === 'timed-out').length;

    const last = runsIn(ledger).at(-1);
    let status: CheckStatus = 'failed';
    if (!last) status = 'not-run';
    else if (last.outcome === 'passed') status = failuresIn(ledger) > 0 ? 'flaky' : 'passed';
    else if (failuresIn(since(ledger, lifts('checks'))) > 1) status = 'spent';
    else if (last.outcome === 'could-not-run') status = 'could-not-run';
    return { check, status, last };
  });
}

export function isGreen({ status }: CheckResult): boolean {
  return status === 'passed' || status === 'flaky';
}
