import type { Task } from './task';

const KEYS = [
  'id',
  'title',
  'state',
  'path',
  'dependsOn',
  'criteria',
  'verdict',
  'problems',
  'role',
  'tool',
  'parent',
  'priority',
  'risk',
  'labels',
  'scope',
] as const;

export type TaskJson = Pick<Task, (typeof KEYS)[number]>;

/** A task as `list --json` prints it. Programs rely on these keys. */
export function taskJson(task: TaskJson): TaskJson {
  const json: Partial<Record<keyof TaskJson, unknown>> = {};
  for (const key of KEYS) json[key] = task[key];
  return json as TaskJson;
}
