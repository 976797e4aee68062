import { copyFileSync } from 'node:fs';
import { join } from 'node:path';
import { type Refusal, refuse } from '../core/outcome';
import { branchOf, SETTINGS_DIR, WORK_DIR } from '../core/paths';
import { some } from '../core/words';
import { operationIn } from './commit/readiness';
import { readText, remove } from './files';
import { Git, type GitOptions } from './git';
import { branchIn } from './place';
import { type TaskWorktree, uncommittedIn } from './worktrees';

function stage(git: Git, paths: readonly string[], env?: GitOptions['env']): Promise<Buffer> {
  const input = paths.map((path) => `${path.replace(/\/$/, '')}\0`).join('');
  return git.bytes(['update-index', '--add', '--remove', '--replace', '-z', '--stdin'], { input, env });
}

/** A commit, on no branch, of a checkout's HEAD with these paths as they are on disk. The checkout is untouched. */
export async function snapshot(
  { top, gitDir }: Pick<TaskWorktree, 'top' | 'gitDir'>,
  paths: readonly string[],
): Promise<string> {
  const git = new Git(top);
  const env = { GIT_INDEX_FILE: join(gitDir, `workgate-snapshot-${process.pid}`) };
  try {
    copyFileSync(join(gitDir, 'index'), env.GIT_INDEX_FILE);
    await stage(git, paths, env);
    return await git.scratchCommit(await git.text(['write-tree'], { env }), 'HEAD');
  } finally {
    remove(env.GIT_INDEX_FILE);
  }
}

/** Commits what an agent left in its worktree, since a sandboxed one cannot. That may conclude a merge. */
export async function commitLeftovers(worktree: TaskWorktree, message: string): Promise<Refusal | undefined> {
  const { top, marker } = worktree;
  const [git, operation, branch] = [new Git(top), operationIn(worktree), branchOf(marker.task)];
  if (operation !== undefined && operation !== 'merge') {
    return refuse(
      'worktree-busy',
      `${top} is in the middle of a ${operation}.`,
      `Finish it, or run \`git ${operation} --abort\` there.`,
    );
  }
  if (branchIn(worktree) !== branch)
    return refuse('worktree-busy', `${top} is not on ${branch}.`, `Bring the work back to that branch.`);

  const paths = await uncommittedIn(top, marker.provided);
  if (paths.length === 0 && operation === undefined) return undefined;
  const unmerged = await git.list(['diff', '--name-only', '-z', '--diff-filter=U']);
  const unresolved = unmerged.filter((path) => /^<{7} /m.test(readText(join(top, path)) ?? ''));
  if (unresolved.length > 0)
    return refuse(
      'conflict',
      `Conflict markers are left in ${some(unresolved)}.`,
      'Resolve them, then submit again.',
    );

  await stage(git, paths);
  await git.bytes(['reset', '--quiet', operation ? 'MERGE_HEAD' : 'HEAD', '--', WORK_DIR, SETTINGS_DIR]);
  await git.bytes(['commit', '--quiet', '--allow-empty', '--cleanup=verbatim', '--file=-'], {
    input: `${message}\n`,
  });
  return undefined;
}
