import type { Board, Entry } from '../../core/board';
import type { Config } from '../../core/config/schema';
import { blockersOf } from '../../core/graph';
import { isFrozen } from '../../core/ledger/history';
import type { Ledger } from '../../core/ledger/ledger';
import { statusOf } from '../../core/status';
import { sortedById } from '../../core/task/ids';
import { STATES, type Task } from '../../core/task/task';
import { cardKey } from '../../protocol';
import type { Summary } from './messages';

export function keyOf(repo: string, board: Board, { id, path }: Pick<Entry, 'id' | 'path'>): string {
  return cardKey(repo, id, board.find(id).length > 1 ? path : undefined);
}

/** Changes whenever another file changes what this one's card shows. */
export function relationsOf(board: Board, entry: Entry): string {
  const twins = board.find(entry.id).length;
  return entry.state === 'done' ? String(twins) : `${twins} ${blockersOf(board, entry.head()).join()}`;
}

/** The top of every column comes before the rest of any, so the first cards sent are those on screen. */
export function inScreenOrder(entries: readonly Entry[]): Entry[] {
  const columns = STATES.map((state) => {
    const column = sortedById(entries.filter((entry) => entry.state === state));
    return state === 'done' ? column.reverse() : column;
  });
  const ordered: Entry[] = [];
  for (let row = 0; ordered.length < entries.length; row++) {
    ordered.push(...columns.flatMap((column) => column[row] ?? []));
  }
  return ordered;
}

/** `ledger` is absent in done, where most ledgers are and a card shows nothing of them. */
export function summaryOf(key: string, task: Task, board: Board, config: Config, ledger?: Ledger): Summary {
  const { id, title, state, path, role, priority, parent, labels, specDigest, criteria, problems } = task;
  const status = ledger && statusOf(task, board, ledger, config);
  return {
    key,
    id,
    title,
    state,
    path,
    role,
    priority,
    parent,
    labels,
    specDigest,
    criteria: { met: criteria.filter(({ checked }) => checked).length, total: criteria.length },
    problem: problems[0]?.message,
    blockedBy: ledger ? blockersOf(board, task) : [],
    derived: status === 'inbox' || status === 'refining' || status === 'blocked' ? status : undefined,
    frozen: (ledger && isFrozen(ledger, config)) || undefined,
  };
}
