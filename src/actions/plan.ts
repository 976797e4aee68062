import type { LaunchMode } from '../core/agent/live';
import { fenced } from '../core/agent/template';
import type { Seat } from '../core/ledger/record';
import { requireText, type Outcome } from '../core/outcome';
import type { Launcher } from '../host/agents/launch-plan';
import { logFile } from '../host/agents/log';
import { prompt, requireRole, rulesText } from '../host/agents/prompts';
import { issueTicket } from '../host/agents/ticket';
import { configuredSeat, pickTool, seatOf } from '../host/agents/tools';
import { requireBoard } from '../host/task-files';
import type { Context } from './context';

export interface PlanOptions {
  launcher: Launcher;
  mode?: LaunchMode;
  tool?: string;
}

/** Opens the planner in the board's checkout. It sits in an agent's seat, so it can create tasks and approve none. */
export async function planGoal(
  { ws }: Context,
  goal: string,
  options: PlanOptions,
): Promise<Outcome<{ seat: Seat; log: string | undefined }>> {
  const { root, config } = ws;
  const { launcher, mode = 'terminal' } = options;
  requireText(goal, 'The goal');
  requireBoard(root);
  const name =
    options.tool ?? configuredSeat(config, 'planner').tool ?? configuredSeat(config, 'implementer').tool;
  const picked = pickTool(config, root, 'implement', name);
  if (!picked.ok) return picked;

  const seat = seatOf(config, 'planner', picked.tool);
  const text = prompt('plan', {
    role: requireRole(root, 'planner').text,
    rules: rulesText(root, []),
    goal: fenced(goal),
    sizeBudget: config.sizeBudget,
  });
  const log = mode === 'headless' ? logFile(ws.stateDir, '_planner', 'planner') : undefined;
  const ticket = { cwd: root, seat, mode, prompt: text, resume: false, log };
  await launcher(issueTicket(ws.stateDir, `Planner · ${picked.tool.label}`, ticket));
  return { ok: true, seat, log };
}
