import { receiptOf, verdictsOf } from './ledger/history';
import type { LedgerRecord } from './ledger/record';
import { STATES, type State } from './task/task';

const DAY = 86_400_000;
const WEEKS_SHOWN = 8;

/** What one ledger says of its task's way across the board. Small, so that it can be kept for every task. */
export interface Journey {
  /** Milliseconds spent in each column that the task has left, all visits together. */
  stays: Partial<Record<State, number>>;
  /** When it landed, if it is still done. */
  doneAt: number | undefined;
  /** Whether its first round of review approved it. Undefined before any verdict. */
  firstRound: boolean | undefined;
}

export interface Flow {
  /** Oldest first, the current week last. `week` is its Monday in UTC, as YYYY-MM-DD. */
  donePerWeek: { week: string; count: number }[];
  timeInState: { state: State; medianMs: number; tasks: number }[];
  firstRound: { approved: number; reviewed: number };
}

export function journeyOf(records: LedgerRecord[]): Journey {
  const stays: Journey['stays'] = {};
  let arrived: number | undefined;
  for (const record of records) {
    const at = Date.parse(record.at);
    if (record.type === 'moved' && arrived !== undefined)
      stays[record.from] = (stays[record.from] ?? 0) + Math.max(at - arrived, 0);
    if (record.type === 'moved' || record.type === 'created') arrived = at;
  }
  const receipt = receiptOf({ records });
  const verdicts = verdictsOf({ records });
  // Each stage of a review chain gives its own verdict on the round's one change.
  const round = verdicts.filter(({ code }) => code === verdicts[0]?.code);
  return {
    stays,
    doneAt: receipt && Date.parse(receipt.at),
    firstRound: round.length === 0 ? undefined : round.every(({ verdict }) => verdict === 'approve'),
  };
}

/** The epoch fell on a Thursday. */
function weekOf(time: number): number {
  return Math.floor((time + 3 * DAY) / (7 * DAY));
}

function median(values: readonly number[]): number {
  const sorted = Float64Array.from(values).sort();
  const middle = (sorted.length - 1) / 2;
  return ((sorted[Math.floor(middle)] ?? 0) + (sorted[Math.ceil(middle)] ?? 0)) / 2;
}

export function flowOf(journeys: readonly Journey[], now: number): Flow {
  const doneWeeks = journeys.flatMap(({ doneAt }) => (doneAt === undefined ? [] : weekOf(doneAt)));
  const weeks = Array.from({ length: WEEKS_SHOWN }, (_, index) => weekOf(now) - WEEKS_SHOWN + 1 + index);
  const reviewed = journeys.filter(({ firstRound }) => firstRound !== undefined);
  return {
    donePerWeek: weeks.map((week) => ({
      week: new Date((week * 7 - 3) * DAY).toISOString().slice(0, 10),
      count: doneWeeks.filter((each) => each === week).length,
    })),
    timeInState: STATES.filter((state) => state !== 'done').map((state) => {
      const stays = journeys.flatMap((journey) => journey.stays[state] ?? []);
      return { state, medianMs: median(stays), tasks: stays.length };
    }),
    firstRound: {
      approved: reviewed.filter(({ firstRound }) => firstRound).length,
      reviewed: reviewed.length,
    },
  };
}
