import { oneLine } from '../words';
import { addBoxes, addSpec, type FieldValue, setField } from './splice';
import type { Priority } from './task';

export interface NewTask {
  title: string;
  /** Prose for the Spec section. */
  spec?: string;
  criteria?: string[];
  todos?: string[];
  scope?: string[];
  mustNotTouch?: string[];
  dependsOn?: string[];
  labels?: string[];
  role?: string;
  tool?: string;
  parent?: string;
  priority?: Priority;
  risk?: string;
}

/** Fills a board's template. What the caller leaves out keeps the template's value. */
export function fillTemplate(template: string, id: string, task: NewTask): string {
  const fields: Record<string, FieldValue | undefined> = {
    id,
    title: oneLine(task.title),
    agent: task.role,
    tool: task.tool,
    parent: task.parent,
    priority: task.priority,
    risk: task.risk,
    labels: task.labels,
    depends_on: task.dependsOn,
    scope: task.scope,
    must_not_touch: task.mustNotTouch,
  };
  let text = addBoxes(addBoxes(template, 'criteria', task.criteria ?? []), 'todo', task.todos ?? []);
  for (const [key, value] of Object.entries(fields)) {
    if (value !== undefined && String(value) !== '') text = setField(text, key, value);
  }
  return task.spec?.trim() ? addSpec(text, task.spec) : text;
}
