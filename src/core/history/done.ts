import type { Reason } from '../gate/reason';
import { command } from '../gate/subject';
import { groupBy } from '../group';
import { stateOfPath } from '../paths';
import { idInName, stemOf } from '../task/ids';
import { readTask } from '../task/read';
import type { Task } from '../task/task';
import { type Commit, type Edit, inEvery, type TextOf } from './commit';
import type { LedgerEdit } from './ledgers';

/** A task that a commit puts in done, or whose spec or criteria it changes there. */
export interface DoneEdit {
  kind: 'arrived' | 'altered';
  task: Task;
}

/** Where file names ignore case, `work/Done/` is checked out as the done folder. */
function asCheckedOut(path: string): string {
  return path.replace(/^work\/done(?=\/|$)/i, 'work/done');
}

export function isInDone(path: string): boolean {
  return stateOfPath(asCheckedOut(path)) === 'done' && !/\/\.[^/]*$/.test(path);
}

/** A link in the place of the done folder would show other files as done. */
export function doneFolderReplaced(edits: readonly Edit[]): Reason[] {
  return edits
    .filter(({ path, after }) => after && asCheckedOut(path) === 'work/done')
    .map(({ path }) => ({
      code: 'done-not-a-folder',
      message: `${path} is not a folder.`,
      fix: 'Make it a real folder again.',
    }));
}

export function doneEdits(commit: Commit, ledgers: readonly LedgerEdit[], textOf: TextOf): DoneEdit[] {
  const renumbered = new Map(
    ledgers.flatMap(({ added }) =>
      added.flatMap((record) => (record.type === 'renumbered' ? [[record.to, record.from] as const] : [])),
    ),
  );
  const lists = commit.edits.map((edits) =>
    againstParent(
      edits.filter(({ path }) => isInDone(path)),
      renumbered,
      textOf,
    ),
  );
  // What one side of a merge moved to done and the other edited is a changed task, not a new one.
  const altered = new Set(lists.flat().flatMap(({ kind, task }) => (kind === 'altered' ? task.path : [])));
  return inEvery(lists, ({ task }) => task.path).map(({ task }) => ({
    kind: altered.has(task.path) ? 'altered' : 'arrived',
    task,
  }));
}

/** Each file that was in done accounts for one that is there now, so a rename is no arrival and a copy is. */
function againstParent(edits: Edit[], renumbered: Map<string, string>, textOf: TextOf): DoneEdit[] {
  const side = (which: 'before' | 'after'): Task[] =>
    edits.flatMap(({ path, [which]: blob }) => (blob && readTask(asCheckedOut(path), textOf(blob))) ?? []);
  const earlier = groupBy(side('before'), keyOf);

  return side('after').flatMap((task): DoneEdit[] => {
    const was =
      earlier.get(keyOf(task))?.shift() ?? earlier.get(renumbered.get(task.id)?.toLowerCase() ?? '')?.shift();
    if (!was) return [{ kind: 'arrived', task }];
    return promisesOf(was) === promisesOf(task) ? [] : [{ kind: 'altered', task }];
  });
}

/** A file with no id but its own name is known by its spec, so that it too can be renamed. */
function keyOf(task: Task): string {
  return idInName(task.path) === undefined && task.id === stemOf(task.path)
    ? task.specDigest
    : task.id.toLowerCase();
}

function promisesOf({ specDigest, criteria }: Task): string {
  return specDigest + criteria.map(({ checked }) => Number(checked)).join('');
}

export function doneAltered(task: Task): Reason {
  return {
    code: 'done-altered',
    message: `The spec or criteria of ${task.id} changed while it is in done.`,
    fix: `Undo the edit and file new work as a new task, or reopen it first with ${command('move', task, 'review')}.`,
  };
}
