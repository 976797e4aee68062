import { Board, type Entry, entryOf, lazyEntry } from '../core/board';
import { unreadableTask } from '../core/task/read';
import { readTaskText, requireBoard, taskPaths } from './task-files';

/** Undefined if the file is gone, or is not a task. */
export function readEntry(root: string, path: string): Entry | undefined {
  const text = readTaskText(root, path);
  if (typeof text === 'string') return lazyEntry(path, text);
  const task = text && unreadableTask(path, text);
  return task && entryOf(task);
}

/** Reads every task file, and parses only those that are asked about. No cache is involved. */
export function loadBoard({ root }: { root: string }): Board {
  const entries = taskPaths(root)
    .map((path) => readEntry(root, path))
    .filter((entry) => entry !== undefined);
  if (entries.length === 0) requireBoard(root);
  return new Board(entries);
}
