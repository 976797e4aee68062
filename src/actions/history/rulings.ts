import type { Board } from '../../core/board';
import { criteriaMet, ledgerDamage, unreviewed } from '../../core/gate/approval';
import { judge } from '../../core/gate/judge';
import type { Reason } from '../../core/gate/reason';
import { recordedStanding } from '../../core/gate/standing';
import type { Commit } from '../../core/history/commit';
import { doneAltered } from '../../core/history/done';
import { type LedgerEdit, ledgerRewritten, linesOf, without } from '../../core/history/ledgers';
import { type Arrival, PREDATES } from '../../core/history/report';
import { verdictsOf } from '../../core/ledger/history';
import { parseLedger } from '../../core/ledger/ledger';
import { reasonOf } from '../../core/outcome';
import type { Task } from '../../core/task/task';
import { type Line, lineOf } from '../../host/history/line';
import { changesOf } from '../../host/history/log';
import { isExactRevert } from '../../host/history/revert';
import { boardAt, configAt, ledgerAt, territoryAt } from '../../host/history/snapshot';
import { inspectWork } from '../../host/work/inspect';
import type { Workspace } from '../../host/workspace';

/** What the commits of one history are judged with. */
export interface Bench {
  ws: Workspace;
  /** The commits are old, so a task's branch may have moved on since. */
  inHindsight: boolean;
  line(): Promise<Line>;
  boardAt(commit: string): Promise<Board>;
}

/** `from` is where a branch stands that is about to move to `tip`. */
export function benchFor(ws: Workspace, when: 'now' | 'hindsight', tip: string, from?: string): Bench {
  let line: Promise<Line> | undefined;
  let last: { commit: string; board: Promise<Board> } | undefined;
  return {
    ws,
    inHindsight: when === 'hindsight',
    line: () => (line ??= lineOf(ws.git, tip, from)),
    boardAt: (commit) =>
      (last = last?.commit === commit ? last : { commit, board: boardAt(ws.git, commit) }).board,
  };
}

export async function ledgerReasons(
  { ws: { git } }: Bench,
  commit: Commit,
  edit: LedgerEdit,
): Promise<Reason[]> {
  let { lost } = edit;
  if (lost.length > 0 && commit.parents.length > 1) {
    // What one side took out was judged there. The merge only follows it.
    const fork = await git.ask(['merge-base', '--octopus', ...commit.parents]);
    const texts = await git.texts(
      [fork ?? commit.id, ...commit.parents].map((each) => `${each}:${edit.path}`),
    );
    const [common = [], ...sides] = texts.map((text) => linesOf(text ?? ''));
    lost = without(
      lost,
      sides.flatMap((side) => without(common, side)),
    );
  }
  const reasons = lost.length > 0 ? [ledgerRewritten({ ...edit, lost }), ...edit.forged] : edit.forged;
  return lost.length > 0 && (await isExactRevert(git, commit, edit.path)) ? [] : reasons;
}

/** A task in done may be put back as it was, and not otherwise changed. */
export async function alterationReasons(bench: Bench, commit: Commit, task: Task): Promise<Reason[]> {
  const { git } = bench.ws;
  if ((await bench.line()).precedes(commit.id)) return [];
  const isAsLanded =
    recordedStanding(task, await ledgerAt(git, commit.id, task.id), false)?.kind === 'verified';
  return isAsLanded || (await isExactRevert(git, commit, task.path)) ? [] : [doneAltered(task)];
}

/** A task that enters done with no receipt of its own. It is judged under the parent's rules, which the commit cannot weaken. */
export async function judgeByHand(
  bench: Bench,
  commit: Commit,
  task: Task,
  ledgers: readonly LedgerEdit[],
): Promise<Arrival> {
  const { ws } = bench;
  const line = await bench.line();

  const edit = ledgers.find(({ id }) => id === task.id);
  const ledger = edit ? parseLedger(task.id, edit.text) : await ledgerAt(ws.git, commit.id, task.id);
  const recorded = recordedStanding(task, ledger, line.wasDone(task.path))?.kind;
  const imported: Arrival = {
    kind: 'unverified',
    doubt: { kind: 'imported', why: 'It was imported as finished.' },
  };
  if (recorded === 'unverified' && edit?.added.some((record) => record.type === 'imported' && record.done))
    return imported;
  if (recorded !== undefined && recorded !== 'invalid' && (await isPutBack(bench, commit, task))) {
    return recorded === 'verified' ? { kind: 'proved' } : PREDATES;
  }

  try {
    const [board, config, territory] = await Promise.all([
      bench.boardAt(commit.id),
      configAt(ws.git, `${commit.id}^`),
      territoryAt(ws.git, `${commit.id}^`, task),
    ]);
    const work = await inspectWork(ws, task, ledger, {
      at: commit.id,
      asReviewed: bench.inHindsight,
      config,
    });
    const subject = { task: board.withTwins(task), ledger, board, config, work, territory };
    const { ok, reasons } = judge(subject, { to: 'done', by: 'hand' });
    if (ok) return { kind: 'proved' };
    // Where the task's branch is not at hand, the ledger alone still shows the plainest fault.
    const isUnreviewed = work.kind === 'unknown' && verdictsOf(ledger).length === 0;
    return {
      kind: 'refused',
      reasons: isUnreviewed ? [...ledgerDamage(subject), unreviewed(task), ...criteriaMet(subject)] : reasons,
    };
  } catch (error) {
    return { kind: 'refused', reasons: [reasonOf(error)] };
  }
}

/** The commit changes no code, and exactly undoes the one that took the task out of done. */
async function isPutBack({ ws: { git } }: Bench, commit: Commit, task: Task): Promise<boolean> {
  const [change] = await changesOf(git, [commit]);
  return change?.files.length === 0 && (await isExactRevert(git, commit, task.path));
}
