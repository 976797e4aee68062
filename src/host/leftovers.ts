import { copyFileSync, lstatSync } from 'node:fs';
import { join } from 'node:path';
import { type Refusal, refuse } from '../core/outcome';
import { SETTINGS_DIR, WORK_DIR } from '../core/paths';
import { some } from '../core/words';
import { operationIn } from './commit/readiness';
import { namesIn, readText, remove } from './files';
import { Git, type GitOptions } from './git';
import { uncommittedIn } from './uncommitted';
import { offBranch, uncommittable } from './work/astray';
import type { TaskWorktree } from './worktrees';

function stage(git: Git, paths: readonly string[], env?: GitOptions['env']): Promise<Buffer> {
  const names = paths.map((path) => path.replace(/\/$/, ''));
  // Where a file has become a folder, adding what is in the folder replaces it.
  const becameFolder = (name: string): boolean =>
    namesIn(join(git.cwd, name)).length > 0 && names.some((other) => other.startsWith(`${name}/`));
  const input = names.map((name) => (becameFolder(name) ? '' : `${name}\0`)).join('');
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
  const [git, operation] = [new Git(top), operationIn(worktree)];
  const paths = await uncommittedIn(top, marker.provided);
  const elsewhere = await offBranch(worktree);
  const reasons = elsewhere ? [elsewhere] : await uncommittable(worktree, paths);
  if (reasons.length > 0) return { ok: false, reasons };
  if (paths.length === 0 && operation === undefined) return undefined;

  // Git's output is read as UTF-8, so any other name cannot be given back to it.
  const garbled = paths.filter((path) => path.includes('\ufffd'));
  if (garbled.length > 0)
    return refuse(
      'file-name',
      `A file name is not UTF-8: ${some(garbled)}.`,
      'Rename the file, or commit it with git.',
    );

  // Adding a file tells git that its conflict is resolved, whatever it holds.
  const unmerged = await git.list([
    'diff',
    '--name-only',
    '-z',
    operation ? 'MERGE_HEAD' : '--diff-filter=U',
  ]);
  const hasMarkers = (path: string): boolean =>
    lstatSync(join(top, path), { throwIfNoEntry: false })?.isFile() === true &&
    /^<{7} /m.test(readText(join(top, path)) ?? '');
  const unresolved = unmerged.filter((path) => paths.includes(path) && hasMarkers(path));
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
