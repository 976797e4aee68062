import { realpathSync } from 'node:fs';
import { basename, join } from 'node:path';
import * as vscode from 'vscode';
import type { QueueReport } from '../../actions/run';
import type { LiveAgent } from '../../core/agent/live';
import { parseConfig } from '../../core/config/parse';
import type { Config } from '../../core/config/schema';
import { digest } from '../../core/digest';
import type { Gate, Reason, Standing } from '../../core/gate/reason';
import type { Ledger } from '../../core/ledger/ledger';
import { IdIndex } from '../../core/task/id-index';
import type { State } from '../../core/task/task';
import { ifExists } from '../../host/files';
import { readLedger } from '../../host/ledger-files';
import { openWorkspace, type Workspace } from '../../host/workspace';
import { type Card, cardKey } from '../../protocol';
import type { Remote } from '../channel';
import { differing } from '../differing';
import { within } from '../within';
import type { CountedNeed, News, Overview, Summary } from '../worker/messages';
import type { Queries } from '../worker/queries';
import type { Thread } from './thread';

/** One task file as it was last read. A change to it or its ledger makes a new entry. */
export class Entry {
  readonly key: string;

  constructor(
    readonly repo: Repository,
    readonly task: Summary,
  ) {
    this.key = task.key;
  }

  get uri(): vscode.Uri {
    return this.repo.uriOf(this.task.path);
  }
}

export interface Change {
  repo: Repository;
  /** Cards whose file, ledger, agent, standing or progress changed. */
  put: Entry[];
  /** Keys of cards that are gone. */
  removed: string[];
  /** The earlier entries of those whose file was read again or is gone. */
  replaced: Entry[];
  /** Refs, config or other tasks changed, so any gate may have. */
  gates: boolean;
  /** What some task asks of a person changed. */
  needs: boolean;
}

export type Progress = NonNullable<Card['progress']>;

let handles = 0;

const UNREAD: Overview = {
  hasBoard: false,
  usesGit: false,
  config: parseConfig(undefined),
  roles: [],
  notices: [],
  hooks: undefined,
  writesWait: new Map(),
};

/** One board, as the reader thread last reported it. For display: an action rereads what it decides on. */
export class Repository {
  /** The same after a window reload. */
  readonly id: string;
  /** Names it to the reader thread. Never reused, so late news of a closed board goes nowhere. */
  readonly handle = ++handles;
  readonly name: string;
  /** The board's checkout. */
  readonly root: string;
  overview = UNREAD;
  /** Every task has been read once. */
  complete = false;

  private readonly workspace: Workspace;
  /** The root as the editor spells it, which may be through a link. */
  private readonly shownRoot: string;
  private readonly byKey = new Map<string, Entry>();
  private readonly byPath = new Map<string, Entry>();
  private readonly standings = new Map<string, Standing>();
  private readonly jobs = new Map<string, Progress>();
  private agents = new Map<string, LiveAgent>();
  private readonly doneGates = new Map<string, Gate>();
  private queue?: { steps: Map<string, Progress>; waits: Map<string, string> };
  private readonly needed = new Map<string, CountedNeed>();
  private ids?: IdIndex<Summary>;

  constructor(
    /** The workspace folder that it was found from. */
    readonly folder: string,
    private readonly reader: Thread,
    private readonly announce: (change: Change) => void,
  ) {
    this.workspace = openWorkspace(folder);
    this.root = this.workspace.root;
    this.shownRoot = ifExists(() => realpathSync.native(folder)) === this.root ? folder : this.root;
    this.id = digest(this.root).slice(0, 8);
    this.name = basename(this.root);
  }

  /** Undefined where git cannot be used: the workspace is untrusted, or the overview's notices say why. */
  get ws(): Workspace | undefined {
    return this.overview.usesGit ? this.workspace : undefined;
  }

  get config(): Config {
    return this.overview.config;
  }

  get roles(): string[] {
    return this.overview.roles;
  }

  get isEmpty(): boolean {
    return this.byKey.size === 0;
  }

  get queueRunning(): boolean {
    return this.queue !== undefined;
  }

  entries(): Iterable<Entry> {
    return this.byKey.values();
  }

  entry(key: string): Entry | undefined {
    return this.byKey.get(key);
  }

  uriOf(path: string): vscode.Uri {
    return vscode.Uri.file(join(this.shownRoot, path));
  }

  at({ fsPath }: vscode.Uri): Entry | undefined {
    return this.byPath.get(within(this.shownRoot, fsPath) ?? within(this.root, fsPath) ?? '');
  }

  /** Takes an id in any of its spellings. */
  find(ref: string): Entry | undefined {
    const exact = this.byKey.get(cardKey(this.id, ref));
    if (exact) return exact;
    this.ids ??= new IdIndex(Array.from(this.byKey.values(), ({ task }) => task));
    return this.byKey.get(this.ids.find(ref)[0]?.key ?? '');
  }

  /** From the disk. */
  ledger(id: string): Ledger {
    return readLedger(this, id);
  }

  /** What a task asks of a person now. */
  need({ key }: Entry): CountedNeed | undefined {
    return this.needed.get(key);
  }

