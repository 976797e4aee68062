import { groupBy } from '../core/group';
import { sortedById } from '../core/task/ids';
import type { TaskJson } from '../core/task/json';
import { searchFor } from '../core/task/search';
import type { State } from '../core/task/task';
import { withTwins } from '../core/task/twins';
import { readListed } from '../host/list-cache';
import { readTaskText, requireBoard, taskPaths } from '../host/task-files';
import type { Context } from './context';

export interface Filter {
  state?: State;
  /** Words that must all be in the task's file or its name, in any case. */
  search?: string;
}

/** The board's tasks in natural order of id, for display. */
export async function listTasks(
  { ws }: Pick<Context, 'ws'>,
  { state, search = '' }: Filter = {},
): Promise<TaskJson[]> {
  requireBoard(ws.root);
  const tasks = await readListed(ws, taskPaths(ws.root));
  const byId = groupBy(tasks, ({ id }) => id.toLowerCase());
  const finds = searchFor(search);
  const matches = ({ path }: TaskJson): boolean => {
    const text = readTaskText(ws.root, path);
    return finds(path, typeof text === 'string' ? text : '');
  };
  const wanted = tasks.filter(
    (task) => (state ?? task.state) === task.state && (search === '' || matches(task)),
  );
  return sortedById(wanted).map((task) => withTwins(task, byId.get(task.id.toLowerCase())));
}
