import { fillTemplate } from '../task/create';
import { looseId, nextId, numberOf } from '../task/ids';
import { outlineOf, type SectionKind } from '../task/outline';
import { bodyOf } from '../task/spec';
import { addSpec, appendLog, Draft, setField, setTicks } from '../task/splice';
import type { Box } from '../task/task';
import { printable } from '../words';
import type { BacklogTask } from './backlog-task';

const PLAIN_ID = /^[A-Za-z][\w-]{0,30}\d+(?:\.\d+)*$/;

/**
 * Each task keeps its id where the board has none like it, and otherwise takes the next free one.
 * `taken` also holds the ids of tasks that are gone but left a ledger.
 */
export function assignIds(tasks: readonly BacklogTask[], taken: readonly string[]): Map<BacklogTask, string> {
  const used = new Set(taken.map(looseId));
  const ids = new Map<BacklogTask, string>();
  for (const task of tasks) {
    if (used.has(looseId(task.id)) || !PLAIN_ID.test(task.id)) continue;
    used.add(looseId(task.id));
    ids.set(task, task.id);
  }
  let next = nextId([...taken, ...ids.values()]);
  for (const task of tasks.filter((each) => !ids.has(each))) {
    ids.set(task, next);
    next = nextId([next]);
  }
  return ids;
}

/** Follows a link in the source, which may be a bare number, or keep the `task-` of before a change of prefix. */
export function linkResolver(
  tasks: readonly BacklogTask[],
  idHere: (task: BacklogTask) => string | undefined,
): Conversion['resolve'] {
  const byId = new Map(tasks.map((task) => [looseId(task.id), task]));
  const byNumber = new Map(
    tasks.filter(({ id }) => !/^draft/i.test(id)).map((task) => [numberOf(task.id), task]),
  );
  return (link) => {
    const task = byId.get(looseId(link)) ?? byNumber.get(looseId(link).replace(/^task-/, ''));
    return task && idHere(task);
  };
}

export interface Conversion {
  template: string;
  id: string;
  /** The id here of a task in the source; undefined if it did not come along. */
  resolve: (sourceId: string) => string | undefined;
  at: string;
}

/** `unlinked` are the dependencies and parent that name no imported task. Here they could name the wrong one. */
export function convert(task: BacklogTask, how: Conversion): { text: string; unlinked: string[] } {
  const { template, id, resolve, at } = how;
  const links = [...task.dependsOn, ...(task.parent === undefined ? [] : [task.parent])];
  const unlinked = links.filter((link) => resolve(link) === undefined);
  const ticks = (boxes: Box[]): Map<number, boolean> => new Map(boxes.map(({ checked }, n) => [n, checked]));

  let text = fillTemplate(template, id, {
    title: task.title,
    criteria: task.criteria.map((box) => box.text),
    todos: task.definitionOfDone.map((box) => box.text),
    dependsOn: task.dependsOn.flatMap((link) => resolve(link) ?? []),
    parent: task.parent === undefined ? undefined : resolve(task.parent),
    labels: task.labels,
    priority: task.priority,
  });
  text = setTicks(setTicks(text, 'criteria', ticks(task.criteria)), 'todo', ticks(task.definitionOfDone));
  for (const [key, value] of task.extras) text = setField(text, key, value);

  const left = unlinked.length > 0 ? ` Its links to ${unlinked.join(', ')} name no imported task.` : '';
  const log = [`Imported from Backlog.md, where it was ${task.id}, "${task.status}".${left}`];
  if (task.description) text = withProse(text, 'spec', task.description) ?? addSpec(text, task.description);
  const planned = task.plan ? withProse(text, 'plan', task.plan) : text;
  if (planned === undefined) log.push(`Implementation Plan\n${task.plan}`);
  log.push(...task.notes.map((note) => note.join('\n')));
  text = log.reduce((sofar, entry) => appendLog(sofar, { at, by: 'import', text: entry }), planned ?? text);
  return { text, unlinked };
}

/** Keeps the markdown of the source, headings turned bold. Undefined if it would disturb the task's sections. */
function withProse(text: string, kind: SectionKind, prose: string): string | undefined {
  const draft = new Draft(text);
  const section = draft.section(kind);
  if (!section) return undefined;
  const plain = printable(prose).replace(
    /^(```|~~~)[^]*?^\1|^#{1,6}[ \t]+(.*)/gm,
    (whole, _, heading?: string) => (heading === undefined ? whole : `**${heading.trim()}**\n`),
  );
  draft.insert(section.contentLine, plain.split('\n'));
  const shape = (file: string): string =>
    outlineOf(bodyOf(file))
      .sections.map((each) => each.kind)
      .join();
  return shape(draft.toString()) === shape(text) ? draft.toString() : undefined;
}
