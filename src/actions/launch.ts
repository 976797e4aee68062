import { randomUUID } from 'node:crypto';
import { describeBounds, describeFindings, describeRejection } from '../core/agent/brief';
import type { LaunchMode } from '../core/agent/live';
import { faultsInWork, isAtWork } from '../core/agent/next-step';
import { fenced } from '../core/agent/template';
import type { Config } from '../core/config/schema';
import { command } from '../core/gate/subject';
import { listReasons } from '../core/guard/denials';
import { checkResults, lastOf } from '../core/ledger/history';
import type { Ledger } from '../core/ledger/ledger';
import type { Seat } from '../core/ledger/record';
import { reasonOf, refuse, type Outcome } from '../core/outcome';
import { isBefore, type TaskHead } from '../core/task/task';
import { oneLine } from '../core/words';
import type { Launcher, LaunchPlan } from '../host/agents/launch-plan';
import { readAgent, reportAgent } from '../host/agents/live';
import { logFile } from '../host/agents/log';
import { prompt, requireRole, rulesText } from '../host/agents/prompts';
import { issueTicket } from '../host/agents/ticket';
import { configuredSeat, findTool, pickTool, seatOf } from '../host/agents/tools';
import { withLock } from '../host/lock';
import { readRole } from '../host/roles';
import type { Context } from './context';
import { failureLogs } from './failed-checks';
import { gateFor } from './gate';
import { showTask, type Shown } from './show';
import { situationOf } from './situation';
import { startTask, type Started } from './start';
import { endAgent } from './stop-agent';

export interface LaunchOptions {
  launcher: Launcher;
  mode: LaunchMode;
  /** Gives the task to this tool, or hands it over. */
  tool?: string;
  /** Continues the agent's last session, where it has one. */
  resume?: boolean;
}

export interface Launched extends Started {
  seat: Seat;
  /** For a headless agent. */
  log: string | undefined;
}

/** A task that is under way stays with its tool. Undefined when nothing names one. */
export function toolNameFor(
  { task, ledger }: { task: TaskHead; ledger: Pick<Ledger, 'records'> },
  config: Config,
): string | undefined {
  const current = isBefore(task.state, 'active') ? undefined : lastOf(ledger, 'started')?.seat?.tool;
  const known = current !== undefined && findTool(config, current).ok ? current : undefined;
  return known ?? task.tool ?? configuredSeat(config, 'implementer').tool;
}

/**
 * Starts a task for an agent that is run by hand. The author on record is the named tool, else the agent that
 * asks, else the one that the task or the config names: its vendor is then passed over for the review.
 */
export async function startUnlaunched(ctx: Context, ref: string, tool?: string): Promise<Outcome<Started>> {
  const { ws, caller } = ctx;
  const asking = caller.kind === 'agent' && findTool(ws.config, caller.name).ok ? caller.name : undefined;
  const name = tool ?? asking ?? toolNameFor(await situationOf(ws, ref), ws.config);
  const found = name === undefined ? undefined : findTool(ws.config, name);
  if (found?.ok === false && tool !== undefined) return found;
  return startTask(ctx, ref, {
    seat: found?.ok ? { tool: found.tool.name, vendor: found.tool.vendor } : undefined,
  });
}

/**
 * Starts a task, or goes on with one, and launches its implementer. The prompt always holds the open findings, so
 * this also sends a rejection back. An agent that sits idle gives way when asked to resume or to hand over.
 */
export async function launchAgent(
  ctx: Context,
  ref: string,
  options: LaunchOptions,
): Promise<Outcome<Launched>> {
  const { ws, signal } = ctx;
  const { id } = (await situationOf(ws, ref)).task;
  const prepared = await withLock(ws.stateDir, `launch-${id}`, () => prepare(ctx, id, options), { signal });
  if (!prepared.ok) return prepared;
  const { plan, ...launched } = prepared;
  try {
    await options.launcher(plan);
  } catch (error) {
    reportAgent(ws.stateDir, id, { type: 'exited', status: 'failed', detail: reasonOf(error).message });
    throw error;
  }
  return launched;
}

