import { newerLedger } from '../core/gate/spec';
import { Fault, type Outcome, refuse, requireText } from '../core/outcome';
import { readTask } from '../core/task/read';
import type { Task } from '../core/task/task';
import { plural } from '../core/words';
import { loadBoard } from '../host/board-files';
import { readTaskText } from '../host/task-files';
import { operationIn, whyNotWritable } from '../host/commit/readiness';
import { withBoardLock } from '../host/commit/write';
import { inside, writeAtomically } from '../host/files';
import { readLedger } from '../host/ledger-files';
import { branchIn } from '../host/place';
import { dropHeldNotes, heldNotes, holdNote, type Note, withNotes } from '../host/waiting';
import { markerOf } from '../host/worktrees';
import { actorOf, type Context } from './context';

/** `waits` says why the note is kept aside for now. It is written with the task's next board write. */
export type Noted = Outcome<{ id: string; task?: Task; waits?: string }>;

/** Adds a line to a task's Log. It only writes the file, and rides along with the task's next commit. */
export async function logNote(ctx: Context, ref: string, text: string): Promise<Noted> {
  const user = ctx.caller.kind === 'agent' ? '' : await ctx.ws.git.ask(['config', 'user.name']);
  const by = actorOf(ctx.caller, user ?? 'person').name;
  return writeNote(ctx, ref, {
    kind: 'log',
    at: new Date().toISOString(),
    by,
    text: requireText(text, 'The log entry'),
  });
}

/** Ticks a task's nth todo, counting from 1. */
export function tickTodo(ctx: Context, ref: string, n: number, checked = true): Promise<Noted> {
  return writeNote(ctx, ref, { kind: 'todo', index: n - 1, checked });
}

async function writeNote({ ws }: Context, ref: string, note: Note): Promise<Noted> {
  return withBoardLock(ws, async () => {
    const marker = markerOf(ws, ref);
    const mayWait =
      marker && (operationIn(ws.repository) !== undefined || branchIn(ws.repository) !== marker.boardBranch);
    const waits = mayWait ? (await whyNotWritable(ws, ref))?.reasons[0]?.message : undefined;
    if (marker && waits !== undefined) {
      holdNote(ws, marker.task, note);
      return { ok: true, id: marker.task, waits };
    }

    const { id, path, todos, problems } = loadBoard(ws).get(ref);
    if (readLedger(ws, id).newer) return { ok: false, reasons: [newerLedger(id)] };
    if (note.kind === 'todo' && !todos[note.index]) {
      throw new Fault(
        'usage',
        `${id} has ${plural(todos.length, 'todo')}, and no number ${note.index + 1}.`,
        'They count from 1, under the Todo heading.',
      );
    }
    const before = readTaskText(ws.root, path);
    const text = typeof before === 'string' ? withNotes(before, [...heldNotes(ws, id), note]) : '';
    const task = readTask(path, text);
    const obstacle = [...problems, ...(task?.problems ?? [])].find(({ code }) =>
      ['unreadable', 'encoding', 'too-large'].includes(code),
    );
    if (obstacle) return refuse('unreadable', `${path}: ${obstacle.message}`, 'Nothing was written.');
    writeAtomically(inside(ws.root, path), text, 'board');
    dropHeldNotes(ws, id);
    return { ok: true, id, task };
  });
}
