import { isDeepStrictEqual } from 'node:util';
import type { Board } from '../../core/board';
import type { Config } from '../../core/config/schema';
import type { Journey } from '../../core/flow';
import { reasonOf } from '../../core/outcome';
import { pathIn, stateOfPath } from '../../core/paths';
import { STATES } from '../../core/task/task';
import { findPlace } from '../../host/place';
import { openWorkspace, type Workspace } from '../../host/workspace';
import { coalesced } from '../coalesce';
import { BoardFiles, type TaskFile } from './board-files';
import { Inspector } from './inspector';
import { inScreenOrder, keyOf, relationsOf, summaryOf } from './items';
import type { News, Summary } from './messages';
import { configOrDefaults, ledgerOrNone } from './overview';
import { type Doubt, watchBoard, type Watcher } from './watch';

export interface Opening {
  id: string;
  folder: string;
  trusted: boolean;
}

/** A card as the host has it. Replaced whenever its file or ledger changes, and with it what is kept here. */
interface Shown {
  key: string;
  file: TaskFile;
  relations: string;
  journey?: Journey;
}

/** How many cards the host takes in one go, and how long a question waits while they are read. */
const BATCH = { cards: 150, ms: 15 };
/** Lets both halves of a move arrive. */
const SETTLE_MS = 4;
/** The system drops events past the size of its queue, so a flood of them says nothing about the rest. */
const FLOOD = 200;

/** Keeps one board in step with the disk, and tells the host what changed. */
export class Reader {
  readonly ws: Workspace;
  readonly inspector: Inspector;
  private readonly files: BoardFiles;
  /** What the host holds, by key. */
  private readonly shown = new Map<string, Shown>();
  /** Ids whose card is out of date although their file is not. */
  private readonly stale = new Set<string>();
  private readonly doubts = { paths: new Set<string>(), kinds: new Set<Doubt['about']>() };
  private readonly sync: () => Promise<void>;
  private config?: Config;
  private watcher?: Watcher;
  private timer?: NodeJS.Timeout;
  private isWhole = false;
  private closed = false;

  constructor(
    readonly opening: Opening,
    private readonly tell: (news: News) => Promise<void>,
    private readonly warn: (message: string) => void,
  ) {
    this.ws = openWorkspace(opening.folder);
    this.files = new BoardFiles(this.ws.root);
    this.inspector = new Inspector(this, tell, this.fail);
    this.sync = coalesced(() => this.catchUp(), this.fail);
  }

  get board(): Board {
    return this.files.board;
  }

  get usesGit(): boolean {
    return this.opening.trusted && !this.ws.noGit;
  }

  file(key: string): TaskFile | undefined {
    return this.shown.get(key)?.file;
  }

  keyOf(entry: TaskFile['entry']): string {
    return keyOf(this.opening.id, this.board, entry);
  }

  cards(): Iterable<Shown> {
    return this.shown.values();
  }

  /** Resolves once the host has the top of each column. The rest follows, and then the watching. */
  async open(): Promise<void> {
    await this.inspector.introduce();
    this.files.reread(this.files.outdated());
    await this.publish(1);
    void this.sync().then(() => {
      if (!this.closed) this.watcher = watchBoard(this.ws, this.usesGit, this.doubt, this.fail);
    });
  }

  reconcile(): Promise<void> {
    for (const kind of ['tree', 'git', 'agents'] as const) this.doubts.kinds.add(kind);
    return this.sync();
  }

  async close(): Promise<void> {
    this.closed = true;
    clearTimeout(this.timer);
    this.inspector.close();
    await this.watcher?.close();
  }

  private readonly fail = (error: unknown): void => this.warn(`${this.ws.root}: ${reasonOf(error).message}`);

  private readonly doubt = (doubt: Doubt): void => {
    if (doubt.about === 'file') this.doubts.paths.add(doubt.path);
    else this.doubts.kinds.add(doubt.about);
    this.timer ??= setTimeout(() => {
      this.timer = undefined;
      void this.sync();
    }, SETTLE_MS);
  };

  private async catchUp(): Promise<void> {
    if (this.closed) return;
    const [paths, kinds] = [[...this.doubts.paths], new Set(this.doubts.kinds)];
    this.doubts.paths.clear();
    this.doubts.kinds.clear();
    if (kinds.size > 0 && this.hasRelocated()) return this.tell({ about: 'relocated' });

    // The other half of a move may not have been reported yet, and a card must not show in two columns.
    const inAnyColumn = (path: string): string[] =>
      stateOfPath(path) ? STATES.map((state) => pathIn(path, state)) : [path];
    const isWide = kinds.has('tree') || paths.length > FLOOD;
    const suspects = isWide ? [...paths, ...this.files.outdated()] : paths.flatMap(inAnyColumn);
    for (const id of this.files.reread(new Set(suspects))) this.stale.add(id);

    if (kinds.has('agents')) await this.inspector.agentsChanged();
    await this.publish(Infinity);
    if (kinds.has('git') || kinds.has('settings') || kinds.has('tree'))
      await this.inspector.repositoryChanged();
  }

  private hasRelocated(): boolean {
    const { root, repository } = findPlace(this.opening.folder);
    return root !== this.ws.root || !repository !== Boolean(this.ws.noGit);
  }

  /** Sends what differs from the host's copy, in at most so many batches. */
  private async publish(batches: number): Promise<void> {
    const { board } = this;
    const config = configOrDefaults(this.ws);
    const [isNewConfig, wasWhole] = [!isDeepStrictEqual(config, this.config), this.isWhole];
    this.config = config;

    const unseen = new Set(this.shown.keys());
    const changed = board.entries.filter((entry) => {
      const key = this.keyOf(entry);
      const shown = this.shown.get(key);
      unseen.delete(key);
      if (shown?.file.entry !== entry || this.stale.has(entry.id)) return true;
      return shown.relations !== relationsOf(board, entry) || (isNewConfig && entry.state !== 'done');
    });
    this.stale.clear();
    if (changed.length + unseen.size === 0 && wasWhole) return;

    let removed = [...unseen];
    for (const key of removed) {
      this.shown.delete(key);
      this.inspector.drop(key);
    }
    const pending = inScreenOrder(changed).reverse();
    for (let sent = 0; sent < batches && !this.closed; sent++) {
      const put: Summary[] = [];
      const deadline = wasWhole || this.shown.size > 0 ? performance.now() + BATCH.ms : Infinity;
      while (put.length < BATCH.cards && performance.now() < deadline) {
        const file = this.files.tasks.get(pending.pop()?.path ?? '');
        if (!file) break;
        put.push(this.show(file, config));
      }
      this.isWhole = pending.length === 0;
      await this.tell({ about: 'tasks', put, removed, complete: this.isWhole });
      removed = [];
      if (this.isWhole) {
        this.inspector.tasksChanged();
        return;
      }
    }
  }

  private show(file: TaskFile, config: Config): Summary {
    const { board } = this;
    const { entry } = file;
    const [key, task] = [this.keyOf(entry), board.withTwins(entry.task())];
    const ledger = entry.state === 'done' ? undefined : ledgerOrNone(this.ws, entry.id);
    this.shown.set(key, { key, file, relations: relationsOf(board, entry) });
    this.inspector.note(key, entry, ledger && { task, ledger, config });
    return summaryOf(key, task, board, config, ledger);
  }
}
