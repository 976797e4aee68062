import { isBoardPath } from '../../core/paths';
import { Git } from '../git';

export interface Staged {
  /** Those that now differ from HEAD. */
  staged: string[];
  /** Ignored by git, or holding changes of the user's that they had not staged. */
  unstaged: string[];
}

/** Notes which files hold unstaged work. Ask before writing anything, and give the answer to `stage`. */
export async function unstagedWork(top: string): Promise<Set<string>> {
  return new Set(await new Git(top).list(['ls-files', '-z', '--modified', '--others', '--exclude-standard']));
}

/** Stages Workgate's files, and none of the user's work. Board files go in even if a pattern such as `bin/` ignores them. */
export async function stage(
  top: string,
  paths: readonly string[],
  theirs: ReadonlySet<string>,
): Promise<Staged> {
  const git = new Git(top);
  const ignored = await git.ask(['check-ignore', '-z', '--stdin'], { input: paths.join('\0') });
  const held = new Set([...theirs, ...(ignored?.split('\0') ?? [])]);
  const mayStage = (path: string): boolean => isBoardPath(path) || !held.has(path);
  const wanted = paths.filter(mayStage);
  await git.bytes(['update-index', '--add', '--remove', '-z', '--stdin'], { input: wanted.join('\0') });
  const differing = new Set(await git.list(['diff', '--cached', '-z', '--name-only', '--no-renames']));
  const staged = wanted.filter((path) => differing.has(path));
  return { staged, unstaged: paths.filter((path) => !mayStage(path)) };
}
