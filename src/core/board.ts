import { groupBy } from './group';
import { Fault } from './outcome';
import { stateOfPath } from './paths';
import { readHead } from './task/head';
import { IdIndex } from './task/id-index';
import { sortedById } from './task/ids';
import { readTask } from './task/read';
import type { State, Task, TaskHead } from './task/task';
import { withTwins } from './task/twins';
import { some } from './words';

/** One task file. Its head and its whole are read only when asked for. */
export interface Entry {
  id: string;
  path: string;
  state: State;
  /** False only when the file certainly names no parent. */
  mayHaveParent: boolean;
  head(): TaskHead;
  task(): Task;
}

export function entryOf(task: Task): Entry {
  const { id, path, state } = task;
  return { id, path, state, mayHaveParent: task.parent !== undefined, head: () => task, task: () => task };
}

/** A file that opens with a plain id which its name repeats has that id, whether or not the rest parses. */
const PLAIN_OPENING = /^---\r?\nid: *([A-Za-z]+-\d+) *\r?\n(?![ \t])/;

class LazyEntry implements Entry {
  private whole?: Task;
  private namesParent?: boolean;

  constructor(
    readonly id: string,
    readonly path: string,
    readonly state: State,
    private readonly text: string,
    private readonly keepsWhole: boolean,
    private front?: TaskHead,
  ) {}

  get mayHaveParent(): boolean {
    if (this.front) return this.front.parent !== undefined;
    return (this.namesParent ??= /^["']?parent/im.test(this.text.slice(0, this.text.indexOf('\n---'))));
  }

  head(): TaskHead {
    return (this.front ??= this.whole ?? readHead(this.path, this.text)?.head) as TaskHead;
  }

  task(): Task {
    const task = this.whole ?? readTask(this.path, this.text);
    if (this.keepsWhole) this.whole = task;
    return task as Task;
  }
}

/** Undefined when the file is not a task. A parsed task is larger than its text, so a process that stays may not keep it. */
export function lazyEntry(path: string, text: string, keepsWhole = true): Entry | undefined {
  const state = stateOfPath(path);
  if (state === undefined) return undefined;
  const opening = PLAIN_OPENING.exec(text)?.[1];
  if (opening !== undefined && path.startsWith(`/${opening}-`, path.lastIndexOf('/')))
    return new LazyEntry(opening, path, state, text, keepsWhole);
  const head = readHead(path, text)?.head;
  return head && new LazyEntry(head.id, path, state, text, keepsWhole, head);
}

/** Every task at one moment. Immutable, so that what it works out it can keep. */
export class Board {
  private readonly ids: IdIndex<Entry>;
  private byParent?: Map<string, Entry[]>;
  private byState?: Map<string, Entry[]>;

  constructor(readonly entries: readonly Entry[]) {
    this.ids = new IdIndex(entries);
  }

  static of(tasks: Iterable<Task>): Board {
    return new Board(Array.from(tasks, entryOf));
  }

  /** The files that a reference could mean, in any spelling of an id. */
  find(ref: string): Entry[] {
    return this.ids.find(ref);
  }

  /** The one task that a user means, by id or by its file's path. Throws if there is none, or several. */
  get(ref: string): Task {
    return this.withTwins(this.entry(ref).task());
  }

  /** As `get`, before the file is parsed. */
  entry(ref: string): Entry {
    // One look-up does not pay for indexing the whole board.
    const digits = /[1-9]\d*$/.exec(ref)?.[0] ?? '';
    const found =
      this.ids.exactly(ref) ?? new IdIndex(this.entries.filter(({ id }) => id.endsWith(digits))).find(ref);
    const [entry, ...others] = found.length > 0 ? found : this.entries.filter(({ path }) => path === ref);
    if (!entry)
      throw new Fault('unknown-task', `There is no task ${ref}.`, 'See the ids with `workgate list`.');
    if (others.some((other) => other.id.toLowerCase() !== entry.id.toLowerCase())) {
      throw new Fault(
        'ambiguous-task',
        `${ref} could mean ${some(found.map(({ id }) => id))}.`,
        'Give the whole id.',
      );
    }
    return entry;
  }

  /** The task, with a problem added if another file has its id. */
  withTwins(task: Task): Task {
    return withTwins(task, this.ids.exactly(task.id));
  }

  inState(state: State): Entry[] {
    return (this.byState ??= groupBy(this.entries, (entry) => entry.state)).get(state) ?? [];
  }

  heads(state?: State): TaskHead[] {
    return (state ? this.inState(state) : this.entries).map((entry) => entry.head());
  }

  /** In natural order of id. */
  tasks(state?: State): Task[] {
    return sortedById(state ? this.inState(state) : this.entries).map((entry) =>
      this.withTwins(entry.task()),
    );
  }

  children(id: string): Entry[] {
    this.byParent ??= groupBy(this.entries, (entry) => {
      const parent = entry.mayHaveParent ? entry.head().parent : undefined;
      return parent === undefined ? undefined : this.find(parent)[0]?.id;
    });
    return (this.byParent.get(id) ?? []).filter((child) => child.id !== id);
  }
}
