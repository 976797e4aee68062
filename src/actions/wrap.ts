import { randomUUID } from 'node:crypto';
import { isBusy } from '../core/agent/live';
import { reasonOf } from '../core/outcome';
import { readAgent, reportAgent } from '../host/agents/live';
import { prompt } from '../host/agents/prompts';
import { runSession, type Ended } from '../host/agents/session';
import { launchFolder, type Ticket } from '../host/agents/ticket';
import { findTool, type Tool } from '../host/agents/tools';
import { remove } from '../host/files';
import type { Context } from './context';
import { stopGate } from './stop-gate';

/** A CLI that no longer has a session says so at once. */
const LOST_SESSION_MS = 15_000;

/**
 * The process round a launched agent. It reports how the agent really ended, which a terminal's exit code does
 * not, and applies the stop gate where no hook does.
 */
export async function wrapAgent(ctx: Context, ticket: Ticket): Promise<Ended> {
  const { stateDir } = ctx.ws;
  const { task } = ticket;
  if (task !== undefined) reportAgent(stateDir, task, { type: 'spawned', pid: process.pid });
  const ended = await supervise(ctx, ticket).catch((error: unknown): Ended => ({
    status: 'failed',
    detail: reasonOf(error).message,
  }));
  if (task === undefined) remove(launchFolder(stateDir, task));
  else reportAgent(stateDir, task, { type: 'exited', ...ended });
  return ended;
}

async function supervise(ctx: Context, first: Ticket): Promise<Ended> {
  const { ws, signal } = ctx;
  const { task } = first;
  const found = findTool(ws.config, first.seat.tool);
  if (!found.ok) return { status: 'failed', detail: found.reasons[0]?.message };
  const { tool } = found;
  if (task === undefined) return runSession(ws, tool, first, signal);

  for (let ticket = first; ;) {
    const ended = await runOrRestart(ctx, tool, ticket, task);
    const agent = readAgent(ws.stateDir, task);
    // Whoever quits an interactive CLI means to.
    const wasQuit = ticket.mode === 'terminal' && tool.adapter !== undefined;
    if (ended.status !== 'finished' || wasQuit || !agent || agent.guarded || !isBusy(agent)) return ended;

    const decision = await stopGate(ctx, task);
    if (decision.kind !== 'send-back' || signal?.aborted) return ended;
    const { sessionId } = ended;
    const text = prompt('sent-back', { prompt: first.prompt, message: decision.message });
    ticket = { ...ticket, prompt: text, resume: sessionId !== undefined, sessionId };
  }
}

/** The prompt stands alone, so a session that cannot be resumed is begun afresh. */
async function runOrRestart(
  { ws, signal }: Context,
  tool: Tool,
  ticket: Ticket,
  task: string,
): Promise<Ended> {
  const began = Date.now();
  const ended = await runSession(ws, tool, ticket, signal);
  const neverBegan = Date.now() - began < LOST_SESSION_MS && !readAgent(ws.stateDir, task)?.guarded;
  if (!ticket.resume || !tool.adapter || ended.status !== 'failed' || !neverBegan || signal?.aborted)
    return ended;
  const sessionId = tool.adapter.takesSessionId ? randomUUID() : undefined;
  return runSession(ws, tool, { ...ticket, resume: false, sessionId }, signal);
}
