import * as v from 'valibot';
import { STATES } from '../../src/protocol';
import { editor } from '../channel';
import { FACETS } from './cards';
import { createStore } from './store';

const text = v.optional(v.string(), '');

const reviewDraft = v.object({
  revision: v.string(),
  /** By criterion number. */
  met: v.record(v.string(), v.boolean()),
  evidence: v.record(v.string(), v.string()),
  note: v.string(),
});

const taskDraft = v.object({
  repo: text,
  title: text,
  criteria: text,
  scope: text,
  dependsOn: text,
  role: text,
  priority: text,
});

const schema = v.object({
  view: v.optional(v.picklist(['board', 'graph', 'flow']), 'board'),
  query: text,
  filters: v.optional(v.record(v.picklist(FACETS), v.optional(v.string())), {}),
  filtersShown: v.optional(v.boolean(), false),
  order: v.optional(v.picklist(['id', 'priority']), 'id'),
  collapsed: v.optional(v.array(v.picklist(STATES)), []),
  /** By column. */
  topRows: v.optional(v.record(v.string(), v.number()), {}),
  /** The card that Tab leads to. */
  cursor: v.optional(v.string()),
  /** The card whose detail pane is open. */
  opened: v.optional(v.string()),
  dialog: v.optional(v.picklist(['new-task', 'keys'])),
  reviews: v.optional(v.record(v.string(), v.optional(reviewDraft)), {}),
  newTask: v.optional(taskDraft, {}),
});

export type Place = v.InferOutput<typeof schema>;
export type ReviewDraft = v.InferOutput<typeof reviewDraft>;
export type TaskDraft = v.InferOutput<typeof taskDraft>;

export const EMPTY_TASK: TaskDraft = v.parse(taskDraft, {});

/**
 * Where the user is and what they have typed. The editor discards a hidden view, as it does whenever a diff
 * opens over the board, so every change is saved.
 */
export const place = createStore<Place>(v.parse(v.fallback(schema, v.parse(schema, {})), editor.getState()));
place.subscribe(() => editor.setState(place.get()));
