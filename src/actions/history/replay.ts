import type { Reason } from '../../core/gate/reason';
import { type Commit, ownEdits } from '../../core/history/commit';
import { type DoneEdit, doneEdits, doneFolderReplaced, isInDone } from '../../core/history/done';
import { type LedgerEdit, ledgerEdits } from '../../core/history/ledgers';
import { type Arrival, PREDATES, type Unverified, type Violation } from '../../core/history/report';
import { idOfLedger } from '../../core/paths';
import { judgeLandings, type Landing, landingsIn } from '../../host/history/landings';
import { type Head, readEdits, withEdits } from '../../host/history/log';
import { alterationReasons, type Bench, judgeByHand, ledgerReasons } from './rulings';

export interface Replay {
  /** Each time that a task entered done with its proof. */
  proved: { commit: string; task: string }[];
  violations: Violation[];
  unverified: Unverified[];
  /** The commits whose code came through the gate: landings, and exact reverts of them. */
  gated: Set<string>;
}

/** What a commit does that the gate cares about. */
interface Reading {
  commit: Commit;
  ledgers: LedgerEdit[];
  done: (DoneEdit & { landing: Landing | undefined })[];
}

/** Commits read at a time: enough that processes cost nothing, few enough that memory stays flat. */
const BATCH = 2500;

/**
 * Judges each commit against its parents. The git hooks and `audit` all decide by this, and it leaves each
 * task that enters done to the one validator.
 */
export async function replay(bench: Bench, heads: readonly Head[]): Promise<Replay> {
  const result: Replay = { proved: [], violations: [], unverified: [], gated: new Set() };
  const diff = async (at: number): Promise<Commit[]> =>
    at < heads.length ? withEdits(bench.ws.git, heads.slice(at, at + BATCH)) : [];
  let commits = await diff(0);
  for (let at = BATCH; commits.length > 0; at += BATCH) {
    [commits] = await Promise.all([diff(at), judgeBatch(bench, commits, result)]);
  }
  return result;
}

async function judgeBatch(bench: Bench, commits: Commit[], result: Replay): Promise<void> {
  const { git } = bench.ws;
  const edits = commits.flatMap((commit) => commit.edits.flat());
  const textOf = await readEdits(
    git,
    edits.filter(({ path }) => isInDone(path) || idOfLedger(path) !== undefined),
  );
  const readings = commits.map((commit): Reading => {
    const ledgers = ledgerEdits(commit, textOf);
    const landingOf = landingsIn(commit, ledgers);
    const done = doneEdits(commit, ledgers, textOf).map((edit) => ({
      ...edit,
      landing: edit.kind === 'arrived' ? landingOf(edit.task) : undefined,
    }));
    return { commit, ledgers, done };
  });
  const landings = await judgeLandings(
    git,
    readings.flatMap(({ done }) => done.flatMap(({ landing }) => landing ?? [])),
  );
  for (const reading of readings) await judgeCommit(bench, reading, landings, result);
}

async function judgeCommit(
  bench: Bench,
  { commit, ledgers, done }: Reading,
  landings: Map<Landing, Arrival>,
  result: Replay,
): Promise<void> {
  const refuse = (task: string | undefined, reasons: Reason[]): void => {
    if (reasons.length > 0)
      result.violations.push({ commit: commit.id, subject: commit.subject, task, reasons });
  };
  refuse(undefined, doneFolderReplaced(ownEdits(commit)));

  for (const ledger of ledgers.filter(({ forged, lost }) => forged.length + lost.length > 0)) {
    const reasons = await ledgerReasons(bench, commit, ledger);
    refuse(ledger.id, reasons);
    if (reasons.length === 0 && commit.parents.length === 1) result.gated.add(commit.id);
  }

  for (const { kind, task, landing } of done) {
    if (kind === 'altered') {
      refuse(task.id, await alterationReasons(bench, commit, task));
      continue;
    }
    const byReceipt = landing && landings.get(landing);
    const isOld = byReceipt?.kind !== 'proved' && (await bench.line()).excuses(commit.id, task.path);
    const arrival = isOld ? PREDATES : (byReceipt ?? (await judgeByHand(bench, commit, task, ledgers)));
    if (arrival.kind === 'refused') refuse(task.id, arrival.reasons);
    else if (arrival.doubt) result.unverified.push({ commit: commit.id, task: task.id, ...arrival.doubt });
    if (arrival.kind === 'proved') result.proved.push({ commit: commit.id, task: task.id });
    if (arrival.kind === 'proved' && landing) result.gated.add(commit.id);
  }
}
