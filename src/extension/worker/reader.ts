import { setImmediate } from 'node:timers/promises';
import type { Board } from '../../core/board';
import { reasonOf } from '../../core/outcome';
import { ledgerPath, pathIn, stateOfPath } from '../../core/paths';
import { STATES } from '../../core/task/task';
import { ledgerIds } from '../../host/ledger-files';
import { findPlace } from '../../host/place';
import { taskPaths } from '../../host/task-files';
import { openWorkspace, type Workspace } from '../../host/workspace';
import { coalesced } from '../coalesce';
import { BoardFiles, type TaskFile } from './board-files';
import { Cards } from './cards';
import { Inspector } from './inspector';
import type { News } from './messages';
import { keyOf } from './summaries';
import { type Doubt, watchBoard, type Watcher } from './watch';

export interface Opening {
  id: string;
  folder: string;
  trusted: boolean;
}

/** Lets both halves of a move arrive. */
const SETTLE_MS = 4;
/** The system drops events past the size of its queue, so a flood of them says nothing about the rest. */
const FLOOD = 200;

/** Keeps one board in step with the disk, and tells the host what changed. */
export class Reader {
  readonly ws: Workspace;
  readonly inspector: Inspector;
  readonly cards: Cards;
  readonly files: BoardFiles;
  private readonly doubts = { paths: new Set<string>(), kinds: new Set<Doubt['about']>() };
  private readonly sync: () => Promise<void>;
  private watcher?: Watcher;
  private timer?: NodeJS.Timeout;
  private closed = false;

  constructor(
    readonly opening: Opening,
    private readonly tell: (news: News) => Promise<void>,
    private readonly warn: (message: string) => void,
  ) {
    this.ws = openWorkspace(opening.folder);
    this.files = new BoardFiles(this.ws.root);
    this.cards = new Cards(this, tell);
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
    return this.cards.file(key);
  }

  keyOf(entry: TaskFile['entry']): string {
    return keyOf(this.opening.id, this.board, entry);
  }

  /** Resolves once the host has the top of each column. The rest follows, and then the watching. */
  async open(): Promise<void> {
    await this.inspector.introduce();
    this.files.reread(taskPaths(this.ws.root));
    await this.cards.introduce();
    this.follow().catch(this.fail);
  }

  reconcile(): Promise<void> {
    for (const kind of ['tree', 'git', 'agents'] as const) this.doubts.kinds.add(kind);
    return this.sync();
  }

  /** As `reconcile`, for what an action on one task changes. */
  reconcileTask(path: string, id: string): Promise<void> {
    for (const each of [path, ledgerPath(id)]) this.doubts.paths.add(each);
    for (const kind of ['git', 'agents'] as const) this.doubts.kinds.add(kind);
    return this.sync();
  }

  async close(): Promise<void> {
    this.closed = true;
    clearTimeout(this.timer);
    this.cards.close();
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

  private async follow(): Promise<void> {
    // The answer to `open` goes first.
    await setImmediate();
    this.reread(ledgerIds(this.ws).map(ledgerPath));
    await this.sync();
    if (!this.closed) this.watcher = watchBoard(this.ws, this.usesGit, this.doubt, this.fail);
  }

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
    this.reread(new Set(suspects));

    // Cards first: an agent that has submitted and ended must not show as having stopped short.
    await this.cards.publish();
    if (kinds.has('agents')) await this.inspector.agentsChanged();
    const isThorough = kinds.has('settings') || kinds.has('tree');
    if (isThorough || kinds.has('git')) await this.inspector.repositoryChanged(!isThorough);
  }

  private reread(paths: Iterable<string>): void {
    for (const id of this.files.reread(paths)) this.cards.changed(id);
  }

  private hasRelocated(): boolean {
    const { root, repository } = findPlace(this.opening.folder);
    return root !== this.ws.root || !repository !== Boolean(this.ws.noGit);
  }
}
