import { shellWord, some } from '../words';
import { command, onWork } from './subject';

export const inBase = onWork(({ landing, base, branch }, { task }, { by }) => {
  if (landing.kind === 'present') return branch === undefined ? undefined : [];
  if (landing.kind === 'conflict') {
    return [
      {
        code: 'conflict',
        message: `The change conflicts with ${base} in ${some(landing.paths)}.`,
        fix: `It goes back to the implementer: run \`git merge ${shellWord(base)}\` in its worktree, resolve, and ${command('submit', task)}.`,
        remedies: [{ do: 'start' }],
      },
    ];
  }
  if (by !== 'hand') return 'settled';
  return [
    {
      code: 'not-merged',
      message: `The task's code is not in ${base}. Moving the file does not land it.`,
      fix: `Move it back, and land it with ${command('move', task, 'done')}.`,
      agentFix: 'Leave the task where it is: Workgate lands it after review.',
    },
  ];
});