  /** The tasks that ask anything. */
  needs(): (CountedNeed & { entry: Entry })[] {
    return [...this.needed].flatMap(([key, need]) => {
      const entry = this.byKey.get(key);
      return entry ? { ...need, entry } : [];
    });
  }

  agent(id: string): LiveAgent | undefined {
    return this.agents.get(id);
  }

  progress(id: string): Progress | undefined {
    return this.jobs.get(id) ?? this.queue?.steps.get(id);
  }

  /** Why the running queue has not started a task. */
  queueWait(id: string): string | undefined {
    return this.queue?.waits.get(id);
  }

  /** Undefined outside done, and until it is known. */
  standing({ key, task }: Entry): Standing | undefined {
    return task.state === 'done' ? this.standings.get(key) : undefined;
  }

  /** For a task in review. Undefined until it is known, and for old unapproved tasks in a very long column. */
  doneGate({ key, task }: Entry): Gate | undefined {
    return task.state === 'review' ? this.doneGates.get(key) : undefined;
  }

  gate({ key }: Entry, to: State): Promise<Gate> {
    return this.ask('gate', key, to);
  }

  /** Asks the reader thread, which has the same board and may use git. */
  readonly ask: Remote<Queries> = (name, ...args) =>
    this.reader.call('ask', this.handle, name, args) as never;

  /** Resolves once this board is what the disk held at the call. */
  reconcile(): Promise<void> {
    return this.ask('reconcile');
  }

  /** Shows an empty board that says why, and not one that loads for ever. */
  cannotRead(why: Reason): void {
    this.complete = true;
    this.receive({ about: 'overview', overview: { ...this.overview, notices: [why] } });
  }

  setProgress(id: string, progress: Progress | undefined): void {
    if (progress) this.jobs.set(id, progress);
    else this.jobs.delete(id);
    this.tellOccupation();
    this.changed({ put: this.withIds([id]) });
  }

  /** Undefined when the queue has stopped. */
  setQueue(report: QueueReport | undefined): void {
    const step = (label: string) => (id: string) => [id, { label, cancellable: false }] as const;
    const before = this.queue;
    this.queue = report && {
      steps: new Map([...report.reviewing.map(step('Reviewing')), ...report.landing.map(step('Landing'))]),
      waits: new Map(report.waiting.map(({ task, reason }) => [task, reason.message])),
    };
    this.tellOccupation();
    const ids = [
      ...differing(before?.steps, this.queue?.steps),
      ...differing(before?.waits, this.queue?.waits),
    ];
    this.changed({ put: this.withIds(ids), gates: !before !== !report });
  }

  receive(news: Exclude<News, { about: 'relocated' }>): void {
    switch (news.about) {
      case 'tasks':
        this.receiveTasks(news);
        break;
      case 'overview': {
        const ids = differing(this.overview.writesWait, news.overview.writesWait);
        this.overview = news.overview;
        this.changed({ put: this.withIds(ids), gates: true });
        break;
      }
      case 'agents': {
        const before = this.agents;
        this.agents = new Map(news.agents.map((agent) => [agent.task, agent]));
        this.changed({ put: this.withIds(differing(before, this.agents)) });
        break;
      }
      case 'standings':
        for (const [key, standing] of news.standings) this.standings.set(key, standing);
        this.changed({ put: this.withKeys(news.standings.keys()) });
        break;
      case 'needs':
        for (const [key, need] of news.needs) {
          if (need) this.needed.set(key, need);
          else this.needed.delete(key);
        }
        this.changed({ needs: true });
        break;
      case 'done-gate':
        this.doneGates.set(news.key, news.gate);
        this.changed({ put: this.withKeys([news.key]) });
        break;
      case 'gates':
        this.changed({ gates: true });
        break;
    }
  }

  private receiveTasks({ put: items, removed, complete }: Extract<News, { about: 'tasks' }>): void {
    const replaced = this.withKeys([...removed, ...items.map(({ key }) => key)]);
    for (const old of replaced) {
      if (this.byPath.get(old.task.path) === old) this.byPath.delete(old.task.path);
      if (old.task.state !== 'done') this.standings.delete(old.key);
      if (old.task.state !== 'review') this.doneGates.delete(old.key);
    }
    for (const key of removed) {
      this.byKey.delete(key);
      this.standings.delete(key);
    }
    const put = items.map((item) => new Entry(this, item));
    for (const entry of put) {
      this.byKey.set(entry.key, entry);
      this.byPath.set(entry.task.path, entry);
    }
    this.ids = undefined;
    this.complete ||= complete;
    this.changed({ put, removed, replaced, gates: complete });
  }

  private tellOccupation(): void {
    const busy = [...this.jobs.keys(), ...(this.queue?.steps.keys() ?? [])];
    // A board that has been closed meanwhile has no needs to keep current.
    this.ask('occupy', { busy, queueRunning: this.queueRunning }).catch(() => undefined);
  }

  private withKeys(keys: Iterable<string>): Entry[] {
    return [...keys].flatMap((key) => this.byKey.get(key) ?? []);
  }

  private withIds(ids: string[]): Entry[] {
    return this.withKeys(ids.map((id) => cardKey(this.id, id)));
  }

  private changed(change: Partial<Change>): void {
    this.announce({ repo: this, put: [], removed: [], replaced: [], gates: false, needs: false, ...change });
  }
}
