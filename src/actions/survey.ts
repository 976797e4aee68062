import type { LiveAgent } from '../core/agent/live';
import type { InLine, QueueReport, UnderWay } from '../core/agent/schedule';
import type { Board } from '../core/board';
import { judge } from '../core/gate/judge';
import type { Reason } from '../core/gate/reason';
import { command, type Subject } from '../core/gate/subject';
import { graphOf, inQueueOrder } from '../core/graph';
import { approvedSpec } from '../core/ledger/history';
import { reasonOf } from '../core/outcome';
import type { Task } from '../core/task/task';
import { pickTool } from '../host/agents/tools';
import { loadBoard } from '../host/board-files';
import { withBoardLock } from '../host/commit/write';
import { readLedger } from '../host/ledger-files';
import type { Context } from './context';
import { toolNameFor } from './launch';
import { queueOf } from './queue';
import { subjectOf, subjectOnPaper } from './situation';

export interface Survey {
  underWay: UnderWay[];
  inLine: InLine[];
  /** Approved tasks in backlog that wait for one of the others. */
  blocked: QueueReport['waiting'];
}

/** The facts that the queue schedules by. Tasks in `busy` have a job running, so their code is not inspected. */
export async function survey(
  ctx: Context,
  agents: readonly LiveAgent[],
  busy: ReadonlySet<string>,
  began: number,
): Promise<Survey> {
  const { ws } = ctx;
  const { board, started, queue } = await withBoardLock(ws, () => {
    const now = loadBoard(ws);
    const tasks = inQueueOrder(graphOf(now), [...now.tasks('review'), ...now.tasks('active')]);
    return {
      board: now,
      started: tasks.map((task) => ({ task, ledger: readLedger(ws, task.id) })),
      queue: queueOf(ctx, now),
    };
  });

  const underWay: UnderWay[] = [];
  for (const { task, ledger } of started) {
    const to = task.state === 'review' && !busy.has(task.id) ? 'done' : 'active';
    const subject = await subjectOf(ws, { task, ledger, board }, to).catch((error: unknown): Subject => ({
      ...subjectOnPaper({ task, ledger, board }, ws.config),
      work: { kind: 'unknown', reason: reasonOf(error) },
    }));
    underWay.push({ subject, agent: agents.find((each) => each.task === task.id) });
  }
  const spent = agents
    .filter(({ status, since }) => status === 'usage-limit' && since >= began)
    .map(({ seat }) => seat.tool);
  const toolTrouble = toolCheck(ctx, spent);
  const inLine = queue.map(({ task, waits }) => ({
    task,
    held: waits[0] ?? asPhase(board, task) ?? toolTrouble(task),
  }));
  return { underWay, inLine, blocked: blockedIn(ctx, board) };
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

function blockedIn({ ws }: Context, board: Board): Survey['blocked'] {
  const { config } = ws;
  const { waiting } = graphOf(board);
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
