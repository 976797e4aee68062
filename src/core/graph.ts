import type { Board, Entry } from './board';
import { sortedById } from './task/ids';
import { PRIORITIES, type TaskHead } from './task/task';

/** The tasks that a task names as dependencies. A name that finds nothing is left out. */
export function dependenciesOf(board: Board, task: TaskHead): Entry[] {
  return task.dependsOn.flatMap((ref) => board.find(ref));
}

/** The dependencies that are not done, or do not exist. */
export function blockersOf(board: Board, task: TaskHead): string[] {
  return task.dependsOn.flatMap((ref) => {
    const found = board.find(ref);
    return found.length === 0 ? [ref] : found.filter(({ state }) => state !== 'done').map(({ id }) => id);
  });
}

/** What a task waits for: its dependencies and, as a parent, its sub-tasks. */
function needsOf(board: Board, entry: Entry): Entry[] {
  return [...dependenciesOf(board, entry.head()), ...board.children(entry.id)];
}

/**
 * Strongly connected groups, each after all that it needs (Tarjan's algorithm, without recursion so that
 * a chain of any depth fits). `groups` keeps what earlier calls found, so the whole board is walked once.
 */
function explore(board: Board, root: Entry, groups: Map<Entry, Entry[]>): void {
  const order = new Map<Entry, number>();
  const open: Entry[] = [];
  const path: { entry: Entry; needs: Entry[]; position: number; low: number }[] = [];
  const enter = (entry: Entry): void => {
    order.set(entry, open.length);
    path.push({ entry, needs: needsOf(board, entry), position: open.length, low: open.length });
    open.push(entry);
  };
  if (!groups.has(root)) enter(root);
  for (let step = path.at(-1); step; step = path.at(-1)) {
    const next = step.needs.pop();
    if (next) {
      const position = order.get(next);
      if (groups.has(next)) continue;
      if (position === undefined) enter(next);
      else step.low = Math.min(step.low, position);
      continue;
    }
    path.pop();
    const parent = path.at(-1);
    if (parent) parent.low = Math.min(parent.low, step.low);
    if (step.low < step.position) continue;
    const group = open.splice(step.position);
    for (const member of group) groups.set(member, group);
  }
}

const groupsByBoard = new WeakMap<Board, Map<Entry, Entry[]>>();

function groupsFrom(board: Board, roots: readonly Entry[]): Map<Entry, Entry[]> {
  const groups = groupsByBoard.get(board) ?? new Map<Entry, Entry[]>();
  groupsByBoard.set(board, groups);
  for (const root of roots) if (!groups.has(root)) explore(board, root, groups);
  return groups;
}

function isCycle(board: Board, group: Entry[]): boolean {
  return group.length > 1 || group.some((entry) => needsOf(board, entry).includes(entry));
}

/** The ids in the cycle that a task is part of; empty if there is none. */
export function cycleThrough(board: Board, id: string): string[] {
  const roots = board.find(id).slice(0, 1);
  const group = roots.flatMap((root) => groupsFrom(board, roots).get(root) ?? []);
  return isCycle(board, group) ? group.map((entry) => entry.id) : [];
}

export interface Graph {
  cycles: string[][];
  /** The longest chain of unfinished tasks, first to last. Empty when no unfinished task waits for another. */
  criticalPath: string[];
  /** For each unfinished task, the length of the longest chain of unfinished tasks that waits for it. */
  chainBehind: Map<string, number>;
  /** For each unfinished task, the unfinished tasks that wait for it directly. */
  waiting: Map<string, string[]>;
}

export function graphOf(board: Board): Graph {
  const unfinished = board.entries.filter(({ state }) => state !== 'done');
  const groups = [...new Set(groupsFrom(board, unfinished).values())];
  const chainBehind = new Map(unfinished.map(({ id }) => [id, 0]));
  const waiting = new Map(unfinished.map(({ id }) => [id, [] as string[]]));
  const nextInChain = new Map<string, string>();

  for (const group of groups.toReversed()) {
    const members = new Set(group);
    for (const entry of group.filter(({ state }) => state !== 'done')) {
      const length = (chainBehind.get(entry.id) ?? 0) + 1;
      for (const need of needsOf(board, entry).filter(({ state }) => state !== 'done')) {
        waiting.get(need.id)?.push(entry.id);
        if (members.has(need) || length <= (chainBehind.get(need.id) ?? 0)) continue;
        chainBehind.set(need.id, length);
        nextInChain.set(need.id, entry.id);
      }
    }
  }

  const longest = [...chainBehind].reduce((best, next) => (next[1] > best[1] ? next : best), ['', 0]);
  const criticalPath = new Set<string>();
  let id = longest[1] > 0 ? longest[0] : undefined;
  for (; id !== undefined && !criticalPath.has(id); id = nextInChain.get(id)) criticalPath.add(id);
  const cycles = groups
    .filter((group) => isCycle(board, group))
    .map((group) => group.map((entry) => entry.id));
  return { cycles, criticalPath: [...criticalPath], chainBehind, waiting };
}

export function priorityRank(task: Pick<TaskHead, 'priority'>): number {
  return PRIORITIES.indexOf(task.priority ?? 'medium');
}

/** The order to start tasks in: by priority, then by the chain that waits behind each, then by id. */
export function inQueueOrder<T extends TaskHead>(graph: Graph, tasks: readonly T[]): T[] {
  const behind = (task: T): number => graph.chainBehind.get(task.id) ?? 0;
  return sortedById(tasks).sort((a, b) => priorityRank(a) - priorityRank(b) || behind(b) - behind(a));
}
