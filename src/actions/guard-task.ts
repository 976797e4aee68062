import { Board, entryOf } from '../core/board';
import type { Reason } from '../core/gate/reason';
import type { ConcernOf, TaskFile } from '../core/guard/concern';
import { denials } from '../core/guard/denials';
import { isSettled, taskEditReasons, type Version } from '../core/guard/task-edit';
import { approvedSpec } from '../core/ledger/history';
import { pathIn } from '../core/paths';
import { readTask } from '../core/task/read';
import type { Task } from '../core/task/task';
import { loadBoard } from '../host/board-files';
import { readTaskText } from '../host/task-files';
import { readLedger } from '../host/ledger-files';
import type { Workspace } from '../host/workspace';

/** The board as one call finds it. It is read at most once, and only if a concern needs it. */
export interface Lookup {
  root: string;
  board(): Board;
}

export function lookupAt(root: string): Lookup {
  let board: Board | undefined;
  return { root, board: () => (board ??= loadBoard({ root })) };
}

/** The config's schema and git are slow to load, and only a gate needs them. */
async function workspaceOf({ root }: Lookup): Promise<Workspace> {
  return (await import('../host/workspace')).openWorkspace(root);
}

function versionOf(file: Partial<TaskFile> | undefined): Version | undefined {
  const task = file?.path === undefined ? undefined : readTask(file.path, file.text ?? '');
  return task && { task, text: file?.text ?? '' };
}

function onBoard(lookup: Lookup, id: string): Version | undefined {
  const path = lookup.board().find(id)[0]?.path;
  const text = path === undefined ? undefined : readTaskText(lookup.root, path);
  return typeof text === 'string' ? versionOf({ path, text }) : undefined;
}

function isSettledOn(lookup: Lookup, task: Task): boolean {
  return isSettled(task, approvedSpec(readLedger(lookup, task.id)));
}

/** What the validator says of this task's file arriving in done, where nothing is settled by the move. */
async function doneReasons(lookup: Lookup, arriving: Task): Promise<Reason[]> {
  const { situationOf, subjectOf } = await import('./situation');
  const { judge } = await import('../core/gate/judge');
  const known = lookup.board().entries.find(({ id }) => id === arriving.id);
  const state = known?.state ?? 'review';
  const task = { ...arriving, state, path: known?.path ?? pathIn(arriving.path, state) };
  const board = new Board([...lookup.board().entries.filter((entry) => entry !== known), entryOf(task)]);
  const ws = await workspaceOf(lookup);
  const subject = await subjectOf(ws, await situationOf(ws, task.id, board), 'done');
  return judge(subject, { to: 'done', by: 'hand' }).reasons;
}

export async function taskWritten(lookup: Lookup, concern: ConcernOf<'task-written'>): Promise<Reason[]> {
  const [before, after] = [versionOf(concern.before), versionOf(concern.after)];
  if (!after) return before && isSettledOn(lookup, before.task) ? [denials.taskRemoved(before.task.id)] : [];
  const entersDone =
    after.task.state === 'done' && (before?.task.state !== 'done' || before.task.id !== after.task.id);

  if (concern.after.text === undefined) {
    const arrives = entersDone && before?.task.state !== 'done';
    const gate = arrives ? await doneReasons(lookup, (onBoard(lookup, after.task.id) ?? after).task) : [];
    const isDraft = after.task.state === 'backlog' && !(before && isSettledOn(lookup, before.task));
    return isDraft ? [] : [...gate, denials.unclear(concern.after.path)];
  }
  const approved = approvedSpec(readLedger(lookup, (before ?? after).task.id));
  const isMove = before?.text === after.text && before.task.id === after.task.id;
  let edits = isMove ? [] : taskEditReasons(before, after, approved);
  // A file that is written anew may be a task's own text, on its way to another column.
  if (!before && edits.length > 0) edits = taskEditReasons(onBoard(lookup, after.task.id), after, approved);
  return [...(entersDone ? await doneReasons(lookup, after.task) : []), ...edits];
}

export function taskRemoved(lookup: Lookup, concern: ConcernOf<'task-removed'>): Reason[] {
  const task = versionOf(concern.before)?.task;
  return task && isSettledOn(lookup, task) ? [denials.taskRemoved(task.id)] : [];
}

export async function landingReasons(lookup: Lookup, { ref }: ConcernOf<'landing'>): Promise<Reason[]> {
  if (lookup.board().find(ref).length !== 1) return [];
  const { explainGate } = await import('./gate');
  return (
    await explainGate(
      { ws: await workspaceOf(lookup), caller: { kind: 'agent', name: 'agent' } },
      ref,
      'done',
      lookup.board(),
    )
  ).reasons;
}
