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

/** The task files of one checkout, as last read. */
export class BoardFiles {
  readonly tasks = new Map<string, TaskFile>();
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

  /** Reads these paths again, and returns the ids of the ledgers among them. */
  reread(paths: Iterable<string>): string[] {
    const ledgers: string[] = [];
    for (const path of paths) {
      const stamp = this.stampOf(path);
      if (stamp === undefined) this.stamps.delete(path);
      else this.stamps.set(path, stamp);
      const id = idOfLedger(path);
      if (id === undefined) this.rereadTask(path, stamp !== undefined);
      else ledgers.push(id);
    }
    return ledgers;
  }

  private rereadTask(path: string, exists: boolean): void {
    const read = exists ? readTaskText(this.root, path) : undefined;
    if (read === this.tasks.get(path)?.text) return;
    const text = typeof read === 'string' ? read : '';
    const unreadable = typeof read === 'object' ? unreadableTask(path, read) : undefined;
    const entry = typeof read === 'string' ? lazyEntry(path, read, false) : unreadable && entryOf(unreadable);
    if (entry) this.tasks.set(path, { entry, text, isShown: false });
    else this.tasks.delete(path);
    this.built = undefined;
  }

  private stampOf(path: string): string | undefined {
    const stats = ifExists(() => lstatSync(join(this.root, path), { throwIfNoEntry: false }));
    return stats?.isDirectory() === false ? [stats.ino, stats.size, stats.ctimeMs].join() : undefined;
  }
}
