import * as vscode from 'vscode';
import { doneNeed, needOf, ranked, stallsAt, type TaskNeed, Waiting } from '../../../core/attention';
import type { Board } from '../../../core/board';
import type { Config } from '../../../core/config/schema';
import { reasonOf } from '../../../core/outcome';
import type { Change, Entry, Host, Repository } from '../../api';
import { coalesced } from '../../coalesce';
import { inSlices } from '../../slices';

/** A move changes several files, and the list should see them together. */
const SETTLE_MS = 100;

export interface Item extends TaskNeed {
  entry: Entry;
  blocks: number;
}

/** The same until something new happens to the task, however its gate rewords what it waits for. */
export function identityOf({ entry, since }: Item): string {
  return [entry.key, since].join('\n');
}

/** Everything in the window that waits for a person, ranked. It looks again only at what changed. */
export class NeedsList implements vscode.Disposable {
  items: readonly Item[] = [];
  private readonly changed = new vscode.EventEmitter<void>();
  readonly onDidChange = this.changed.event;

  private readonly needs = new Map<string, TaskNeed>();
  private readonly stale = new Set<string>();
  private readonly stallTimers = new Map<string, NodeJS.Timeout>();
  private readonly configs = new WeakMap<Repository, Config>();
  private readonly waiting = new WeakMap<Board, Waiting>();
  private readonly subscription: vscode.Disposable;
  private timer: NodeJS.Timeout | undefined;
  private readonly refreshInTurn: () => Promise<void>;

  constructor(private readonly host: Host) {
    this.refreshInTurn = coalesced(
      () => this.refresh(),
      (error) => host.log.error(reasonOf(error).message),
    );
    this.subscription = host.boards.onDidChange((change) => this.notice(change));
    for (const repo of host.boards.repositories) this.notice({ repo, put: [], gates: true });
  }

  of(entry: Entry): TaskNeed | undefined {
    return this.needs.get(entry.key);
  }

  dispose(): void {
    for (const timer of [this.timer, ...this.stallTimers.values()]) clearTimeout(timer);
    this.subscription.dispose();
    this.changed.dispose();
  }

  private notice({ repo, put, gates }: Pick<Change, 'repo' | 'put' | 'gates'>): void {
    const isNewConfig = this.configs.get(repo) !== repo.config;
    this.configs.set(repo, repo.config);
    for (const { key } of put) this.stale.add(key);
    for (const { key, task } of gates || isNewConfig ? repo.entries() : []) {
      if (isNewConfig || task.state === 'active' || task.state === 'review') this.stale.add(key);
    }
    this.timer ??= setTimeout(() => void this.refreshInTurn(), SETTLE_MS);
  }

  private async refresh(): Promise<void> {
    this.timer = undefined;
    const keys = [...this.stale];
    this.stale.clear();
    await inSlices(keys, (key) => {
      const entry = this.host.boards.byKey(key);
      if (entry) this.assess(entry);
    });
    await this.publish();
  }

  private assess(entry: Entry): void {
    const { key, repo, task } = entry;
    const isDone = task.state === 'done';
    const agent = isDone ? undefined : repo.agent(task.id);
    const need = isDone
      ? doneNeed(repo.standing(entry))
      : needOf(
          {
            task,
            ledger: repo.ledger(task.id),
            board: repo.board,
            config: repo.config,
            agent,
            gate: repo.doneGate(entry),
            busy: repo.progress(task.id) !== undefined,
            queueRunning: repo.queueRunning,
          },
          Date.now(),
        );
    if (need) this.needs.set(key, need);
    else this.needs.delete(key);

    clearTimeout(this.stallTimers.get(key));
    const untilStalled = (stallsAt(agent) ?? 0) - Date.now();
    if (untilStalled <= 0) return;
    const lookAgain = (): void => this.notice({ repo, put: [entry], gates: false });
    this.stallTimers.set(key, setTimeout(lookAgain, untilStalled));
  }

  private async publish(): Promise<void> {
    const waiting = new Map<Repository, Waiting>();
    for (const repo of this.needs.size > 0 ? this.host.boards.repositories : [])
      waiting.set(repo, await this.waitingIn(repo));

    const items: Item[] = [];
    await inSlices(this.needs, ([key, need]) => {
      const entry = this.host.boards.byKey(key);
      if (entry) items.push({ ...need, entry, blocks: waiting.get(entry.repo)?.count(entry.task.id) ?? 0 });
      else this.needs.delete(key);
    });
    this.items = ranked(items, Date.now());
    this.changed.fire();
  }

  private async waitingIn({ board }: Repository): Promise<Waiting> {
    const known = this.waiting.get(board);
    if (known) return known;
    const waiting = new Waiting(board);
    await inSlices(board.entries, (entry) => waiting.add(entry.head()));
    this.waiting.set(board, waiting);
    return waiting;
  }
}
