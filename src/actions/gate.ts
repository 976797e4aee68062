import type { Board } from '../core/board';
import { judge } from '../core/gate/judge';
import { type Condition, forAgent, type Gate, type Reason, type Standing } from '../core/gate/reason';
import { readable } from '../core/gate/spec';
import { parseLedger } from '../core/ledger/ledger';
import { reasonOf } from '../core/outcome';
import type { State, Task } from '../core/task/task';
import { loadBoard } from '../host/board-files';
import { type Context, moverOf } from './context';
import { type Situation, situationOf, subjectOf } from './situation';
import { standingOf, standingsOf } from './standing';

export interface Explained extends Gate {
  task: Task;
  /** For a task that is in done, when asked about done. */
  standing?: Standing['kind'];
}

function gateOf(to: State, id: string, label: string, reasons: Reason[]): Gate {
  const condition: Condition = {
    id,
    label,
    gate: to,
    status: reasons.length === 0 ? 'met' : 'unmet',
    reasons,
  };
  return { to, ok: reasons.length === 0, reasons, conditions: [condition] };
}

const STANDING_LABELS = {
  verified: 'Passed the done gate',
  invalid: 'Passed the done gate',
  unverified: 'Was done before Workgate: unverified',
};

/** Judges a move, and changes nothing. A gate that cannot be evaluated is shut, and says why. */
export async function gateFor(
  { ws, caller }: Pick<Context, 'ws' | 'caller'>,
  situation: Situation,
  to: State,
): Promise<Explained> {
  const { task } = situation;
  try {
    if (task.state !== 'done' || to !== 'done')
      return { task, ...judge(await subjectOf(ws, situation, to), { to, by: moverOf(caller) }) };
    const standing = await standingOf(ws, situation);
    const reasons = standing.kind === 'invalid' ? standing.reasons : [];
    const shown = caller.kind === 'agent' ? reasons.map(forAgent) : reasons;
    return {
      task,
      standing: standing.kind,
      ...gateOf(to, 'standing', STANDING_LABELS[standing.kind], shown),
    };
  } catch (error) {
    return { task, ...gateOf(to, 'evaluated', 'The gate can be evaluated', [reasonOf(error)]) };
  }
}

export async function explainGate(
  ctx: Pick<Context, 'ws' | 'caller'>,
  ref: string,
  to: State = 'done',
  board?: Board,
): Promise<Explained> {
  return gateFor(ctx, await situationOf(ctx.ws, ref, board), to);
}

export interface BoardGate {
  ok: boolean;
  reasons: (Reason & { task: string })[];
  done: Record<Standing['kind'], number>;
}

/** The whole board fails only on an invalid done or an unreadable task. */
export async function boardGate(
  { ws, caller }: Pick<Context, 'ws' | 'caller'>,
  board = loadBoard(ws),
): Promise<BoardGate> {
  const standings = await standingsOf(ws, board);
  const done = { verified: 0, unverified: 0, invalid: 0 };
  const reasons = board.tasks().flatMap((task) => {
    const standing = standings.get(task.path);
    if (standing) done[standing.kind]++;
    const own = [
      ...readable({ task, ledger: parseLedger(task.id, '') }),
      ...(standing?.kind === 'invalid' ? standing.reasons : []),
    ];
    const shown = caller.kind === 'agent' ? own.map(forAgent) : own;
    return [...new Map(shown.map((reason) => [reason.message, { ...reason, task: task.id }])).values()];
  });
  return { ok: reasons.length === 0, reasons, done };
}
