import type { Ledger } from '../ledger/ledger';
import type { LedgerRecord } from '../ledger/record';
import type { Task, TaskHead } from '../task/task';

/**
 * The records that belong to one file, in a ledger that two tasks of one id share since a merge: those that
 * follow from its `created` record and from nothing else.
 */
export function recordsOfFile({ records }: Ledger, path: string): LedgerRecord[] {
  const own = new Set<string>();
  for (const record of records) {
    const isOwn =
      record.type === 'created'
        ? path.endsWith(`/${record.file}`)
        : record.prev.length > 0 && record.prev.every((prev) => own.has(prev));
    if (isOwn) own.add(record.digest);
  }
  return records.filter(({ digest }) => own.has(digest));
}

/** The digests of the records that no other follows. */
export function tipsOf(records: readonly LedgerRecord[]): string[] {
  const followed = new Set(records.flatMap(({ prev }) => prev));
  return records.map(({ digest }) => digest).filter((digest) => !followed.has(digest));
}

/** A task file's path under another id. */
export function renumberedPath(path: string, from: string, to: string): string {
  const at = path.lastIndexOf('/') + 1;
  const name = path.slice(at);
  return (
    path.slice(0, at) +
    to +
    (name.toLowerCase().startsWith(from.toLowerCase()) ? name.slice(from.length) : `-${name}`)
  );
}

export interface Relabelling {
  mover: Task;
  keeper: Task;
  /** The tasks that depend on the mover. */
  following: readonly TaskHead[];
  to: string;
}

/** A merge leaves the roadmap a row for each twin, and only their titles tell them apart. */
export function relabelRows(roadmap: string, { mover, keeper, following, to }: Relabelling): string {
  return roadmap.replace(/^[ \t]*\|.*$/gm, (row) => {
    const cells = row.split('|').map((cell) => cell.trim());
    const isMovers = cells.includes(mover.title) && mover.title !== keeper.title;
    const isFollowers = following.some(({ id }) => cells[1] === id);
    return isMovers || isFollowers ? row.replace(/[\w.-]+/g, (word) => (word === mover.id ? to : word)) : row;
  });
}
