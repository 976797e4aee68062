import { setTimeout as sleep } from 'node:timers/promises';
import type { Outcome } from '../core/outcome';
import { readAgent, reportAgent } from '../host/agents/live';
import { isAlive } from '../host/alive';
import { loadBoard } from '../host/board-files';
import { killTree } from '../host/process';
import type { Context } from './context';

/** Longer than the wrapper gives its agent. */
const PATIENCE_MS = 5000;

async function end(pid: number): Promise<void> {
  if (!isAlive(pid)) return;
  // Windows has no signal that lets the wrapper end its agent first.
  if (process.platform !== 'win32') {
    process.kill(pid, 'SIGTERM');
    for (const deadline = Date.now() + PATIENCE_MS; isAlive(pid) && Date.now() < deadline;) await sleep(25);
  }
  if (isAlive(pid)) await killTree(pid);
}

/** Ends the agent of the task with exactly this id. False if none was running. */
export async function endAgent(stateDir: string, id: string): Promise<boolean> {
  const agent = readAgent(stateDir, id);
  if (!agent?.running) return false;
  for (const pid of [agent.pid, agent.child]) if (pid !== undefined) await end(pid);
  reportAgent(stateDir, id, { type: 'exited', status: 'failed', detail: 'It was stopped.' });
  return true;
}

/** Ends a task's agent. Its worktree and its session stay, so it can be resumed. */
export async function stopAgent(
  { ws }: Pick<Context, 'ws'>,
  ref: string,
): Promise<Outcome<{ id: string; stopped: boolean }>> {
  const { id } = loadBoard(ws).get(ref);
  return { ok: true, id, stopped: await endAgent(ws.stateDir, id) };
}
