import type { Config } from '../config/schema';
import type { Reason } from '../gate/reason';
import { command, type Subject } from '../gate/subject';
import { allOf, lastOf, verdictsOf } from '../ledger/history';
import type { Task } from '../task/task';
import { plural } from '../words';
import type { LiveAgent } from './live';
import { isAtWork, queueStep, whyStopped } from './next-step';

export type JobKind = 'start' | 'implement' | 'review' | 'land';

export interface Job {
  task: string;
  kind: JobKind;
  /** Stands for all that the job depends on. A job is tried once for each key, which is why the queue ends. */
  key: string;
}

/** What one run of the queue remembers of a task. */
export interface Attempts {
  keys: Set<string>;
  launches: number;
  /** Why its last job came to nothing. */
  setback?: Reason;
}

/** A task in active or review. */
export interface UnderWay {
  subject: Subject;
  agent: LiveAgent | undefined;
  /** Why no agent can review it. */
  noReviewer: Reason | undefined;
}

/** A task in ready. */
export interface InLine {
  task: Task;
  /** Why it cannot start, whatever room there is. */
  held: Reason | undefined;
}

export interface QueueState {
  config: Config;
  underWay: UnderWay[];
  /** In the order to start them. */
  inLine: InLine[];
  running: ReadonlyMap<string, JobKind>;
  attempts: ReadonlyMap<string, Attempts>;
  limit: number;
  /** When this run began. An agent that failed before then gets another try. */
  began: number;
}

export interface QueueReport {
  working: string[];
  reviewing: string[];
  landing: string[];
  waiting: { task: string; reason: Reason }[];
}

type Want = Job | Reason | 'at-work';

function wantOf({ subject, agent, noReviewer }: UnderWay, { attempts, began, config }: QueueState): Want {
  const { task, ledger, work } = subject;
  if (agent && isAtWork(agent, ledger)) return 'at-work';
  const step = task.state === 'review' ? queueStep(subject) : undefined;
  if (step?.do === 'wait') return step.why;

  const tried = attempts.get(task.id);
  const verdicts = verdictsOf(ledger);
  const job = (kind: JobKind, ...facts: unknown[]): Job | undefined => {
    const key = JSON.stringify([
      kind,
      task.specDigest,
      verdicts.length,
      work.kind === 'known' && work.code,
      ...facts,
    ]);
    return tried?.keys.has(key) ? undefined : { task: task.id, kind, key };
  };
  if (step?.do === 'review')
    return noReviewer ?? job('review', allOf(ledger, 'answered').length) ?? tried?.setback ?? step.why;
  if (step?.do === 'land') return job('land') ?? tried?.setback ?? notLanded(task);

  const isOurs = agent !== undefined || (step !== undefined && lastOf(ledger, 'started')?.seat !== undefined);
  if (!isOurs) return tried?.setback ?? step?.why ?? byHand(task);
  // An agent that has asked for a person is not answered by another review.
  const news = verdicts.findLast(({ actor }) => agent?.status !== 'asks-person' || actor.kind === 'person');
  const hasNews = agent !== undefined && Date.parse(news?.at ?? '') > agent.since;
  const gaveUp =
    agent && (agent.status === 'asks-person' || (agent.status !== 'finished' && agent.startedAt >= began));
  // An agent that is idle in a terminal with its task in active may be talking with the user.
  if (agent && ((gaveUp && !hasNews) || (!step && (agent.running || agent.startedAt >= began))))
    return whyStopped(task, agent);
  // Minor findings and conflicts are no strikes, so they could go round for ever.
  if ((tried?.launches ?? 0) > 2 * config.maxRounds) return goingRound(task, tried?.launches ?? 0);
  return job('implement', step?.why.code) ?? tried?.setback ?? step?.why ?? byHand(task);
}

function byHand(task: Task): Reason {
  const fix = `Run ${command('submit', task)} when it is done, or give it an agent with ${command('start', task)}.`;
  return { code: 'by-hand', message: 'It is active, with no agent that Workgate launched.', fix };
}

function notLanded(task: Task): Reason {
  return { code: 'not-landed', message: 'It did not stay landed.', fix: `See ${command('gate', task)}.` };
}

function goingRound(task: Task, launches: number): Reason {
  const message = `Its implementer was launched ${plural(launches, 'time')} in this run, and it still does not pass.`;
  return { code: 'going-round', message, fix: `See ${command('gate', task)}.` };
}

function queued(message: string): Reason {
  return { code: 'queued', message, fix: 'Its turn comes by itself.' };
}

/** The jobs to begin now, and where every other task stands. Work that is under way comes before new work. */
export function schedule(state: QueueState): { jobs: Job[]; report: QueueReport } {
  const { underWay, inLine, running, attempts, limit } = state;
  const report: QueueReport = { working: [], reviewing: [], landing: [], waiting: [] };
  const lanes = {
    start: report.working,
    implement: report.working,
    review: report.reviewing,
    land: report.landing,
  };
  for (const [task, kind] of running) lanes[kind].push(task);

  const column = underWay.map(({ subject: { task } }) => `${task.id} ${task.state}`).join();
  const wants = new Map<string, Want>(underWay.map((each) => [each.subject.task.id, wantOf(each, state)]));
  for (const { task, held } of inLine) {
    const [key, tried] = [`start ${task.specDigest} ${column}`, attempts.get(task.id)];
    wants.set(
      task.id,
      held ??
        (tried?.keys.has(key) ? (tried.setback ?? byHand(task)) : { task: task.id, kind: 'start', key }),
    );
  }
  for (const task of running.keys()) wants.delete(task);
  for (const [task, want] of wants) if (want === 'at-work') report.working.push(task);

  const jobs: Job[] = [];
  // One start at a time, so that each is judged beside the one before it.
  let isStarting = [...running.values()].includes('start');
  for (const [task, want] of wants) {
    if (want === 'at-work') continue;
    const wait = (reason: Reason): unknown => report.waiting.push({ task, reason });
    if (!('kind' in want)) wait(want);
    else if (want.kind !== 'land' && lanes[want.kind].length >= limit)
      wait(
        queued(
          `The limit of ${plural(limit, want.kind === 'review' ? 'review' : 'agent')} at once is reached.`,
        ),
      );
    else if (want.kind === 'start' && isStarting) wait(queued('Another task is starting.'));
    else {
      isStarting ||= want.kind === 'start';
      lanes[want.kind].push(task);
      jobs.push(want);
    }
  }
  return { jobs, report };
}
