import type { Reason } from '../../core/gate/reason';
import { command } from '../../core/gate/subject';
import { branchOf } from '../../core/paths';
import { shellWord, some } from '../../core/words';
import { operationIn } from '../commit/readiness';
import { Git } from '../git';
import { innerRepositoryReasons } from '../inner-repositories';
import { branchIn } from '../place';
import type { Workspace } from '../workspace';
import { isMissing, type TaskWorktree, whyStray, worktreeOf } from '../worktrees';

/** Why a commit in the worktree would not go onto the task's branch. A merge may be concluded there. */
export async function offBranch(worktree: TaskWorktree): Promise<Reason | undefined> {
  const operation = operationIn(worktree);
  if (operation !== undefined && operation !== 'merge') {
    const fix = `Finish it, or run \`git ${operation} --abort\` there.`;
    return { code: 'worktree-busy', message: `${worktree.top} is in the middle of a ${operation}.`, fix };
  }
  const [wanted, actual] = [branchOf(worktree.marker.task), branchIn(worktree)];
  if (actual === wanted) return undefined;
  const merge =
    actual === undefined ? 'merge the commit that it is on' : `run \`git merge ${shellWord(actual)}\``;
  const [tip] = await new Git(worktree.top).commits([`refs/heads/${wanted}`]);
  return {
    code: 'worktree-off-branch',
    message: `${worktree.top} is not on ${wanted}, and only what is on that branch lands.`,
    fix:
      tip === undefined
        ? `There, run \`git switch -c ${wanted}\`.`
        : `There, run \`git switch ${wanted}\`, and then ${merge}.`,
  };
}

/** Why these paths of a worktree must not go into a commit as they are. */
export async function uncommittable(
  { top, marker }: TaskWorktree,
  paths: readonly string[],
): Promise<Reason[]> {
  const reasons = await innerRepositoryReasons(top, paths);
  const changed = new Set(paths);
  const included = marker.included.filter((path) => changed.has(path));
  const tracked =
    included.length === 0
      ? []
      : await new Git(top).list(['ls-files', '-z', '--', ...included.map((path) => `:(literal)${path}`)]);
  if (tracked.length > 0) {
    reasons.push({
      code: 'included-file',
      message: `The change adds ${some(tracked)}, which .worktreeinclude copied from your checkout and which may hold secrets.`,
      fix: `In the task's worktree, run \`git rm --cached ${tracked.slice(0, 3).map(shellWord).join(' ')}\`. If it was committed, amend that commit.`,
    });
  }
  return reasons;
}

/** An empty change is believed only while the worktree can be looked at. */
function lostWith(id: string): Reason {
  return {
    code: 'worktree-missing',
    message: `The worktree of ${id} is gone, and its branch holds no change.`,
    fix: `If it was moved, run \`workgate doctor --fix\` in it. Otherwise ${command('start', { id })} makes a new one.`,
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
  if (!worktree)
    return [whyStray(ws, id) ?? (paths.length === 0 && isMissing(ws, id) ? lostWith(id) : [])].flat();
  const elsewhere = await offBranch(worktree);
  if (elsewhere && !(await new Git(worktree.top).isAncestor('HEAD', tip))) return [elsewhere];
  return uncommittable(worktree, paths);
}
