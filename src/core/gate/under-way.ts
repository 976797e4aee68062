import type { Board } from '../board';
import { fixedPrefix, overlaps } from '../globs';
import { addTo } from '../group';
import type { TaskHead } from '../task/task';

/** The folders that a glob is certain to stay inside, outermost first. The last is its home. */
function foldersOf(glob: string): string[] {
  const names = fixedPrefix(glob).split('/').slice(0, -1);
  return ['', ...names.map((_name, depth) => names.slice(0, depth + 1).join('/'))];
}

/** The tasks in active and review, indexed so that judging a whole column against them is not quadratic. */
class UnderWay {
  readonly active: TaskHead[];
  readonly alone: TaskHead[];
  readonly inCheckout: TaskHead[];
  private readonly atHome = new Map<string, TaskHead[]>();
  private readonly within = new Map<string, TaskHead[]>();

  constructor(board: Board) {
    this.active = board.heads('active');
    this.alone = this.active.filter((task) => !task.parallelizable);
    this.inCheckout = this.active.filter((task) => !task.worktree);
    for (const task of [...this.active, ...board.heads('review')]) {
      for (const folders of task.scope.map(foldersOf)) {
        addTo(this.atHome, folders.at(-1) ?? '', task);
        for (const folder of folders.slice(0, -1)) addTo(this.within, folder, task);
      }
    }
  }

  /** Two globs can overlap only if the home of one holds the home of the other. */
  overlapping(scope: readonly string[]): TaskHead[] {
    const near = scope
      .map(foldersOf)
      .flatMap((folders) => [
        ...folders.flatMap((folder) => this.atHome.get(folder) ?? []),
        ...(this.within.get(folders.at(-1) ?? '') ?? []),
      ]);
    return [...new Set(near)].filter((other) => overlaps(scope, other.scope));
  }
}

const byBoard = new WeakMap<Board, UnderWay>();

export function underWay(board: Board): UnderWay {
  const known = byBoard.get(board) ?? new UnderWay(board);
  byBoard.set(board, known);
  return known;
}
