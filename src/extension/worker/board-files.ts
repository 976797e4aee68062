import { lstatSync } from 'node:fs';
import { join } from 'node:path';
import { Board, type Entry, entryOf, lazyEntry } from '../../core/board';
import { idOfLedger, ledgerPath } from '../../core/paths';
import { unreadableTask } from '../../core/task/read';
import { readTaskText, taskPaths } from '../../host/task-files';
import { ifExists } from '../../host/files';
import { ledgerIds } from '../../host/ledger-files';

export interface TaskFile {
  entry: Entry;
  text: string;
  /** The host has its card, and the card is current. */
  isShown: boolean;
}

function linksOf(entry: Entry): string {
  const { id, parent, dependsOn } = entry.head();
  return JSON.stringify([id, parent, dependsOn]);
}

/** The task files of one checkout, as last read. */
export class BoardFiles {
  readonly tasks = new Map<string, TaskFile>();
  /** Counts the changes that can alter how tasks relate. Most edits do not, and then cost the same on any board. */
  links = 0;
  private readonly stamps = new Map<string, string>();
  private built?: Board;

  constructor(private readonly root: string) {}

  get board(): Board {
    return (this.built ??= new Board(Array.from(this.tasks.values(), ({ entry }) => entry)));
  }

  /** The paths of tasks and ledgers that came, went or changed since they were read. */
  outdated(): string[] {
    const present = new Set([...taskPaths(this.root), ...ledgerIds({ root: this.root }).map(ledgerPath)]);
    const gone = [...this.stamps.keys()].filter((path) => !present.has(path));
    const isOutdated = (path: string): boolean =>
      !this.stamps.has(path) || this.stamps.get(path) !== this.stampOf(path);
    return [...gone, ...[...present].filter(isOutdated)];
  }

  /** Reads these paths again, and returns the ids of the tasks whose ledger was among them or whose text changed. */
  reread(paths: Iterable<string>): string[] {
    const ids: string[] = [];
    for (const path of paths) {
      const stamp = this.stampOf(path);
      if (stamp === undefined) this.stamps.delete(path);
      else this.stamps.set(path, stamp);
      const id = idOfLedger(path) ?? this.rereadTask(path, stamp !== undefined);
      if (id !== undefined) ids.push(id);
    }
    return ids;
  }

  private rereadTask(path: string, exists: boolean): string | undefined {
    const [before, read] = [this.tasks.get(path), exists ? readTaskText(this.root, path) : undefined];
    if (read === before?.text) return undefined;
    const text = typeof read === 'string' ? read : '';
    const unreadable = typeof read === 'object' ? unreadableTask(path, read) : undefined;
    const entry = typeof read === 'string' ? lazyEntry(path, read, false) : unreadable && entryOf(unreadable);
    if (entry) this.tasks.set(path, { entry, text, isShown: false });
    else this.tasks.delete(path);
    if (!before || !entry || linksOf(before.entry) !== linksOf(entry)) this.links++;
    this.built = undefined;
    return entry?.id;
  }

  private stampOf(path: string): string | undefined {
    const stats = ifExists(() => lstatSync(join(this.root, path), { throwIfNoEntry: false }));
    return stats?.isDirectory() === false ? [stats.ino, stats.size, stats.ctimeMs].join() : undefined;
  }
}
