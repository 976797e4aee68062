import type { Board } from './board';
import type { Config } from './config/schema';
import { hasCriteria } from './gate/spec';
import { blockersOf } from './graph';
import { isFrozen } from './ledger/history';
import type { Ledger } from './ledger/ledger';
import type { State, Task } from './task/task';

export type Status = Exclude<State, 'backlog'> | 'inbox' | 'refining' | 'blocked';

/** The seven statuses of a project board, derived and never stored. `inbox` has no real criterion yet. */
export function statusOf(task: Task, board: Board, ledger: Pick<Ledger, 'records'>, config: Config): Status {
  if (task.state === 'done') return 'done';
  if (blockersOf(board, task).length > 0 || isFrozen(ledger, config)) return 'blocked';
  if (task.state !== 'backlog') return task.state;
  return hasCriteria({ task }).some(({ code }) => code === 'no-criteria') ? 'inbox' : 'refining';
}
