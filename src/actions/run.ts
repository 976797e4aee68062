import { statSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { isBusy, type LaunchMode, type LiveAgent } from '../core/agent/live';
import { isAtWork } from '../core/agent/next-step';
import { schedule, type Attempts, type Job, type QueueReport } from '../core/agent/schedule';
import type { Reason } from '../core/gate/reason';
import { command } from '../core/gate/subject';
import { reasonOf, refuse, type Outcome } from '../core/outcome';
import { CONFIG_PATH, LEDGER_DIR, WORK_DIR } from '../core/paths';
import { STATES } from '../core/task/task';
import type { Launcher } from '../host/agents/launch-plan';
import { readAgents } from '../host/agents/live';
import { openDesk, operationIn, WAITING } from '../host/commit/readiness';
import { tryLock } from '../host/lock';
import { branchIn } from '../host/place';
import type { Workspace } from '../host/workspace';
import { asWorkgate, type Context } from './context';
import { Inspector } from './inspector';
import { landTask } from './land';
import { launchAgent } from './launch';
import { reviewTask } from './review';
import { endAgent } from './stop-agent';
import { survey } from './survey';

export type { QueueReport };

export interface RunOptions {
  launcher: Launcher;
  mode: LaunchMode;
  /** How many agents work at once, and how many reviews run. Defaults to the config's `maxAgents`. */
  limit?: number;
  /** Called whenever the report changes. */
  onReport?: (report: QueueReport) => void;
  /** Called with one line for each thing that the queue has done. */
  onEvent?: (task: string, what: string) => void;
}

export interface Ran extends QueueReport {
  landed: string[];
  /** It was stopped, rather than out of work. */
  stopped: boolean;
}

const POLL_MS = 150;

/** Cheap to take, and different whenever the schedule may be. */
function fingerprint(ws: Workspace, agents: readonly LiveAgent[]): string {
  const paths = [LEDGER_DIR, CONFIG_PATH, ...STATES.map((state) => `${WORK_DIR}/${state}`)];
  return JSON.stringify([
    paths.map((path) => statSync(join(ws.root, path), { throwIfNoEntry: false })?.mtimeMs),
    agents.map((agent) => [agent.task, agent.running, isBusy(agent), agent.startedAt]),
  ]);
}

/** One run of the queue: the jobs in flight, and what has been tried. */
class Run {
  private readonly began = Date.now();
  private readonly running = new Map<string, { job: Job; done: Promise<void> }>();
  private readonly attempts = new Map<string, Attempts>();
  private readonly inspector: Inspector;
  private readonly landed: string[] = [];
  private report: QueueReport = { working: [], reviewing: [], landing: [], waiting: [] };
  /** The fingerprint that the last schedule was made for. */
  private seen: string | undefined;

  constructor(
    private readonly ctx: Context,
    private readonly options: RunOptions,
    private readonly branch: string,
  ) {
    this.inspector = new Inspector(ctx);
  }

  async toTheEnd(): Promise<Ran> {
    const { signal } = this.ctx;
    try {
      while (!signal?.aborted && (await this.turn())) await sleep(POLL_MS);
    } finally {
      await Promise.all([...this.running.values()].map(({ done }) => done));
    }
    return {
      ...this.report,
      reviewing: [],
      landing: [],
      landed: this.landed,
      stopped: signal?.aborted === true,
    };
  }

  /** False once nothing is at work and nothing can begin. */
  private async turn(): Promise<boolean> {
    const { ws, progress } = this.ctx;
    if (operationIn(ws.repository) !== undefined || branchIn(ws.repository) !== this.branch) {
      if (this.seen !== 'away') progress?.(`Paused until the board's checkout is back on ${this.branch}`);
      this.seen = 'away';
      return true;
    }
    // Agents before the board: what an idle agent wrote is then sure to be seen.
    const agents = readAgents(ws.stateDir);
    const now = fingerprint(ws, agents);
    if (now === this.seen) return true;
    this.seen = now;
    try {
      return await this.plan(agents);
    } catch (error) {
      // A config that is being edited must not end the work in flight.
      if (this.running.size === 0 && !agents.some(isBusy)) throw error;
      progress?.(`Paused: ${reasonOf(error).message}`);
      return true;
    }
  }

  private async plan(agents: LiveAgent[]): Promise<boolean> {
    const running = new Map([...this.running].map(([task, { job }]) => [task, job.kind]));
    const { blocked, ...facts } = await survey(this.ctx, agents, this.began);
    const toInspect = facts.underWay.filter(
      ({ subject: { task, ledger }, agent }) =>
        task.state === 'review' && !running.has(task.id) && !(agent && isAtWork(agent, ledger)),
    );
    await this.inspector.inspect(toInspect);
    if (this.inspector.isBehind) this.seen = undefined;
    const { config } = this.ctx.ws;
    const limit = this.options.limit ?? config.maxAgents;
    const { jobs, report } = schedule({
      ...facts,
      config,
      running,
      attempts: this.attempts,
      limit,
      began: this.began,
    });
    if (this.ctx.signal?.aborted) return false;
    jobs.forEach((job) => this.begin(job));

    report.waiting.push(...blocked);
    if (JSON.stringify(report) !== JSON.stringify(this.report)) this.options.onReport?.(report);
    this.report = report;
    return (
      this.inspector.isBehind || report.working.length + report.reviewing.length + report.landing.length > 0
    );
  }

  private begin(job: Job): void {
    const attempts = this.attempts.get(job.task) ?? { keys: new Set(), launches: 0 };
    this.attempts.set(job.task, attempts);
    attempts.keys.add(job.key);
    if (job.kind === 'start' || job.kind === 'implement') attempts.launches++;
    const done = this.perform(job)
      .catch(reasonOf)
      .then((setback) => {
        attempts.setback = setback;
        if (setback && WAITING.includes(setback.code)) attempts.keys.delete(job.key);
        this.running.delete(job.task);
        this.seen = undefined;
      });
    this.running.set(job.task, { job, done });
  }

  /** Gives the reason if the job came to nothing. */
  private async perform({ task, kind }: Job): Promise<Reason | undefined> {
    const { launcher, mode, onEvent } = this.options;
    const ctx = {
      ...this.ctx,
      progress: (step: string) => this.ctx.progress?.(`${task}: ${step}`),
      output: undefined,
    };
    if (kind === 'review') {
      const setback = await this.review(ctx, task);
      return setback?.code === 'inconclusive' ? this.review(ctx, task) : setback;
    }
    if (kind === 'land') {
      // An idle agent would keep its worktree from being removed.
      await endAgent(ctx.ws.stateDir, task);
      const landed = await landTask(ctx, task);
      if (!landed.ok) return landed.reasons[0];
      this.landed.push(task);
      onEvent?.(task, 'landed');
      return undefined;
    }
    const launched = await launchAgent(ctx, task, { launcher, mode, resume: true });
    if (!launched.ok) return launched.reasons[0];
    const log = launched.log === undefined ? '' : ` (log: ${launched.log})`;
    onEvent?.(task, `${kind === 'start' ? 'started with' : 'sent back to'} ${launched.seat.tool}${log}`);
    return undefined;
  }

  private async review(ctx: Context, task: string): Promise<Reason | undefined> {
    const reviewed = await reviewTask(ctx, task);
    if (!reviewed.ok) return reviewed.reasons[0];
    const { verdict, stale, note } = reviewed;
    this.options.onEvent?.(
      task,
      [`review: ${verdict}${stale ? ', stale on arrival' : ''}`, note].filter(Boolean).join('. '),
    );
    if (verdict !== 'inconclusive') return undefined;
    const fix = `Run ${command('review', { id: task })} again, or review it yourself.`;
    return {
      code: verdict,
      message: `The review was inconclusive. ${note}`,
      fix,
      remedies: [{ do: 'run-reviewer' }, { do: 'review-myself' }],
    };
  }
}

/**
 * Works the queue as Workgate itself, so it approves no spec, and lands only with `autoLand`. It ends when all
 * that is left waits for a person, or on `ctx.signal`, which cancels reviews and landings but ends no agent.
 */
export async function runQueue(ctx: Context, options: RunOptions): Promise<Outcome<Ran>> {
  const opened = await openDesk(ctx.ws);
  if (!opened.ok) return opened;
  const release = tryLock(ctx.ws.stateDir, 'run');
  if (!release)
    return refuse('queue-running', 'The queue is running already on this board.', 'Stop that run first.');
  try {
    return { ok: true, ...(await new Run(asWorkgate(ctx), options, opened.desk.branch).toTheEnd()) };
  } finally {
    release();
  }
}
