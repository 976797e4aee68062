import { randomUUID } from 'node:crypto';
import { join } from 'node:path';
import type { LaunchMode } from '../../core/agent/live';
import type { Seat } from '../../core/ledger/record';
import { idSegment } from '../../core/paths';
import { readText, remove, writeAtomically } from '../files';
import type { LaunchPlan } from './launch-plan';
import { self } from './self';

/** All that the wrapper needs to run one agent. */
export interface Ticket {
  /** Absent for the planner. */
  task?: string;
  cwd: string;
  seat: Seat;
  mode: LaunchMode;
  prompt: string;
  /** Whether the agent has worked on the task before, in `sessionId` if that is known. */
  resume: boolean;
  sessionId?: string;
  log?: string;
}

/** Holds the prompt that the agent was last given, and its `workgate` command. */
export function launchFolder(stateDir: string, task: string | undefined): string {
  return join(stateDir, 'launch', task === undefined ? `_planner-${process.pid}` : idSegment(task));
}

export function issueTicket(stateDir: string, name: string, ticket: Ticket): LaunchPlan {
  const file = join(stateDir, 'launch', `${randomUUID()}.json`);
  writeAtomically(file, JSON.stringify(ticket));
  const { node, cli, env } = self();
  return { task: ticket.task, name, command: node, args: [cli, 'wrap', file], cwd: ticket.cwd, env };
}

/** A ticket is good once: an editor that restores a terminal runs its command again. */
export function redeemTicket(file: string): Ticket | undefined {
  const text = /[/\\]launch[/\\][\da-f-]{36}\.json$/.test(file) ? readText(file) : undefined;
  if (text === undefined) return undefined;
  remove(file);
  return JSON.parse(text) as Ticket;
}
