/** The columns of the board, in order. Each is a folder under `work/`. */
export const STATES = ['backlog', 'ready', 'active', 'review', 'done'] as const;
export type State = (typeof STATES)[number];

export const PRIORITIES = ['critical', 'high', 'medium', 'low'] as const;
export type Priority = (typeof PRIORITIES)[number];

export type VerdictWord = 'approve' | 'changes-requested';

/** Something wrong with a file. `line` counts from 1. */
export interface Problem {
  code:
    'front-matter' | 'field' | 'conflict-markers' | 'encoding' | 'too-large' | 'unreadable' | 'duplicate-id';
  message: string;
  line: number;
}

export interface Box {
  text: string;
  checked: boolean;
}

/** What a task's path and front matter say. Cheap to read, and enough to relate tasks to each other. */
export interface TaskHead {
  id: string;
  state: State;
  /** From the repository's root, with forward slashes. */
  path: string;
  /** The `agent` key. */
  role?: string;
  tool?: string;
  parent?: string;
  priority?: Priority;
  risk?: string;
  labels: string[];
  dependsOn: string[];
  scope: string[];
  mustNotTouch: string[];
  parallelizable: boolean;
  worktree: boolean;
}

export interface Task extends TaskHead {
  title: string;
  criteria: Box[];
  todos: Box[];
  /** Null when the file has no Open questions section. */
  openQuestions: string[] | null;
  /** What the Verdict section says. Only the ledger makes it true. */
  verdict: VerdictWord | null;
  specDigest: string;
  problems: Problem[];
}

export function isState(word: string): word is State {
  return (STATES as readonly string[]).includes(word);
}

export function isBefore(a: State, b: State): boolean {
  return STATES.indexOf(a) < STATES.indexOf(b);
}

/** Undefined after done. */
export function nextState(state: State): State | undefined {
  return STATES[STATES.indexOf(state) + 1];
}
