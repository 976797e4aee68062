import type { LiveAgent } from '../core/agent/live';
import type { InLine, QueueReport, UnderWay } from '../core/agent/schedule';
import type { Board } from '../core/board';
import { judge } from '../core/gate/judge';
import type { Reason } from '../core/gate/reason';
import { command } from '../core/gate/subject';
import { chainsOf, inQueueOrder, type Chains } from '../core/graph';
import { approvedSpec } from '../core/ledger/history';
import type { Ledger } from '../core/ledger/ledger';
import { authorVendors } from '../core/review/round';
import type { Task } from '../core/task/task';
import { findReviewer } from '../host/agents/reviewers';
import { pickTool } from '../host/agents/tools';
import { loadBoard } from '../host/board-files';
import { withBoardLock } from '../host/commit/write';
import { readLedger } from '../host/ledger-files';
import type { Context } from './context';
import { toolNameFor } from './launch';
import { queueOf } from './queue';
import { subjectOnPaper } from './situation';

export interface Survey {
  underWay: UnderWay[];
  inLine: InLine[];
  /** Approved tasks in backlog that wait for one of the others. */
  blocked: QueueReport['waiting'];
}

/** What the board's files tell the queue. No task's code is inspected. */
export async function survey(ctx: Context, agents: readonly LiveAgent[], began: number): Promise<Survey> {
  const { ws } = ctx;
  const { config } = ws;
  const { board, ledgers } = await withBoardLock(ws, () => {
    const now = loadBoard(ws);
    const started = [...now.inState('review'), ...now.inState('active')];
    return { board: now, ledgers: new Map(started.map(({ id }) => [id, readLedger(ws, id)])) };
  });
  const chains = chainsOf(board);
  const agentOf = new Map(agents.map((agent) => [agent.task, agent]));
  const reviewerTrouble = reviewerCheck(ctx);
  const underWay = inQueueOrder(chains, [...board.tasks('review'), ...board.tasks('active')]).map((task) => {
    const ledger = ledgers.get(task.id) as Ledger;
    const subject = subjectOnPaper({ task, ledger, board }, config);
    return { subject, agent: agentOf.get(task.id), noReviewer: reviewerTrouble(ledger) };
  });
  const spent = agents
    .filter(({ status, since }) => status === 'usage-limit' && since >= began)
    .map(({ seat }) => seat.tool);
  const toolTrouble = toolCheck(ctx, spent);
  const inLine = queueOf(ctx, board).map(({ task, waits }) => ({
    task,
    held: waits[0] ?? asPhase(board, task) ?? toolTrouble(task),
  }));
  return { underWay, inLine, blocked: blockedIn(ctx, board, chains) };
}

function asPhase(board: Board, task: Task): Reason | undefined {
  if (board.children(task.id).length === 0) return undefined;
  const fix = `Once they are done, try the whole and run ${command('verdict', task, 'approve --note "…"')}.`;
  return { code: 'phase', message: 'It is a parent: its sub-tasks hold the work.', fix };
}

/** Why a ready task's tool cannot take it. Each tool is looked for once. */
function toolCheck({ ws }: Context, spent: readonly string[]): (task: Task) => Reason | undefined {
  const { config } = ws;
  const known = new Map<string | undefined, Reason | undefined>();
  const check = (name: string | undefined): Reason | undefined => {
    const picked = pickTool(config, ws.root, 'implement', name);
    if (!picked.ok) return picked.reasons[0];
    if (!spent.includes(picked.tool.name)) return undefined;
    return {
      code: 'usage-limit',
      message: `${picked.tool.label} is at its usage limit.`,
      fix: 'Run the queue again later, or give the task another tool.',
    };
  };
  return (task) => {
    const name = toolNameFor({ task, ledger: { records: [] } }, config);
    if (!known.has(name)) known.set(name, check(name));
    return known.get(name);
  };
}

/** Why no agent can review a task. Finding that out by trying would run the checks of a whole column. */
function reviewerCheck({ ws }: Context): (ledger: Ledger) => Reason | undefined {
  const known = new Map<string, Reason | undefined>();
  return (ledger) => {
    const authors = authorVendors(ledger);
    const key = authors.join();
    if (!known.has(key)) {
      const found = findReviewer(ws, { authors, named: undefined, spent: new Set() });
      known.set(key, found.ok ? undefined : found.reasons[0]);
    }
    return known.get(key);
  };
}

function blockedIn({ ws }: Context, board: Board, { waiting }: Chains): Survey['blocked'] {
  const { config } = ws;
  const ids = new Set(
    (['ready', 'active', 'review'] as const)
      .flatMap((state) => board.inState(state))
      .flatMap(({ id }) => waiting.get(id) ?? []),
  );
  return [...ids].flatMap((id) => {
    const task = board.get(id);
    const ledger = task.state === 'backlog' ? readLedger(ws, id) : undefined;
    if (!ledger || approvedSpec(ledger) === undefined) return [];
    const { reasons } = judge(subjectOnPaper({ task, ledger, board }, config), {
      to: 'ready',
      by: 'workgate',
    });
    return reasons.slice(0, 1).map((reason) => ({ task: id, reason }));
  });
}
