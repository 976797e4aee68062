import { join } from 'node:path';
import { Board, entryOf } from '../core/board';
import { acceptedPaths } from '../core/findings/track';
import { judge } from '../core/gate/judge';
import type { Reason } from '../core/gate/reason';
import { denials } from '../core/guard/denials';
import type { Concern, TaskFile } from '../core/guard/screen';
import { isSettled, taskEditReasons, type Version } from '../core/guard/task-edit';
import { approvedSpec, lastOf } from '../core/ledger/history';
import { pathIn } from '../core/paths';
import { boundsOf } from '../core/scope';
import { readTask } from '../core/task/read';
import type { Task } from '../core/task/task';
import { loadBoard } from '../host/board-files';
import { readLedger } from '../host/ledger-files';
import { readBounds } from '../host/task-bounds';
import { openWorkspace, type Workspace } from '../host/workspace';

type Of<K extends Concern['kind']> = Extract<Concern, { kind: K }>;

/** Enough for an agent to see what is wrong. Judging each further task would cost more git calls. */
const ENOUGH_REASONS = 12;

/** The board as one call finds it. It is read at most once, and only if a concern needs it. */
interface Desk {
  ws: Workspace;
  board(): Board;
}

function deskAt(root: string): Desk {
  const ws = openWorkspace(root);
  let board: Board | undefined;
  return { ws, board: () => (board ??= loadBoard(ws)) };
}

function versionOf(file: Partial<TaskFile> | undefined): Version | undefined {
  const task = file?.path === undefined ? undefined : readTask(file.path, file.text ?? '');
  return task && { task, text: file?.text ?? '' };
}

function isSettledOn({ ws }: Desk, task: Task): boolean {
  return isSettled(task, approvedSpec(readLedger(ws, task.id)));
}

/** What the validator says of this task's file arriving in done, where nothing is settled by the move. */
async function doneReasons(desk: Desk, arriving: Task): Promise<Reason[]> {
  const { situationOf, subjectOf } = await import('./situation');
  const known = desk.board().entries.find(({ id }) => id === arriving.id);
  const state = known?.state ?? 'review';
  const task = { ...arriving, state, path: known?.path ?? pathIn(arriving.path, state) };
  const board = new Board([...desk.board().entries.filter((entry) => entry !== known), entryOf(task)]);
  const subject = await subjectOf(desk.ws, await situationOf(desk.ws, task.id, board), 'done');
  return judge(subject, { to: 'done', by: 'hand' }).reasons;
}

async function taskWritten(desk: Desk, concern: Of<'task-written'>): Promise<Reason[]> {
  const [before, after] = [versionOf(concern.before), versionOf(concern.after)];
  if (!after) return before && isSettledOn(desk, before.task) ? [denials.taskRemoved(before.task.id)] : [];
  const entersDone =
    after.task.state === 'done' && (before?.task.state !== 'done' || before.task.id !== after.task.id);

  if (concern.after.text === undefined) {
    const onBoard = entersDone ? desk.board().find(after.task.id)[0]?.task() : undefined;
    const gate =
      entersDone && before?.task.state !== 'done' ? await doneReasons(desk, onBoard ?? after.task) : [];
    const isDraft = after.task.state === 'backlog' && !(before && isSettledOn(desk, before.task));
    return isDraft ? [] : [...gate, denials.unclear(concern.after.path)];
  }
  const approved = approvedSpec(readLedger(desk.ws, (before ?? after).task.id));
  const isMove = before?.text === after.text && before.task.id === after.task.id;
  return [
    ...(entersDone ? await doneReasons(desk, after.task) : []),
    ...(isMove ? [] : taskEditReasons(before, after, approved)),
  ];
}

async function outOfBounds(desk: Desk, { checkout, task: id, path, removed }: Of<'code'>): Promise<Reason[]> {
  const { ws } = desk;
  // The board's checkout may be on a branch that lacks the task. Its gates judge the change later.
  const task = desk.board().find(id)[0]?.head();
  if (!task || task.state === 'done') return [];
  if (task.worktree && checkout.task === undefined)
    return [denials.otherCheckout(join(checkout.top, path), id)];

  const ledger = readLedger(ws, id);
  const { Git } = await import('../host/git');
  const { uncommittedIn } = await import('../host/worktrees');
  const git = new Git(checkout.top);
  const from = lastOf(ledger, 'started')?.from ?? 'HEAD';
  const [edited, committed] = await Promise.all([
    uncommittedIn(checkout.top),
    git.list(['diff', '-z', '--name-only', from, 'HEAD', '--']),
  ]);
  const breach = boundsOf({ ...readBounds(ws.root, task), accepted: acceptedPaths(ledger) }, [
    ...edited,
    ...committed,
  ]);

  // Removing what the task itself added is an undoing, and an ignored file is never part of a change.
  const touched = removed
    ? await git.list(['ls-tree', '-r', '-z', '--name-only', from, '--', `:(literal)${path}`])
    : [path];
  const ignored = removed ? false : (await git.attempt(['check-ignore', '-q', '--', `./${path}`])).code === 0;
  return (ignored ? [] : touched).flatMap((file) => {
    const why = breach(file);
    return why === undefined ? [] : denials.outOfBounds(file, why, id);
  });
}

async function landingReasons(desk: Desk, { ref }: Of<'landing'>): Promise<Reason[]> {
  if (desk.board().find(ref).length !== 1) return [];
  const { explainGate } = await import('./gate');
  return (
    await explainGate({ ws: desk.ws, caller: { kind: 'agent', name: 'agent' } }, ref, 'done', desk.board())
  ).reasons;
}

function answer(desk: Desk, concern: Exclude<Concern, Of<'refused'>>): Promise<Reason[]> | Reason[] {
  switch (concern.kind) {
    case 'task-written':
      return taskWritten(desk, concern);
    case 'task-removed': {
      const task = versionOf(concern.before)?.task;
      return task && isSettledOn(desk, task) ? [denials.taskRemoved(task.id)] : [];
    }
    case 'code':
      return outOfBounds(desk, concern);
    case 'landing':
      return landingReasons(desk, concern);
  }
}

/** Why an agent's tool call is denied, given what screening it left open. Empty if it may run. Changes nothing. */
export async function guardCall(concerns: readonly Concern[]): Promise<Reason[]> {
  const desks = new Map<string, Desk>();
  const reasons: Reason[] = [];
  for (const concern of concerns) {
    if (concern.kind === 'refused') reasons.push(concern.reason);
    else if (reasons.length < ENOUGH_REASONS) {
      const { root } = concern.checkout;
      const desk = desks.get(root) ?? deskAt(root);
      desks.set(root, desk);
      reasons.push(...(await answer(desk, concern)));
    }
  }
  return reasons;
}
