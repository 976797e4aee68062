import * as vscode from 'vscode';
import type { Reason } from '../../core/gate/reason';
import { Fault, reasonOf } from '../../core/outcome';
import { isBefore } from '../../core/task/task';
import { cardKey, type ToHost, type ToView } from '../../protocol';
import { refusalHeading } from '../../wording';
import { type Act, explained } from '../act';
import type { Native } from '../api';
import type { Jobs } from '../jobs';
import type { Boards } from '../model/boards';
import type { Entry, Repository } from '../model/repository';
import type { Queues } from '../queue';
import { plain } from '../text';
import { CardsFeed } from './cards-feed';
import type { BoardPanel } from './panel';
import { Watches } from './watches';

export interface Services {
  boards: Boards;
  jobs: Jobs;
  queues: Queues;
  native: Native;
  act: Act;
  log: vscode.LogOutputChannel;
}

type Message<Type> = Extract<ToHost, { type: Type }>;
type Answer = Pick<Extract<ToView, { type: 'outcome' }>, 'reasons' | 'created'>;

const NEEDS_SHOWN = 20;

const COMMANDS: Record<Message<'command'>['name'], string> = {
  initialize: 'workgate.initialize',
  plan: 'workgate.planTask',
  walkthrough: 'workgate.getStarted',
  'open-folder': 'vscode.openFolder',
  'manage-trust': 'workbench.trust.manage',
};

/** The conversation with one page of the board, from its `ready` until it is hidden or closed. */
export class Session implements vscode.Disposable {
  private readonly cards: CardsFeed;
  private readonly watches: Watches;
  private readonly subscriptions: vscode.Disposable[];
  /** The card whose gates were looked at afresh for a drag. */
  private dragged?: string;
  private ended = false;

  constructor(
    private readonly webview: vscode.Webview,
    private readonly services: Services,
    private readonly panel: BoardPanel,
  ) {
    const { boards, native, log } = services;
    const fail = (error: unknown): void => log.warn(`The board: ${reasonOf(error).message}`);
    this.cards = new CardsFeed(boards, this.send, fail);
    this.watches = new Watches(boards, this.send, fail);
    this.subscriptions = [
      boards.onDidChange((change) => {
        this.cards.changed(change);
        this.watches.changed(change);
      }),
      native.onDidChangeNeeds(() => this.sendNeeds()),
    ];
    this.sendNeeds();
  }

  post(message: ToView): void {
    if ('key' in message) this.cards.hurry(message.key);
    void this.send(message);
  }

  async receive(message: Exclude<ToHost, { type: 'ready' }>): Promise<void> {
    switch (message.type) {
      case 'painted':
        this.cards.painted();
        return;
      case 'act':
        return this.answer(message.request, () => this.act(message));
      case 'create':
        return this.answer(message.request, () => this.create(message));
      case 'queue':
        return this.answer(message.request, () => this.queue(message));
      case 'command':
        return vscode.commands.executeCommand(COMMANDS[message.name]);
      default:
        if (message.type === 'watch-drag' && message.key !== null) {
          this.dragged = message.key;
          this.services.jobs.prepare();
        }
        this.watches.watch(message);
    }
  }

  dispose(): void {
    this.ended = true;
    this.cards.stop();
    this.watches.stop();
    for (const subscription of this.subscriptions) subscription.dispose();
  }

  private readonly send = async (message: ToView): Promise<void> => {
    if (!this.ended) await this.webview.postMessage(message);
  };

  private sendNeeds(): void {
    const needs = this.services.native.needs();
    void this.send({ type: 'needs', items: needs.slice(0, NEEDS_SHOWN), total: needs.length });
  }

  private async answer(request: number, work: () => Promise<Answer>): Promise<void> {
    const answer = await work().catch((error: unknown) => ({ reasons: [reasonOf(error)] }));
    await this.send({ type: 'outcome', request, ...answer });
  }

  private async act({ key, action }: Message<'act'>): Promise<Answer> {
    const entry = this.services.boards.byKey(key);
    if (!entry) throw new Fault('unknown-task', 'That task is no longer on the board.', 'Choose another.');
    const isDrop = this.dragged === key && action.do === 'move' && isBefore(entry.task.state, action.to);
    this.dragged = undefined;
    // What the columns showed during the drag may refuse a drop. Only the action itself can allow one.
    const shown = isDrop ? await entry.repo.gate(entry, action.to) : undefined;
    const reasons =
      shown?.ok === false ? explained(entry, shown.reasons) : await this.services.act(entry, action);
    if (this.ended && reasons.length > 0) void this.tellLate(entry, refusalHeading(action), reasons);
    return { reasons };
  }

  /** A landing can fail minutes after the user has left the board. */
  private async tellLate(entry: Entry, heading: string, reasons: Reason[]): Promise<void> {
    this.panel.post({ type: 'refused', key: entry.key, heading, reasons });
    const message = plain(`${entry.task.id}: ${heading}. ${reasons[0]?.message ?? ''}`);
    if (await vscode.window.showWarningMessage(message, 'Show')) this.panel.reveal(entry, 'card');
  }

  private async create(message: Message<'create'>): Promise<Answer> {
    const repo = this.repository(message.repo);
    const outcome = await this.services.jobs.run(repo, {}, 'newTask', message.draft);
    if (!outcome.ok) return outcome;
    await repo.reconcile();
    const created = cardKey(repo.id, outcome.task.id);
    this.cards.hurry(created);
    return { reasons: [], created };
  }

  private async queue({ repo, run }: Message<'queue'>): Promise<Answer> {
    const { queues } = this.services;
    if (run) return { reasons: await queues.start(this.repository(repo)) };
    queues.stop(this.repository(repo));
    return { reasons: [] };
  }

  private repository(id: string): Repository {
    const repo = this.services.boards.repository(id);
    if (!repo)
      throw new Fault('no-board', 'That repository is no longer in the workspace.', 'Choose another.');
    return repo;
  }
}
