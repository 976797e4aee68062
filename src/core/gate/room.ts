import { lifts, rejectedRounds, since } from '../ledger/history';
import { isBefore, type TaskHead } from '../task/task';
import { plural, some } from '../words';
import type { Reason } from './reason';
import { command, type Move, type Ruling, type Subject } from './subject';
import { underWay } from './under-way';

function isEntering({ task }: Subject, { to }: Move): boolean {
  return to === 'active' && isBefore(task.state, 'active');
}

export function notFrozen({ task, ledger, config }: Subject): Ruling {
  const rounds = rejectedRounds(ledger);
  if (rounds === 0) return undefined;
  if (rounds < config.maxRounds) return [];
  const fix = `Find out why it keeps failing, then run ${command('override', task, '--reason "…"')}.`;
  return [
    {
      code: 'frozen',
      message: `The task is frozen after ${plural(rounds, 'rejected round')}.`,
      fix,
      remedies: [{ do: 'override' }],
    },
  ];
}

/** Why a task should not run beside those that are under way, whether or not a person has allowed it. */
function collisions({ task, board }: Subject): Reason[] {
  const reason = (code: string, message: (ids: string) => string, tasks: TaskHead[]): Reason[] =>
    tasks.slice(0, 1).map(({ id }) => ({
      code,
      message: message(some(tasks.map((other) => other.id))),
      fix: `Wait for ${id}, or run ${command('override', task, '--reason "…"')}.`,
      agentFix: `Wait for ${id}.`,
      remedies: [{ do: 'show-task', id }, { do: 'override' }],
    }));

  const { active, alone } = underWay(board);
  // A phase's scope spans its sub-tasks' by design.
  const isUnder = ({ parent }: TaskHead, { id }: TaskHead): boolean =>
    parent !== undefined && board.find(parent)[0]?.id === id;
  const overlapping = underWay(board)
    .overlapping(task.scope)
    .filter((other) => !isUnder(task, other) && !isUnder(other, task));
  return [
    ...reason('scope-overlap', (ids) => `Its scope overlaps that of ${ids}.`, overlapping),
    ...(task.parallelizable
      ? reason('not-parallel', (ids) => `${ids} is active, and has parallelizable: false.`, alone)
      : reason(
          'not-parallel',
          (ids) => `It has parallelizable: false, and cannot run beside ${ids}.`,
          active,
        )),
  ];
}

export function noCollision(subject: Subject, move: Move): Ruling {
  if (!isEntering(subject, move)) return undefined;
  const thisTurn = since(subject.ledger, (record) => record.type === 'moved' && record.to === 'active');
  return thisTurn.records.some(lifts('overlap')) ? [] : collisions(subject);
}

export function hasRoom(subject: Subject, move: Move): Ruling {
  const { task, board, config } = subject;
  const columns = (['active', 'review'] as const).filter((state) => config.limits[state] !== undefined);
  if (!isEntering(subject, move) || (columns.length === 0 && task.worktree)) return undefined;
  const full = columns
    .filter((state) => board.inState(state).length >= (config.limits[state] ?? Infinity))
    .map((state): Reason => ({
      code: 'limit',
      message: `The ${state} column is at its limit of ${config.limits[state] ?? 0}.`,
      fix: `Finish a task in ${state} first.`,
    }));
  const sharing = task.worktree ? [] : underWay(board).inCheckout;
  return [
    ...full,
    ...sharing.slice(0, 1).map(({ id }): Reason => ({
      code: 'checkout-busy',
      message: `${id} is being worked on in the board's checkout, where worktree: false tasks run one at a time.`,
      fix: `Wait for ${id}.`,
      remedies: [{ do: 'show-task', id }],
    })),
  ];
}
