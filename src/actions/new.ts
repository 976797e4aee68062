import { join } from 'node:path';
import defaultTemplate from '../../media/templates/TASK-TEMPLATE.md';
import { appendEvents, parseLedger } from '../core/ledger/ledger';
import { Fault, type Outcome, refuse } from '../core/outcome';
import { ledgerPath, TEMPLATE_PATH, WORK_DIR } from '../core/paths';
import { fillTemplate, type NewTask } from '../core/task/create';
import { fileNameOf, idInName, nextId } from '../core/task/ids';
import { readTask } from '../core/task/read';
import type { Task } from '../core/task/task';
import { oneLine } from '../core/words';
import { loadBoard } from '../host/board-files';
import { commitToBoard } from '../host/commit/write';
import { readText } from '../host/files';
import { ledgerIds } from '../host/ledger-files';
import { taskWorktrees } from '../host/worktrees';
import { actorOf, type Context } from './context';

/** Creates a task in backlog, from the board's template, with the next free id. */
export async function newTask({ ws, caller }: Context, draft: NewTask): Promise<Outcome<{ task: Task }>> {
  if (oneLine(draft.title) === '')
    throw new Fault('usage', 'A task needs a title.', 'Say in one line what changes.');
  let created: Task | undefined;

  const written = await commitToBoard(ws, (desk) => {
    const board = loadBoard(ws);
    // A dependency may be written before the task that it names; the ready gate says if that never comes.
    const idOf = (ref: string): string => (board.find(ref).length > 0 ? board.get(ref).id : ref);
    const links = {
      dependsOn: draft.dependsOn?.map(idOf),
      parent: draft.parent === undefined ? undefined : board.get(draft.parent).id,
    };
    const id = nextId([
      ...board.entries.flatMap((entry) => [entry.id, idInName(entry.path) ?? entry.id]),
      ...ledgerIds(ws),
      ...taskWorktrees(ws).map(({ marker }) => marker.task),
    ]);
    const file = fileNameOf(id, draft.title);
    const path = `${WORK_DIR}/backlog/${file}`;
    const text = fillTemplate(readText(join(ws.root, TEMPLATE_PATH)) ?? defaultTemplate, id, {
      ...draft,
      ...links,
    });
    const task = (created = readTask(path, text) as Task);
    const [problem] = task.problems;
    if (problem)
      return refuse(
        'unreadable',
        `The new task could not be read back: ${problem.message}`,
        `Check its text, and ${TEMPLATE_PATH}.`,
      );

    const stamp = { actor: actorOf(caller, desk.user), at: new Date().toISOString() };
    const ledger = appendEvents(parseLedger(id, ''), [{ type: 'created', file }], stamp);
    return {
      message: `${id}: create "${task.title.slice(0, 200)}"`,
      files: [
        { path: ledgerPath(id), text: ledger },
        { path, text },
      ],
      rows: [task],
    };
  });
  return written.ok ? { ok: true, task: created as Task } : written;
}
