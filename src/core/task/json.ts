import type { Task } from './task';

export type TaskJson = Omit<
  Task,
  'specDigest' | 'todos' | 'openQuestions' | 'worktree' | 'mustNotTouch' | 'parallelizable'
>;

/** A task as `list --json` prints it. Programs rely on these keys. */
export function taskJson(task: TaskJson): TaskJson {
  const {
    id,
    title,
    state,
    path,
    dependsOn,
    criteria,
    verdict,
    problems,
    role,
    tool,
    parent,
    priority,
    risk,
    labels,
    scope,
  } = task;
  return {
    id,
    title,
    state,
    path,
    dependsOn,
    criteria,
    verdict,
    problems,
    role,
    tool,
    parent,
    priority,
    risk,
    labels,
    scope,
  };
}
