import { isBefore, type State } from '../core/task/task';
import { advance } from './advance';
import type { Context } from './context';
import { decide, type Decided } from './decide';
import { subjectOnPaper } from './situation';

/** Moves a task through its gate. Into review that runs the checks, and into done it lands. */
export async function moveTask(ctx: Context, ref: string, to: State): Promise<Decided> {
  if (to === 'done') return (await import('./land')).landTask(ctx, ref);
  const moved = await decide(ctx, ref, (moment) => {
    const { task, stamp } = moment;
    if (isBefore(to, task.state)) return { summary: `move back to ${to}`, events: [], to };
    if (task.state === to || to === 'review') return undefined;
    const passed = advance(ctx, subjectOnPaper(moment, ctx.ws.config), to, stamp);
    return passed.ok ? { summary: `move to ${to}`, events: passed.events, to } : passed;
  });
  // Checks take too long to run under the board's lock.
  return moved.ok && moved.task.state !== to
    ? (await import('./submit')).enterReview(ctx, moved.task.id)
    : moved;
}
