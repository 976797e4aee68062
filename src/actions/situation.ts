import type { Board } from '../core/board';
import { needsWork } from '../core/gate/judge';
import { NOT_INSPECTED, type Subject } from '../core/gate/subject';
import type { Ledger } from '../core/ledger/ledger';
import { ledgerPath } from '../core/paths';
import type { State, Task } from '../core/task/task';
import { loadBoard } from '../host/board-files';
import { readLedger } from '../host/ledger-files';
import { readTerritory } from '../host/territory';
import type { Viewpoint } from '../host/work/inspect';
import type { Workspace } from '../host/workspace';

/** A task as the board's files have it. */
export interface Situation {
  task: Task;
  ledger: Ledger;
  board: Board;
}

/** Reads a task and its ledger afresh. Throws a `Fault` if `ref` names no task. */
export async function situationOf(ws: Workspace, ref: string, board = loadBoard(ws)): Promise<Situation> {
  const entry = board.entry(ref);
  // Git reads while the task is parsed.
  const reading = ws.noGit ? [] : ws.git.texts([`HEAD:${ledgerPath(entry.id)}`]);
  const task = board.withTwins(entry.task());
  const [committed] = await reading;
  return { task, ledger: readLedger(ws, task.id, committed), board };
}

/** The subject of the ready and active gates, which do not look at the code. */
export function subjectOnPaper({ task, ledger, board }: Situation, config: Subject['config']): Subject {
  return { task, ledger, board, config, work: NOT_INSPECTED, territory: [] };
}

/** Gathers what the validator needs to judge a move into a state. Only review and done take git. */
export async function subjectOf(
  ws: Workspace,
  situation: Situation,
  to: State,
  view: Viewpoint = {},
): Promise<Subject> {
  const subject = subjectOnPaper(situation, view.config ?? ws.config);
  if (!needsWork(to)) return subject;
  const { task, ledger } = situation;
  const { inspectWork } = await import('../host/work/inspect');
  return {
    ...subject,
    territory: readTerritory(ws, task.role),
    work: await inspectWork(ws, task, ledger, view),
  };
}
