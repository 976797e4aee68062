import type { Reason } from '../../core/gate/reason';
import { branchOf } from '../../core/paths';
import { shellWord } from '../../core/words';
import { Git } from '../git';
import { innerRepositoryReasons } from '../inner-repositories';
import { branchIn } from '../place';
import type { Workspace } from '../workspace';
import { movedWorktree, type TaskWorktree, worktreeOf } from '../worktrees';

export function offBranch(worktree: TaskWorktree): Reason | undefined {
  const [wanted, actual] = [branchOf(worktree.marker.task), branchIn(worktree)];
  if (actual === wanted) return undefined;
  const merge =
    actual === undefined ? 'merge the commit that it is on' : `run \`git merge ${shellWord(actual)}\``;
  return {
    code: 'worktree-off-branch',
    message: `${worktree.top} is not on ${wanted}, and only what is on that branch lands.`,
    fix: `There, run \`git switch ${wanted}\`, and then ${merge}.`,
  };
}

/** Work of a task that its branch does not hold and that a commit would not put there. `paths` are those it changes. */
export async function astrayOf(
  ws: Workspace,
  id: string,
  tip: string,
  paths: readonly string[],
): Promise<Reason[]> {
  const worktree = worktreeOf(ws, id);
  if (!worktree) {
    const folder = movedWorktree(ws, id);
    if (folder === undefined) return [];
    const message = `The task's worktree has moved to ${folder}, and git has lost track of it.`;
    return [{ code: 'worktree-moved', message, fix: 'Run `workgate doctor --fix`.' }];
  }
  const elsewhere = offBranch(worktree);
  if (elsewhere && !(await new Git(worktree.top).isAncestor('HEAD', tip))) return [elsewhere];
  return innerRepositoryReasons(worktree.top, paths);
}
