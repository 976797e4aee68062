import { dirname } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import * as vscode from 'vscode';
import { reasonOf } from '../../core/outcome';
import { findPlace } from '../../host/place';
import type { News } from '../worker/messages';
import { type Change, type Entry, Repository } from './repository';
import { Thread } from './thread';

const MOST_RESTARTS = 3;
const LONGEST_PAUSE_MS = 2000;
/** The focus also leaves for a moment whenever a webview opens or closes. */
const AWAY_MS = 5000;

/** Every board of the window: one for each repository that a workspace folder belongs to. */
export class Boards implements vscode.Disposable {
  private readonly byId = new Map<string, Repository>();
  private readonly changes = new vscode.EventEmitter<Change>();
  private readonly subscriptions: { dispose(): void }[];
  private readonly reader: Thread;
  private restarts = 0;
  private leftAt = Infinity;
  private paused?: Promise<void>;
  private opening: Promise<unknown> = Promise.resolve();

  /** Also fires when a repository comes, goes or becomes trusted. */
  readonly onDidChange = this.changes.event;

  constructor(private readonly log: vscode.LogOutputChannel) {
    const listener = { news: this.receive.bind(this), warn: (message: string) => log.warn(message) };
    this.reader = new Thread(listener, () => {
      if (this.restarts++ < MOST_RESTARTS) this.reopen();
    });
    this.subscriptions = [
      this.reader,
      this.changes,
      vscode.workspace.onDidChangeWorkspaceFolders(() => this.follow()),
      vscode.workspace.onDidGrantWorkspaceTrust(() => this.reopen()),
      // Watchers miss changes on network drives and while the machine sleeps.
      vscode.window.onDidChangeWindowState(({ focused }) => {
        if (focused && Date.now() - this.leftAt > AWAY_MS)
          for (const repo of this.folders) repo.reconcile().catch(this.warn);
        this.leftAt = focused ? Infinity : Math.min(this.leftAt, Date.now());
      }),
    ];
    this.follow();
  }

  /** Those that have a board. */
  get repositories(): Repository[] {
    return this.folders.filter(({ overview }) => overview.hasBoard);
  }

  /** With those that could have one. */
  get folders(): Repository[] {
    return [...this.byId.values()];
  }

  /** Resolves once the first cards of every board are known. */
  async opened(): Promise<void> {
    await this.opening;
  }

  /** Resolves once all their tasks are. */
  async read(): Promise<void> {
    await this.opening;
    await Promise.all(this.folders.filter(({ complete }) => !complete).map((repo) => repo.reconcile()));
  }

  /** Resolves once every board is as the disk has it, also one that turns out to have moved. */
  async reconcile(): Promise<void> {
    await Promise.allSettled(this.folders.map((repo) => repo.reconcile()));
    await this.opening;
  }

  repository(id: string): Repository | undefined {
    return this.byId.get(id);
  }

  byKey(key: string): Entry | undefined {
    return this.byId.get(key.slice(0, key.indexOf('\t')))?.entry(key);
  }

  /** The task whose file this is, in its board's checkout. */
  byUri(uri: vscode.Uri): Entry | undefined {
    return uri.scheme === 'file' ? this.folders.flatMap((repo) => repo.at(uri) ?? [])[0] : undefined;
  }

  /** The task whose file this is, or in whose worktree the file lies. */
  taskOf(uri: vscode.Uri): Entry | undefined {
    if (uri.scheme !== 'file') return undefined;
    const { hereTask } = findPlace(dirname(uri.fsPath));
    return hereTask === undefined ? this.byUri(uri) : this.repositoryOf(uri)?.find(hereTask);
  }

  /** The repository whose checkout, or one of whose task worktrees, holds the file. */
  repositoryOf(uri: vscode.Uri): Repository | undefined {
    const { root } = findPlace(dirname(uri.fsPath));
    return this.repositories.find((repo) => repo.root === root);
  }

  /** Leaves the processor to something that the user waits for. Returns what lets the reading go on. */
  pause(): () => void {
    const resumed = new AbortController();
    this.paused = sleep(LONGEST_PAUSE_MS, undefined, { signal: resumed.signal }).catch(() => undefined);
    return () => resumed.abort();
  }

  /** Reads everything afresh: trust, git or the board's place has changed. */
  reopen(): void {
    for (const repo of this.folders) this.close(repo);
    this.follow();
  }

  dispose(): void {
    for (const subscription of this.subscriptions) subscription.dispose();
  }

  private readonly warn = (error: unknown): void => this.log.warn(reasonOf(error).message);

  private follow(): void {
    const folders = (vscode.workspace.workspaceFolders ?? []).filter(({ uri }) => uri.scheme === 'file');
    const wanted = new Map<string, Repository>();
    for (const { uri } of folders) {
      const repo = new Repository(uri.fsPath, this.reader, (change) => this.changes.fire(change));
      if (!wanted.has(repo.id)) wanted.set(repo.id, repo);
    }
    for (const repo of this.folders) if (!wanted.delete(repo.id)) this.close(repo);
    const opened = [...wanted.values()].map((repo) => {
      this.byId.set(repo.id, repo);
      const { handle, id, folder } = repo;
      return this.reader
        .call('open', handle, { id, folder, trusted: vscode.workspace.isTrusted })
        .catch((error: unknown) => repo.cannotRead(reasonOf(error)));
    });
    this.opening = Promise.all([this.opening, ...opened]);
  }

  private close(repo: Repository): void {
    this.byId.delete(repo.id);
    this.reader.call('close', repo.handle).catch(this.warn);
    const removed = Array.from(repo.entries(), ({ key }) => key);
    this.changes.fire({ repo, put: [], removed, replaced: [], gates: true, needs: true });
  }

  /** The reader waits for each answer before it goes on. */
  private async receive(handle: number, news: News): Promise<void> {
    const repo = this.folders.find((each) => each.handle === handle);
    const hadFirstCards = repo?.isEmpty === false;
    if (news.about === 'relocated') this.reopen();
    else repo?.receive(news);
    if (hadFirstCards) await this.paused;
  }
}
