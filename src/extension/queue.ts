import * as vscode from 'vscode';
import type { QueueReport } from './worker/messages';
import type { Reason } from '../core/gate/reason';
import type { Jobs } from './jobs';
import type { Repository } from './model/repository';
import { sentences } from './text';

/** The running queue of each repository. Stopping one leaves its agents at work. */
export class Queues {
  private readonly running = new Map<string, AbortController>();

  constructor(private readonly jobs: Jobs) {}

  /** Resolves once the queue has taken its first look at the board, with the reasons if it could not. */
  start(repo: Repository): Promise<Reason[]> {
    if (this.running.has(repo.id)) return Promise.resolve([]);
    const controller = new AbortController();
    this.running.set(repo.id, controller);
    return new Promise((resolve) => {
      const report = (state: QueueReport): void => {
        repo.setQueue(state);
        resolve([]);
      };
      void this.jobs.run(repo, { signal: controller.signal, report }, 'promote').then((outcome) => {
        const hadStarted = repo.queueRunning;
        this.running.delete(repo.id);
        repo.setQueue(undefined);
        const reasons = outcome.ok || controller.signal.aborted ? [] : outcome.reasons;
        if (hadStarted && reasons.length > 0) {
          void vscode.window.showWarningMessage(`The queue stopped. ${sentences(reasons)}`);
        }
        resolve(reasons);
      });
    });
  }

  stop(repo: Repository): void {
    this.running.get(repo.id)?.abort();
  }
}
