import * as vscode from 'vscode';
import type { QueueReport } from '../actions/run';
import type { Reason } from '../core/gate/reason';
import { plural } from '../core/words';
import type { Jobs } from './jobs';
import type { Repository } from './model/repository';
import { plain, sentences } from './text';

const NOTHING_READY: Reason = {
  code: 'queue-empty',
  message: 'The queue has nothing to do.',
  fix: 'Move a task to ready first.',
};
const REASONS_SHOWN = 3;

const isAtWork = ({ working, reviewing, landing }: QueueReport): boolean =>
  working.length + reviewing.length + landing.length > 0;

function whyIdle({ waiting }: QueueReport): Reason[] {
  const reasons = waiting.slice(0, REASONS_SHOWN).map(({ task, reason: { code, message, fix } }) => ({
    code,
    message: `${task} waits: ${message}`,
    fix,
  }));
  return reasons.length > 0 ? reasons : [NOTHING_READY];
}

/** The cards say why they wait only while the queue runs, so its last word is kept here. */
async function tellWhatIsLeft(repo: Repository, { waiting }: QueueReport): Promise<void> {
  const message = `The queue has done what it can, and left ${plural(waiting.length, 'task')} waiting.`;
  if (waiting.length === 0 || !(await vscode.window.showInformationMessage(message, 'Show Why'))) return;
  const items = waiting.map(({ task, reason }) => ({
    label: plain(task),
    detail: sentences([reason]),
    task,
  }));
  const picked = await vscode.window.showQuickPick(items, { title: 'Why they wait', matchOnDetail: true });
  const entry = picked && repo.find(picked.task);
  if (entry) await vscode.commands.executeCommand('workgate.explainGate', { key: entry.key });
}

/** The running queue of each repository. Stopping one leaves its agents at work. */
export class Queues {
  private readonly running = new Map<string, AbortController>();

  constructor(
    private readonly jobs: Jobs,
    private readonly log: vscode.LogOutputChannel,
  ) {}

  /** Resolves once the queue is at work, or with the reasons why it found none. */
  start(repo: Repository): Promise<Reason[]> {
    if (this.running.has(repo.id)) return Promise.resolve([]);
    return new Promise((resolve) => void this.run(repo, resolve));
  }

  stop(repo: Repository): void {
    this.running.get(repo.id)?.abort();
  }

  private async run(repo: Repository, answer: (reasons: Reason[]) => void): Promise<void> {
    const controller = new AbortController();
    const { signal } = controller;
    let hasWorked = false as boolean;
    const report = (state: QueueReport): void => {
      repo.setQueue(state);
      hasWorked ||= isAtWork(state);
      if (hasWorked) answer([]);
    };
    const progress = (step: string): void => this.log.info(`Queue: ${step}`);

    this.running.set(repo.id, controller);
    repo.setQueue({ working: [], reviewing: [], landing: [], waiting: [] });
    const outcome = await this.jobs.run(repo, { signal, report, progress }, 'runQueue');
    this.running.delete(repo.id);
    repo.setQueue(undefined);

    if (signal.aborted) answer([]);
    else if (!hasWorked) answer(outcome.ok ? whyIdle(outcome) : outcome.reasons);
    else if (outcome.ok) await tellWhatIsLeft(repo, outcome);
    else await vscode.window.showWarningMessage(`The queue stopped. ${sentences(outcome.reasons)}`);
  }
}
