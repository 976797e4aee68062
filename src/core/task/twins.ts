import { some } from '../words';
import type { Task } from './task';

/** The task, with a problem added if it is not the only one of the files that have its id. */
export function withTwins<T extends Pick<Task, 'id' | 'path' | 'problems'>>(
  task: T,
  files: readonly { path: string }[] = [],
): T {
  if (files.length < 2 || task.problems.some(({ code }) => code === 'duplicate-id')) return task;
  const twins = files.map(({ path }) => path).filter((path) => path !== task.path);
  const message = `${some(twins)} has the id ${task.id} too. Run \`workgate doctor --fix\` to renumber one.`;
  return { ...task, problems: [...task.problems, { code: 'duplicate-id', message, line: 1 }] };
}
