// The agent hook loads this on every tool call, so it imports next to nothing.
import { appendFileSync, mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { uptime } from 'node:os';
import { join } from 'node:path';
import { countSendBacks, foldAgent } from '../../core/agent/live';
import type { AgentEvent, LiveAgent, TimedEvent } from '../../core/agent/live';
import { isAlive } from '../alive';

const SUFFIX = '.jsonl';

/** Holds one file of events for each task, and nothing else: watch it to follow the agents. */
export function liveDir(stateDir: string): string {
  return join(stateDir, 'agents');
}

function liveFile(stateDir: string, task: string): string {
  return join(liveDir(stateDir), encodeURIComponent(task) + SUFFIX);
}

/** Appends, so that the wrapper and parallel hooks need no lock. A launch starts the file afresh. */
export function reportAgent(stateDir: string, task: string, event: AgentEvent): void {
  mkdirSync(liveDir(stateDir), { recursive: true });
  const write = event.type === 'launched' ? writeFileSync : appendFileSync;
  write(liveFile(stateDir, task), `${JSON.stringify({ ...event, at: Date.now() })}\n`);
}

/** Live state may be deleted or cut short at any time, and then says less. */
function orNothing<T>(read: () => T[]): T[] {
  try {
    return read();
  } catch {
    return [];
  }
}

function readEvents(stateDir: string, task: string): TimedEvent[] {
  const lines = orNothing(() => readFileSync(liveFile(stateDir, task), 'utf8').trimEnd().split('\n'));
  return lines.flatMap((line) => orNothing(() => [JSON.parse(line) as TimedEvent]));
}

/** Undefined when Workgate has launched no agent on the task. */
export function readAgent(stateDir: string, task: string): LiveAgent | undefined {
  const events = readEvents(stateDir, task);
  const now = Date.now();
  // After a restart, a recorded process id is some other program's.
  const sinceBoot = (events.at(-1)?.at ?? 0) > now - uptime() * 1000;
  return foldAgent(task, events, now, (pid) => sinceBoot && isAlive(pid));
}

export function readAgents(stateDir: string): LiveAgent[] {
  return orNothing(() => readdirSync(liveDir(stateDir)))
    .filter((name) => name.endsWith(SUFFIX))
    .flatMap((name) => readAgent(stateDir, decodeURIComponent(name.slice(0, -SUFFIX.length))) ?? []);
}

export function readSendBacks(stateDir: string, task: string): number {
  return countSendBacks(readEvents(stateDir, task));
}

export function forgetAgent(stateDir: string, task: string): void {
  rmSync(liveFile(stateDir, task), { force: true });
}
