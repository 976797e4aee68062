import { Board, entryOf } from '../core/board';
import { readTask, unreadableTask } from '../core/task/read';
import type { State, Task } from '../core/task/task';
import { readTaskText, requireBoard, taskPaths } from '../host/board-files';
import type { Context } from './context';

export interface Filter {
  state?: State;
  /** Words that must all be in the task's file or its name, in any case. */
  search?: string;
}

/** The board's tasks in natural order of id. */
export function listTasks({ ws }: Pick<Context, 'ws'>, { state, search = '' }: Filter = {}): Task[] {
  requireBoard(ws.root);
  const words = search.toLowerCase().split(/\s+/).filter(Boolean);
  const matching = new Set<string>();
  const entries = taskPaths(ws.root).flatMap((path) => {
    const text = readTaskText(ws.root, path);
    const task = typeof text === 'string' ? readTask(path, text) : text && unreadableTask(path, text);
    const haystack = `${path}\n${typeof text === 'string' ? text : ''}`.toLowerCase();
    if (words.every((word) => haystack.includes(word))) matching.add(path);
    return task ? entryOf(task) : [];
  });
  return new Board(entries).tasks(state).filter(({ path }) => matching.has(path));
}
