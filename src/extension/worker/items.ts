import type { Board, Entry } from '../../core/board';
import type { Config } from '../../core/config/schema';
import { blockersOf } from '../../core/graph';
import { isFrozen } from '../../core/ledger/history';
import type { Ledger } from '../../core/ledger/ledger';
import { statusOf } from '../../core/status';
import { sortedById } from '../../core/task/ids';
import { STATES } from '../../core/task/task';
import { cardKey } from '../../protocol';
import type { Item } from './messages';

export function keyOf(repo: string, board: Board, { id, path }: Pick<Entry, 'id' | 'path'>): string {
  return cardKey(repo, id, board.find(id).length > 1 ? path : undefined);
}

/** Changes whenever another file changes what this one's card shows. */
export function relationsOf(board: Board, entry: Entry): string {
  const twins = board.find(entry.id).length;
  return entry.state === 'done' ? String(twins) : [twins, ...blockersOf(board, entry.head())].join();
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

export function itemOf(
  key: string,
  { entry, text }: { entry: Entry; text: string },
  { board, config, ledger }: { board: Board; config: Config; ledger: Ledger | undefined },
): Item {
  const task = board.withTwins(entry.task());
  if (!ledger) return { key, task, text, ledger, blockedBy: [] };
  const status = statusOf(task, board, ledger, config);
  return {
    key,
    task,
    text,
    // Only a writer needs the raw lines, and they are as large again as the records.
    ledger: { ...ledger, lines: new Map() },
    blockedBy: blockersOf(board, task),
    ...((status === 'inbox' || status === 'refining' || status === 'blocked') && { derived: status }),
    ...(isFrozen(ledger, config) && { frozen: true }),
  };
}
