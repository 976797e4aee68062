import { join } from 'node:path';
import { failureOf, type Failure } from '../../core/agent/failure';
import { writeAtomically } from '../files';
import { runProcess } from '../process';
import type { Workspace } from '../workspace';
import { runAttached } from './attached';
import { withInvocation, type Prepared } from './invoke';
import { reportAgent } from './live';
import { logWriter } from './log';
import { pathWithWorkgate, self } from './self';
import { launchFolder, type Ticket } from './ticket';
import { workInvocation, type Tool } from './tools';

export interface Ended {
  status: 'finished' | Failure['status'];
  detail?: string;
  sessionId?: string;
}

const STOPPED: Ended = { status: 'failed', detail: 'It was stopped.' };

/** Runs an implementer or a planner once, to the end of its process. */
export async function runSession(
  ws: Workspace,
  tool: Tool,
  ticket: Ticket,
  signal?: AbortSignal,
): Promise<Ended> {
  const { task, cwd, seat, mode, prompt, resume, sessionId } = ticket;
  const folder = launchFolder(ws.stateDir, task);
  const promptFile = join(folder, 'prompt', 'prompt.md');
  writeAtomically(promptFile, prompt);

  const { node, cli, env: runtime } = self();
  const seatEnv = {
    WORKGATE_SEAT: task === undefined ? 'planner' : 'implementer',
    ...(task !== undefined && { WORKGATE_TASK: task }),
  };
  const env = {
    ...seatEnv,
    WORKGATE_NODE: node,
    WORKGATE_CLI: cli,
    PATH: pathWithWorkgate(join(folder, 'bin')),
  };
  const mcp = { command: node, args: [cli, 'mcp'], env: { ...seatEnv, ...runtime } };
  const session = {
    cwd,
    board: ws.root,
    prompt,
    promptFile,
    task,
    model: seat.model,
    mode,
    resume,
    sessionId,
    mcp,
  };

  const ended = await withInvocation(
    { cwd, board: ws.root, env },
    (scratch) => workInvocation(tool, { ...session, scratch }),
    (prepared) => (mode === 'terminal' ? inTerminal : headless)(ws, tool, ticket, prepared, signal),
  );
  return { ...(signal?.aborted ? STOPPED : ended), sessionId: ended.sessionId ?? sessionId };
}

async function inTerminal(
  ws: Workspace,
  tool: Tool,
  { task, cwd }: Ticket,
  { argv, env }: Prepared,
  signal?: AbortSignal,
): Promise<Ended> {
  const onSpawn = (child: number | undefined): void => {
    if (task !== undefined) reportAgent(ws.stateDir, task, { type: 'spawned', pid: process.pid, child });
  };
  const { exitCode, said } = await runAttached(argv, { cwd, env, signal, onSpawn, plain: !tool.adapter });
  return exitCode === 0 ? { status: 'finished' } : failureOf(exitCode, said);
}

async function headless(
  ws: Workspace,
  tool: Tool,
  ticket: Ticket,
  { argv, env, stdin }: Prepared,
  signal?: AbortSignal,
): Promise<Ended> {
  const seconds = ws.config.agentTimeoutSeconds;
  const { ending, exitCode, stdout, stderr, output } = await runProcess(argv, {
    cwd: ticket.cwd,
    env,
    input: stdin ?? ticket.prompt,
    timeoutMs: seconds * 1000,
    signal,
    onOutput: ticket.log === undefined ? undefined : logWriter(ticket.log),
  });
  const { error, sessionId } = tool.adapter?.read(stdout.text, stderr.text) ?? {};
  if (ending === 'timed-out')
    return { status: 'failed', detail: `It timed out after ${seconds} s.`, sessionId };
  return {
    ...(exitCode === 0 && error === undefined
      ? { status: 'finished' }
      : failureOf(exitCode, error ?? output.text)),
    sessionId,
  };
}
