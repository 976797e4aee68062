import { setTimeout as sleep } from 'node:timers/promises';
import { stripVTControlCharacters } from 'node:util';
import * as vscode from 'vscode';
import { reasonOf, type Refusal, refuse } from '../core/outcome';
import { printable } from '../core/words';
import type { Entry, Repository } from './model/repository';
import type { ActionName, ArgumentsOf, ResultOf } from './runner/actions';
import type { JobEvent, JobListener } from './runner/messages';
import { RunnerProcess } from './runner-process';
import type { Terminals } from './terminals';
import { UNTRUSTED } from './untrusted';

export type Call<Name extends ActionName> = [name: Name, ...args: ArgumentsOf<Name>];
export type Result<Name extends ActionName> = Promise<ResultOf<Name> | Refusal>;

export interface Job extends Partial<Pick<JobListener, 'progress' | 'report'>> {
  signal?: AbortSignal;
}

/** An action reads the whole board, and only the end of its process gives that memory back. */
const IDLE_MS = 10_000;
const ENDING_MS = 2000;

/** Work on one task that shows on its card. */
interface TaskJob {
  cancel(): void;
  ended: Promise<void>;
}

/** Runs actions as the person at the editor, and shows how they get on. */
export class Jobs implements vscode.Disposable {
  private readonly runner: RunnerProcess;
  private readonly running = new Map<number, { repo: Repository; job: Job; ended: Promise<unknown> }>();
  private readonly onTasks = new Map<string, TaskJob>();
  private readonly output = vscode.window.createOutputChannel('Workgate Checks');
  private count = 0;
  private idle?: NodeJS.Timeout;

  constructor(
    private readonly terminals: Terminals,
    log: vscode.LogOutputChannel,
  ) {
    this.runner = new RunnerProcess({ job: this.receive.bind(this) }, (message) => log.warn(message));
  }

  /** Never rejects: a fault comes back as a refusal. */
  async run<Name extends ActionName>(
    repo: Repository,
    job: Job,
    ...[name, ...args]: Call<Name>
  ): Result<Name> {
    if (!vscode.workspace.isTrusted) return { ok: false, reasons: [UNTRUSTED] };
    const id = ++this.count;
    clearTimeout(this.idle);
    const ended = this.runner.call('run', id, repo.root, name, args).then(
      (result) => result as ResultOf<Name>,
      (error: unknown): Refusal => ({ ok: false, reasons: [reasonOf(error)] }),
    );
    const cancel = (): void => this.interrupt(id);
    job.signal?.addEventListener('abort', cancel);
    this.running.set(id, { repo, job, ended });
    const result = await ended;
    this.running.delete(id);
    this.endWhenIdle();
    job.signal?.removeEventListener('abort', cancel);
    return result;
  }

  /** Shows its progress on the task's card, where it can be cancelled. A task has one such job at a time. */
  async runOn<Name extends ActionName>(entry: Entry, doing: string, ...call: Call<Name>): Result<Name> {
    const { repo, key, task } = entry;
    // A card moves a moment before the action that moved it ends.
    const earlier = this.onTasks.get(key);
    if (earlier) await Promise.race([earlier.ended, sleep(ENDING_MS)]);
    if (this.onTasks.has(key)) {
      return refuse(
        'busy',
        `Workgate is still working on ${task.id}.`,
        'Wait for it, or cancel it on the card.',
      );
    }
    const controller = new AbortController();
    const { signal } = controller;
    const progress = (label: string): void => {
      repo.setProgress(task.id, {
        label: signal.aborted ? 'Cancelling' : label,
        cancellable: !signal.aborted,
      });
    };
    signal.addEventListener('abort', () => progress(doing));
    let end = (): void => undefined;
    const ended = new Promise<void>((resolve) => (end = resolve));
    this.onTasks.set(key, { cancel: () => controller.abort(), ended });
    progress(doing);
    try {
      const result = await this.run(repo, { progress, signal }, ...call);
      await repo.ask('reconcileTask', task.path, task.id);
      return signal.aborted && !result.ok ? { ok: false, reasons: [] } : result;
    } finally {
      this.onTasks.delete(key);
      repo.setProgress(task.id, undefined);
      end();
    }
  }

  /** Has the runner ready for an action that is likely to come. */
  prepare(): void {
    if (!vscode.workspace.isTrusted) return;
    this.runner.start();
    this.endWhenIdle();
  }

  cancel({ key }: Entry): void {
    this.onTasks.get(key)?.cancel();
  }

  /** Lets each action end the checks and reviewers that it started, which would otherwise outlive the window. */
  async stop(): Promise<void> {
    for (const id of this.running.keys()) this.interrupt(id);
    await Promise.all(Array.from(this.running.values(), ({ ended }) => ended));
  }

  dispose(): void {
    clearTimeout(this.idle);
    this.runner.end();
    this.output.dispose();
  }

  private interrupt(id: number): void {
    // If the runner has stopped, the action's own result says so.
    this.runner.call('cancel', id).catch(() => undefined);
  }

  private endWhenIdle(): void {
    clearTimeout(this.idle);
    if (this.running.size === 0) this.idle = setTimeout(() => this.runner.end(), IDLE_MS);
  }

  private receive(id: number, event: JobEvent): void {
    const running = this.running.get(id);
    if (!running) return;
    switch (event[0]) {
      case 'progress':
        running.job.progress?.(event[1]);
        break;
      case 'report':
        running.job.report?.(event[1]);
        break;
      case 'output':
        this.output.append(printable(stripVTControlCharacters(event[1])));
        break;
      case 'launch':
        this.terminals.launch(running.repo, event[1]);
        break;
    }
  }
}
