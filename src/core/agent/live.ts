import type { Seat } from '../ledger/record';

/** How often the stop gate sends an agent back before the card asks for a person. */
export const MAX_SEND_BACKS = 3;

/** How long a launch may go without its wrapper reporting in. */
const STARTUP_GRACE_MS = 30_000;

export type LaunchMode = 'terminal' | 'headless';
type Ending = 'finished' | 'failed' | 'usage-limit';
export type AgentStatus = 'working' | 'needs-input' | 'asks-person' | Ending;

/** What a launch, the wrapper, a hook or the stop gate reports. */
export type AgentEvent =
  | { type: 'launched'; seat: Seat; mode: LaunchMode; sessionId?: string; log?: string }
  /** `pid` is the wrapper's, and `child` the agent's own. */
  | { type: 'spawned'; pid: number; child?: number }
  | { type: 'hook'; status: 'working' | 'needs-input' | Ending; detail?: string; sessionId?: string }
  | { type: 'sent-back' }
  | { type: 'asks-person'; detail: string }
  | { type: 'exited'; status: Ending; detail?: string; sessionId?: string };

/** `at` is in milliseconds since the epoch, as are all times here. */
export type TimedEvent = AgentEvent & { at: number };

/** The implementer that Workgate last launched on a task. For display and scheduling: no gate rests on it. */
export interface LiveAgent {
  task: string;
  seat: Seat;
  mode: LaunchMode;
  status: AgentStatus;
  /** One line on what it asks for, or why it failed. */
  detail?: string;
  /** Its process is alive. An interactive agent that has `finished` its turn still runs. */
  running: boolean;
  /** False until a hook has reported in: agent CLIs can skip hooks silently. */
  guarded: boolean;
  pid?: number;
  child?: number;
  sessionId?: string;
  /** File with the output of a headless agent. */
  log?: string;
  sentBack: number;
  startedAt: number;
  /** When `status` last changed. */
  since: number;
  lastSeen: number;
}

/** Send-backs since a person last stepped in. Also counts for an agent that the user started by hand. */
export function countSendBacks(events: readonly AgentEvent[]): number {
  let count = 0;
  let asked = false;
  for (const event of events) {
    if (event.type === 'sent-back') count += 1;
    else if (event.type === 'asks-person') asked = true;
    else if (event.type === 'hook' && event.status === (asked ? 'working' : 'finished')) {
      count = 0;
      asked = false;
    }
  }
  return count;
}

/** In the middle of a turn, as opposed to gone, or idle at its prompt. */
export function isBusy({ running, status }: LiveAgent): boolean {
  return running && (status === 'working' || status === 'needs-input');
}

function statusAfter(agent: LiveAgent, event: AgentEvent): Pick<LiveAgent, 'status' | 'detail'> {
  switch (event.type) {
    case 'sent-back':
      return { status: 'working', detail: undefined };
    case 'asks-person':
      return { status: 'asks-person', detail: event.detail };
    case 'hook':
      return event.status === 'finished' && agent.status === 'asks-person'
        ? agent
        : { detail: undefined, ...event };
    case 'exited':
      // How a turn ended says more than how the process went afterwards.
      return isBusy(agent) || event.status === 'usage-limit' ? { detail: undefined, ...event } : agent;
    default:
      return agent;
  }
}

function apply(agent: LiveAgent, event: TimedEvent): LiveAgent {
  if (!agent.running) return agent;
  const { status, detail } = statusAfter(agent, event);
  return {
    ...agent,
    ...(event.type === 'spawned' && { pid: event.pid, child: event.child }),
    status,
    detail,
    running: event.type !== 'exited',
    guarded: agent.guarded || event.type === 'hook',
    sessionId: ('sessionId' in event ? event.sessionId : undefined) ?? agent.sessionId,
    since: status === agent.status ? agent.since : event.at,
    lastSeen: event.at,
  };
}

/** Undefined when Workgate launched nothing. A process that vanished without a word has failed. */
export function foldAgent(
  task: string,
  events: readonly TimedEvent[],
  now: number,
  isAlive: (pid: number) => boolean,
): LiveAgent | undefined {
  const [first, ...rest] = events;
  if (first?.type !== 'launched') return undefined;
  const { seat, mode, sessionId, log, at } = first;
  const agent = rest.reduce(apply, {
    task,
    seat,
    mode,
    sessionId,
    log,
    status: 'working',
    running: true,
    guarded: false,
    sentBack: countSendBacks(events),
    startedAt: at,
    since: at,
    lastSeen: at,
  });
  const present = agent.pid === undefined ? now - at < STARTUP_GRACE_MS : isAlive(agent.pid);
  if (!agent.running || present) return agent;
  const detail = agent.pid === undefined ? 'It never started.' : 'Its process was killed.';
  const ended = apply(agent, { type: 'exited', status: 'failed', detail, at: agent.lastSeen });
  return { ...ended, running: agent.child !== undefined && isAlive(agent.child) };
}
