import { judge } from '../core/gate/judge';
import { blockersOf, dependenciesOf } from '../core/graph';
import type { Outcome } from '../core/outcome';
import { sortedById } from '../core/task/ids';
import type { Task } from '../core/task/task';
import { loadBoard } from '../host/board-files';
import { readLedger } from '../host/ledger-files';
import type { Context } from './context';
import { decide } from './decide';
import { type Situation, subjectOnPaper } from './situation';

/**
 * Moves to ready each backlog task whose spec is approved and whose dependencies are done. It approves nothing.
 * With `after`, only the tasks that depend on that one.
 */
export async function promote(ctx: Context, after?: string): Promise<Outcome<{ promoted: Task[] }>> {
  const { ws } = ctx;
  const [board, config] = [loadBoard(ws), ws.config];
  const passes = (situation: Situation): boolean =>
    situation.task.state === 'backlog' &&
    judge(subjectOnPaper(situation, config), { to: 'ready', by: 'workgate' }).ok;
  const candidates = sortedById(board.inState('backlog')).filter((entry) => {
    const head = entry.head();
    if (after !== undefined && !dependenciesOf(board, head).some(({ id }) => id === after)) return false;
    return (
      blockersOf(board, head).length === 0 &&
      passes({ task: entry.task(), ledger: readLedger(ws, entry.id), board })
    );
  });

  const promoted: Task[] = [];
  for (const { id } of candidates) {
    const moved = await decide(ctx, id, (moment) =>
      passes(moment) ? { summary: 'promote to ready', events: [], to: 'ready' } : undefined,
    );
    if (!moved.ok) return moved;
    if (moved.commit !== undefined) promoted.push(moved.task);
  }
  return { ok: true, promoted };
}
