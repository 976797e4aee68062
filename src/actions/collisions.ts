import { matcher } from '../core/globs';
import { CODE_ONLY } from '../core/patch';
import type { TaskHead } from '../core/task/task';
import { loadBoard } from '../host/board-files';
import { Git } from '../host/git';
import { pathsBetween } from '../host/history/log';
import { readLedger } from '../host/ledger-files';
import { uncommittedIn } from '../host/uncommitted';
import { forkOf } from '../host/work/fork';
import { baseOf } from '../host/work/inspect';
import type { Workspace } from '../host/workspace';
import { worktreeOf } from '../host/worktrees';
import type { Context } from './context';

export interface Collision {
  task: string;
  other: string;
  paths: string[];
}

/** What a task has changed so far, committed or not. */
async function touchedBy(ws: Workspace, task: TaskHead): Promise<string[]> {
  if (!task.worktree)
    return (await uncommittedIn(ws.root)).filter(matcher(task.scope.length > 0 ? task.scope : ['**']));
  const worktree = worktreeOf(ws, task.id);
  if (!worktree) return [];
  const ledger = readLedger(ws, task.id);
  const [[base], [tip], uncommitted] = await Promise.all([
    ws.git.commits([baseOf(ws.config, ledger)]),
    new Git(worktree.top).commits(['HEAD']),
    uncommittedIn(worktree.top, worktree.marker.provided),
  ]);
  const fork = base !== undefined && tip !== undefined && (await forkOf(ws.git, ledger, base, tip));
  if (!fork) return uncommitted;
  return [...uncommitted, ...(await pathsBetween(ws.git, fork.from, tip, CODE_ONLY))];
}

/** Tasks under way whose real changes touch the same files: one entry for each side. A warning, not a gate. */
export async function findCollisions(
  { ws }: Pick<Context, 'ws'>,
  board = loadBoard(ws),
): Promise<Collision[]> {
  const tasks = [...board.heads('active'), ...board.heads('review')];
  if (tasks.length < 2) return [];
  const touchers = new Map<string, string[]>();
  for (const task of tasks) {
    // A worktree may be removed at any moment.
    for (const path of new Set(await touchedBy(ws, task).catch(() => [])))
      touchers.set(path, [...(touchers.get(path) ?? []), task.id]);
  }
  const collisions = new Map<string, Collision>();
  for (const [path, ids] of touchers) {
    for (const [task, other] of ids.flatMap((a) => ids.filter((b) => b !== a).map((b) => [a, b] as const))) {
      const key = JSON.stringify([task, other]);
      const collision = collisions.get(key) ?? { task, other, paths: [] };
      collision.paths.push(path);
      collisions.set(key, collision);
    }
  }
  return [...collisions.values()];
}
