import { isDeepStrictEqual } from 'node:util';
import type { Board, Entry } from '../../core/board';
import type { Config } from '../../core/config/schema';
import type { Journey } from '../../core/flow';
import { STATES } from '../../core/task/task';
import type { BoardFiles, TaskFile } from './board-files';
import { FIRST_ROWS, type News, type Summary } from './messages';
import { configOrDefaults, ledgerOrNone } from './overview';
import type { Reader } from './reader';
import { inScreenOrder, relationsOf, summaryOf } from './summaries';

/** A card as the host has it. Replaced whenever its file or ledger changes, and with it what is kept here. */
interface Shown {
  key: string;
  file: TaskFile;
  relations: string;
  journey?: Journey;
}

/** How many cards the host takes in one go, and how long a question waits while they are read. */
const BATCH = { cards: 150, ms: 15 };

/** Knows which cards the host has, and sends it those that differ from the files. */
export class Cards {
  /** By key. */
  private readonly shown = new Map<string, Shown>();
  /** Ids whose file or ledger has changed since their card was sent. */
  private readonly stale = new Set<string>();
  /** The files' `links` when the host was last given all cards. */
  private links?: number;
  private config?: Config;
  private closed = false;
  private readonly files: BoardFiles;

  constructor(
    private readonly reader: Reader,
    private readonly tell: (news: News) => Promise<void>,
  ) {
    this.files = reader.files;
  }

  [Symbol.iterator](): Iterator<Shown> {
    return this.shown.values();
  }

  file(key: string): TaskFile | undefined {
    return this.shown.get(key)?.file;
  }

  changed(id: string): void {
    this.stale.add(id);
  }

  close(): void {
    this.closed = true;
  }

  /** Sends one batch, which holds the top of each column. */
  async introduce(): Promise<void> {
    const config = (this.config = configOrDefaults(this.reader.ws));
    const files = this.filesOf(inScreenOrder(this.files.board.entries).slice(0, FIRST_ROWS * STATES.length));
    const put = files.map((file) => this.show(file, config));
    await this.tell({ about: 'tasks', put, removed: [], complete: put.length === this.files.tasks.size });
  }

  async publish(): Promise<void> {
    const [{ board }, config] = [this.files, configOrDefaults(this.reader.ws)];
    const { changed, gone } = this.compare(board, config);
    const wasWhole = this.links !== undefined;
    [this.links, this.config] = [this.files.links, config];
    this.stale.clear();
    if (changed.length + gone.length === 0 && wasWhole) return;

    for (const key of gone) {
      this.shown.delete(key);
      this.reader.inspector.drop(key);
    }
    const pending = this.filesOf(inScreenOrder(changed)).reverse();
    do {
      const put: Summary[] = [];
      const deadline = performance.now() + BATCH.ms;
      for (let file = pending.pop(); file; file = pending.pop()) {
        if (put.push(this.show(file, config)) === BATCH.cards || performance.now() > deadline) break;
      }
      await this.tell({ about: 'tasks', put, removed: gone.splice(0), complete: pending.length === 0 });
    } while (pending.length > 0 && !this.closed);
    this.reader.inspector.tasksChanged();
  }

  private compare(board: Board, config: Config): { changed: Entry[]; gone: string[] } {
    const isNewConfig = !isDeepStrictEqual(config, this.config);
    if (this.links === this.files.links && !isNewConfig)
      return { changed: [...this.stale].flatMap((id) => board.find(id)), gone: [] };

    const outdated = [...this.shown.values()].filter(({ file, relations }) => {
      const { entry } = file;
      if (this.files.tasks.get(entry.path) !== file || this.stale.has(entry.id)) return true;
      return relations !== relationsOf(board, entry) || (isNewConfig && entry.state !== 'done');
    });
    for (const { file } of outdated) file.isShown = false;
    const changed = [...this.files.tasks.values()]
      .filter(({ isShown }) => !isShown)
      .map(({ entry }) => entry);
    const keys = new Set(changed.map((entry) => this.reader.keyOf(entry)));
    return { changed, gone: outdated.map(({ key }) => key).filter((key) => !keys.has(key)) };
  }

  private filesOf(entries: readonly Entry[]): TaskFile[] {
    return entries.flatMap(({ path }) => this.files.tasks.get(path) ?? []);
  }

  private show(file: TaskFile, config: Config): Summary {
    const { ws, board, inspector } = this.reader;
    const { entry } = file;
    const [key, task] = [this.reader.keyOf(entry), board.withTwins(entry.task())];
    const ledger = entry.state === 'done' ? undefined : ledgerOrNone(ws, entry.id);
    file.isShown = true;
    this.shown.set(key, { key, file, relations: relationsOf(board, entry) });
    inspector.note(key, entry, ledger && { task, ledger, config });
    return summaryOf(key, task, board, config, ledger);
  }
}
