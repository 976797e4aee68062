// On the path of every edit by an agent with a task, so it loads neither the board nor the markdown parser.
import { join } from 'node:path';
import { parseConfig } from '../core/config/parse';
import type { Concern } from '../core/guard/screen';
import { CONFIG_PATH, WORK_DIR } from '../core/paths';
import { boundsOf, type Bounds } from '../core/scope';
import { readHead } from '../core/task/head';
import type { TaskHead } from '../core/task/task';
import { namesIn, readText } from './files';
import { readTerritory } from './territory';

/** A task in active or review, found by its file's name. Undefined if it is elsewhere, or named otherwise. */
function runningTask(root: string, id: string): TaskHead | undefined {
  for (const folder of [`${WORK_DIR}/active`, `${WORK_DIR}/review`]) {
    for (const name of namesIn(join(root, folder)).filter((it) => it.startsWith(id))) {
      const read = readHead(`${folder}/${name}`, readText(join(root, folder, name)) ?? '');
      if (read?.head.id === id && read.problems.length === 0) return read.head;
    }
  }
  return undefined;
}

/** Where a task may write, before what a person has accepted since. */
export function readBounds(root: string, task: TaskHead): Bounds {
  const { protectedPaths } = parseConfig(readText(join(root, CONFIG_PATH)));
  return { task, territory: readTerritory({ root }, task.role), protectedPaths, accepted: [] };
}

type CodeWrite = Extract<Concern, { kind: 'code' }>;

function boundsTest({ checkout, task: id }: CodeWrite): (path: string) => boolean {
  const task = runningTask(checkout.root, id);
  if (!task || task.worktree !== (checkout.task !== undefined)) return () => false;
  const breach = boundsOf(readBounds(checkout.root, task));
  return (path) => breach(path) === undefined;
}

/** A test that reads each task's bounds once. A no is not final: the path may be ignored, or accepted. */
export function plainlyInBounds(): (write: CodeWrite) => boolean {
  const tests = new Map<string, (path: string) => boolean>();
  return (write) => {
    const key = `${write.checkout.top}\0${write.task}`;
    const test = tests.get(key) ?? boundsTest(write);
    tests.set(key, test);
    return !write.isFolder && test(write.path);
  };
}
