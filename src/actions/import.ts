import { join } from 'node:path';
import defaultTemplate from '../../media/templates/TASK-TEMPLATE.md';
import type { BacklogTask } from '../core/import/backlog-task';
import { assignIds, convert, linkResolver } from '../core/import/convert';
import { lastOf } from '../core/ledger/history';
import { appendEvents, parseLedger, type Stamp } from '../core/ledger/ledger';
import type { Outcome } from '../core/outcome';
import { ledgerPath, TEMPLATE_PATH, WORK_DIR } from '../core/paths';
import { fileNameOf } from '../core/task/ids';
import { readTask } from '../core/task/read';
import type { Task } from '../core/task/task';
import { plural } from '../core/words';
import { type BacklogProject, readBacklogProject } from '../host/backlog-project';
import { loadBoard } from '../host/board-files';
import type { FileWrite } from '../host/commit/prepare';
import { commitToBoard } from '../host/commit/write';
import { readText } from '../host/files';
import { ledgerIds, readLedger } from '../host/ledger-files';
import type { Workspace } from '../host/workspace';
import { actorOf, type Context, unlessHuman } from './context';

export interface Imported {
  /** `unlinked` are dependencies and parents that name no imported task, and were left out. */
  tasks: { task: Task; sourceId: string; unlinked: string[] }[];
  /** How many an earlier import brought. */
  known: number;
  archived: number;
  unreadable: BacklogProject['unreadable'];
}

/** Converts a Backlog.md project in one commit. Finished tasks arrive in done, unverified, and the rest in backlog. */
export async function importBacklog(ctx: Context, folder: string): Promise<Outcome<Imported>> {
  const forbidden = unlessHuman(ctx, 'Importing tasks');
  if (forbidden) return forbidden;
  const { ws, caller } = ctx;
  const project = readBacklogProject(folder);
  let tasks: Imported['tasks'] = [];

  const written = await commitToBoard(ws, (desk) => {
    const converted = convertNew(ws, project, {
      actor: actorOf(caller, desk.user),
      at: new Date().toISOString(),
    });
    tasks = converted.map(({ task, sourceId, unlinked }) => ({ task, sourceId, unlinked }));
    if (tasks.length === 0) return 'unchanged';
    return {
      message: `Import ${plural(tasks.length, 'task')} from Backlog.md`,
      files: converted.flatMap(({ files }) => files),
      rows: tasks.map(({ task }) => task),
    };
  });
  const { archived, unreadable } = project;
  return written.ok
    ? { ok: true, tasks, known: project.tasks.length - tasks.length, archived, unreadable }
    : written;
}

function convertNew(
  ws: Workspace,
  project: BacklogProject,
  stamp: Stamp,
): (Imported['tasks'][number] & { files: FileWrite[] })[] {
  const sourceOf = ({ id }: BacklogTask): string => `Backlog.md:${project.name}:${id}`;
  const recorded = ledgerIds(ws);
  const earlier = new Map(recorded.map((id) => [lastOf(readLedger(ws, id), 'imported')?.source, id]));
  const fresh = project.tasks.filter((task) => !earlier.has(sourceOf(task)));
  const ids = assignIds(fresh, [...loadBoard(ws).entries.map(({ id }) => id), ...recorded]);

  const resolve = linkResolver(project.tasks, (task) => ids.get(task) ?? earlier.get(sourceOf(task)));
  const template = readText(join(ws.root, TEMPLATE_PATH)) ?? defaultTemplate;

  return fresh.map((source) => {
    const id = ids.get(source) ?? source.id;
    const { text, unlinked } = convert(source, { template, id, resolve, at: stamp.at });
    const path = `${WORK_DIR}/${source.done ? 'done' : 'backlog'}/${fileNameOf(id, source.title)}`;
    const event = { type: 'imported', source: sourceOf(source), done: source.done } as const;
    const files = [
      { path: ledgerPath(id), text: appendEvents(parseLedger(id, ''), [event], stamp) },
      { path, text },
    ];
    return { task: readTask(path, text) as Task, sourceId: source.id, unlinked, files };
  });
}
