import { overlaps } from '../globs';
import { lifts, rejectedRounds, since } from '../ledger/history';
import { isBefore, type TaskHead } from '../task/task';
import { plural, some } from '../words';
import type { Reason } from './reason';
import { command, type Move, type Ruling, type Subject } from './subject';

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
export function collisions({ task, board }: Pick<Subject, 'task' | 'board'>): Reason[] {
  const others = (state: 'active' | 'review'): TaskHead[] =>
    board.heads(state).filter(({ id }) => id !== task.id);
  const reason = (code: string, message: (ids: string) => string, tasks: TaskHead[]): Reason[] =>
    tasks.slice(0, 1).map(({ id }) => ({
      code,
      message: message(some(tasks.map((other) => other.id))),
      fix: `Wait for ${id}, or run ${command('override', task, '--reason "…"')}.`,
      agentFix: `Wait for ${id}.`,
      remedies: [{ do: 'show-task', id }, { do: 'override' }],
    }));

  const active = others('active');
  // A phase's scope spans its sub-tasks' by design.
  const isKin = (other: TaskHead): boolean =>
    [
      [task, other],
      [other, task],
    ].some(
      ([child, parent]) => child?.parent !== undefined && board.find(child.parent)[0]?.id === parent?.id,
    );
  const overlapping =
    task.scope.length === 0
      ? []
      : [...active, ...others('review')].filter(
          (other) => overlaps(task.scope, other.scope) && !isKin(other),
        );
  const alone = task.parallelizable
    ? reason(
        'not-parallel',
        (ids) => `${ids} is active, and has parallelizable: false.`,
        active.filter((other) => !other.parallelizable),
      )
    : reason('not-parallel', (ids) => `It has parallelizable: false, and cannot run beside ${ids}.`, active);
  return [...reason('scope-overlap', (ids) => `Its scope overlaps that of ${ids}.`, overlapping), ...alone];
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
  const sharing = task.worktree ? [] : board.heads('active').filter((other) => !other.worktree);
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
