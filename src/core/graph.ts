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
function explore(root: Entry, needs: (entry: Entry) => Entry[], groups: Map<Entry, Entry[]>): void {
  const order = new Map<Entry, number>();
  const open: Entry[] = [];
  const path: { entry: Entry; needs: Entry[]; position: number; low: number }[] = [];
  const enter = (entry: Entry): void => {
    order.set(entry, open.length);
    path.push({ entry, needs: needs(entry), position: open.length, low: open.length });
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
  for (const root of roots) if (!groups.has(root)) explore(root, (entry) => needsOf(board, entry), groups);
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

/** How unfinished tasks wait for each other. */
export interface Chains {
  /** The longest chain of unfinished tasks, first to last. Empty when no unfinished task waits for another. */
  criticalPath: string[];
  /** For each unfinished task, the length of the longest chain of unfinished tasks that waits for it. */
  chainBehind: Map<string, number>;
  /** For each unfinished task, the unfinished tasks that wait for it directly. */
  waiting: Map<string, string[]>;
}

export interface Graph extends Chains {
  cycles: string[][];
}

const isUnfinished = ({ state }: Entry): boolean => state !== 'done';

export function graphOf(board: Board): Graph {
  const groups = new Set(groupsFrom(board, board.entries.filter(isUnfinished)).values());
  const cycles = [...groups].filter((group) => isCycle(board, group));
  return { ...chainsOf(board), cycles: cycles.map((group) => group.map(({ id }) => id)) };
}

/** Parses no task in done, which is most of an old board. */
export function chainsOf(board: Board): Chains {
  const unfinished = board.entries.filter(isUnfinished);
  const openNeeds = (entry: Entry): Entry[] => needsOf(board, entry).filter(isUnfinished);
  const groups = new Map<Entry, Entry[]>();
  for (const entry of unfinished) if (!groups.has(entry)) explore(entry, openNeeds, groups);
  const chainBehind = new Map(unfinished.map(({ id }) => [id, 0]));
  const waiting = new Map(unfinished.map(({ id }) => [id, [] as string[]]));
  const nextInChain = new Map<string, string>();

  for (const group of [...new Set(groups.values())].reverse()) {
    const members = new Set(group);
    for (const entry of group) {
      const length = (chainBehind.get(entry.id) ?? 0) + 1;
      for (const need of openNeeds(entry)) {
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
  return { criticalPath: [...criticalPath], chainBehind, waiting };
}

export function priorityRank(task: Pick<TaskHead, 'priority'>): number {
  return PRIORITIES.indexOf(task.priority ?? 'medium');
}

/** The order to start tasks in: by priority, then by the chain that waits behind each, then by id. */
export function inQueueOrder<T extends TaskHead>(chains: Chains, tasks: readonly T[]): T[] {
  const behind = (task: T): number => chains.chainBehind.get(task.id) ?? 0;
  return sortedById(tasks).sort((a, b) => priorityRank(a) - priorityRank(b) || behind(b) - behind(a));
}