async function prepare(
  ctx: Context,
  id: string,
  options: LaunchOptions,
): Promise<Outcome<Launched & { plan: LaunchPlan }>> {
  const { ws } = ctx;
  const { mode } = options;
  const situation = await situationOf(ws, id);
  const { task, ledger } = situation;
  const last = readAgent(ws.stateDir, id);
  if (
    last?.running &&
    (isAtWork(last, ledger) || (!(options.resume ?? false) && options.tool === undefined))
  ) {
    return refuse(
      'agent-running',
      `${last.seat.tool} is running on ${id} already.`,
      `Use its terminal, or end it with ${command('stop', task)}.`,
    );
  }

  const picked = pickTool(ws.config, ws.root, 'implement', options.tool ?? toolNameFor(situation, ws.config));
  if (!picked.ok) {
    const gate = await gateFor(ctx, situation, 'active');
    const byHand = `To work on it yourself, run ${command('start', task, '--no-launch')}.`;
    return {
      ok: false,
      reasons: [
        ...gate.reasons,
        ...picked.reasons.map((each) => ({ ...each, fix: `${each.fix} ${byHand}` })),
      ],
    };
  }
  const { tool } = picked;
  const seat = seatOf(ws.config, 'implementer', tool);
  const started = await startTask(ctx, id, { seat });
  if (!started.ok) return started;
  const text = await implementerPrompt(ctx, started);
  await endAgent(ws.stateDir, id);

  const resume = options.resume === true && last?.seat.tool === tool.name && last.sessionId !== undefined;
  const fresh = tool.adapter?.takesSessionId === false ? undefined : randomUUID();
  const sessionId = resume ? last.sessionId : fresh;
  const log = mode === 'headless' ? logFile(ws.stateDir, id, 'implementer') : undefined;
  const ticket = { task: id, cwd: started.cwd, seat, mode, prompt: text, resume, sessionId, log };
  reportAgent(ws.stateDir, id, { type: 'launched', seat, mode, sessionId, log });
  return { ...started, seat, log, plan: issueTicket(ws.stateDir, oneLine(`${id} · ${tool.label}`), ticket) };
}

async function implementerPrompt(ctx: Context, { task: { id }, cwd }: Started): Promise<string> {
  const { root } = ctx.ws;
  const shown = await showTask(ctx, id);
  const { task, ledger, config, territory, findings } = shown;
  // A board from elsewhere may name roles that it never wrote down.
  const own = task.role === undefined || task.role === 'implementer' ? undefined : readRole(root, task.role);
  return prompt('implement', {
    id,
    cwd,
    title: oneLine(task.title),
    role: [requireRole(root, 'implementer'), own].flatMap((role) => role?.text ?? []).join('\n\n'),
    rules: rulesText(root, task.scope.length > 0 ? task.scope : territory),
    task: fenced(shown.text, 'markdown'),
    territory: describeBounds(task, territory, config),
    base: shown.work.kind === 'known' ? shown.work.base : '',
    inPlace: task.worktree ? '' : 'yes',
    rejection: describeRejection(task, ledger),
    faults: describeFaults(ctx, shown),
    findings: describeFindings(
      findings.filter(({ status, source }) => status === 'open' && source !== 'scope'),
    ),
  });
}

/** Empty until the task has been submitted. */
function describeFaults({ ws }: Context, shown: Shown): string {
  const { task, ledger, config, work } = shown;
  if (task.state !== 'review' || work.kind === 'unknown') return '';
  const tree = work.landing.kind === 'conflict' ? work.tree : work.landing.tree;
  const logs = failureLogs(ws, checkResults(ledger, config.checks, tree));
  return [listReasons(faultsInWork(shown)), ...logs].filter(Boolean).join('\n\n');
}
