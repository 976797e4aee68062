import { judge } from '../core/gate/judge';
import { checkResults, lastOf, type Lift } from '../core/ledger/history';
import { refuse, requireText } from '../core/outcome';
import { isBefore } from '../core/task/task';
import { whyNotWritable } from '../host/commit/readiness';
import { type Context, unlessConfirmed, unlessHuman } from './context';
import type { Decided } from './decide';
import { recordJudgment } from './judgment';
import { situationOf, subjectOnPaper } from './situation';

const LIFTS: Partial<Record<string, Lift>> = {
  frozen: 'freeze',
  'scope-overlap': 'overlap',
  'not-parallel': 'overlap',
};

/**
 * Lifts what a person may lift, as far as it holds the task now: a freeze, a collision with a running task, or a
 * check that is out of reruns. It never stands in for an approval or for a passing check.
 */
export async function override(ctx: Context, ref: string, given: string): Promise<Decided> {
  const { ws } = ctx;
  const blocked = unlessHuman(ctx, 'Overriding') ?? (await whyNotWritable(ws, ref));
  if (blocked) return blocked;
  const reason = requireText(given, 'The reason');
  const subject = subjectOnPaper(await situationOf(ws, ref), ws.config);
  const { task, ledger, config } = subject;

  const entering = {
    ...subject,
    task: isBefore('active', task.state) ? { ...task, state: 'active' as const } : task,
  };
  const holds = judge(entering, { to: 'active', by: 'person' }).reasons.flatMap(({ code, message }) => {
    const lift = LIFTS[code];
    return lift ? { lift, message } : [];
  });
  const spent = checkResults(ledger, config.checks, lastOf(ledger, 'checked')?.tree ?? '').filter(
    ({ status }) => status === 'spent',
  );
  holds.push(
    ...spent.map(({ check }) => ({
      lift: 'checks' as const,
      message: `The check "${check.name}" is out of reruns.`,
    })),
  );
  if (holds.length === 0) {
    return refuse(
      'nothing-to-override',
      `${task.id} is not frozen, collides with no running task, and has no check out of reruns.`,
      'Nothing else can be overridden: there is no way to force a task into done.',
    );
  }

  const lifts = [...new Set(holds.map(({ lift }) => lift))];
  const refusal = await unlessConfirmed(
    ctx,
    'Overriding',
    `${holds.map(({ message }) => message).join('\n')}\nOverride this for ${task.id}?`,
  );
  return (
    refusal ??
    recordJudgment(ctx, ref, { type: 'overridden', lifts, reason }, `override ${lifts.join(', ')}`, reason)
  );
}
