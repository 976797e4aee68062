import { cycleThrough } from '../graph';
import { some } from '../words';
import type { Reason } from './reason';
import type { Ruling, Subject } from './subject';

export function dependenciesDone({ task, board }: Subject): Ruling {
  if (task.dependsOn.length === 0) return undefined;
  const reasons = task.dependsOn.flatMap((ref): Reason[] => {
    const found = board.find(ref);
    if (found.length === 0) {
      return [
        {
          code: 'dependency-missing',
          message: `It depends on ${ref}, which does not exist.`,
          fix: 'Correct depends_on.',
          remedies: [{ do: 'edit-task' }],
        },
      ];
    }
    return found
      .filter(({ state }) => state !== 'done')
      .map(({ id, state }) => ({
        code: 'dependency-open',
        message: `It depends on ${id}, which is in ${state}.`,
        fix: `Finish ${id} first.`,
        remedies: [{ do: 'show-task', id }],
      }));
  });
  // A cycle holds a task up only while something in it is unfinished, and then a direct dependency is.
  const cycle = reasons.length > 0 ? cycleThrough(board, task.id) : [];
  if (cycle.length === 0) return reasons;
  const message = `Its dependencies form a cycle: ${some(cycle, 8)}.`;
  return [
    {
      code: 'dependency-cycle',
      message,
      fix: 'Take one of them out of depends_on.',
      remedies: [{ do: 'edit-task' }],
    },
    ...reasons,
  ];
}

export function subTasksDone({ task, board }: Subject): Ruling {
  const children = board.children(task.id);
  if (children.length === 0) return undefined;
  return children
    .filter(({ state }) => state !== 'done')
    .map(({ id, state }) => ({
      code: 'sub-task-open',
      message: `Its sub-task ${id} is in ${state}.`,
      fix: `Finish ${id} first.`,
      remedies: [{ do: 'show-task', id }],
    }));
}
