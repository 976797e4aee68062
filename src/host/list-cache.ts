import { lstatSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { type TaskJson, taskJson } from '../core/task/json';
import { readText, writeAtomically } from './files';
import { readTaskText } from './task-files';
import type { Workspace } from './workspace';

/** For each path, what its file looked like and what it read as: null if it is not a task. */
type Cached = [path: string, stamp: string, task: TaskJson | null];

/** A file's time may not show a second edit that follows the first this soon. Some systems keep whole seconds. */
function settlingMs(time: number): number {
  return time % 1000 === 0 ? 2000 : 50;
}

const IF_THERE = { throwIfNoEntry: false } as const;

function stampOf(file: string): { stamp: string; changed: number } {
  const { ino = 0, size = 0, ctimeMs = 0 } = lstatSync(file, IF_THERE) ?? {};
  return { stamp: `${ino} ${size} ${Math.round(ctimeMs)}`, changed: ctimeMs };
}

/** The cache only saves time, so one that is missing, damaged or cannot be written is as good as none. */
function orNothing<T>(attempt: () => T): T | undefined {
  try {
    return attempt();
  } catch {
    return undefined;
  }
}

/** Reads tasks for display, parsing only the files that changed since the last time. No gate may use this. */
export async function readListed(ws: Workspace, paths: readonly string[]): Promise<TaskJson[]> {
  const file = (): string => join(ws.stateDir, 'cache', 'list.json');
  // Copies of one build share the cache, and another build, which may read differently, does not.
  const build = statSync(__filename).size;
  const saved = orNothing(() => JSON.parse(readText(file()) ?? '') as { build: number; rows: Cached[] });
  const known = new Map(saved?.build === build ? saved.rows.map((row) => [row[0], row]) : []);

  const rows: Cached[] = [];
  const now = Date.now();
  let parser: typeof import('../core/task/card') | undefined;
  let learned = 0;
  for (const path of paths) {
    const { stamp, changed } = stampOf(`${ws.root}/${path}`);
    let row = known.get(path);
    if (row?.[1] !== stamp) {
      parser ??= await import('../core/task/card');
      const text = readTaskText(ws.root, path);
      const card =
        typeof text === 'string' ? parser.readCard(path, text) : text && parser.unreadableCard(path, text);
      const keeps = changed + settlingMs(changed) < now && typeof text === 'string';
      row = [path, keeps ? stamp : '', card ? taskJson(card) : null];
      learned += Number(keeps);
    }
    rows.push(row);
  }
  // A few changed files are quicker to parse again than the whole is to write.
  if (learned > rows.length / 100) orNothing(() => writeAtomically(file(), JSON.stringify({ build, rows })));
  return rows.flatMap(([, , task]) => task ?? []);
}
