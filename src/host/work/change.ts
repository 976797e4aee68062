import type { FileChange } from '../../core/change';
import type { Config } from '../../core/config/schema';
import type { Finding } from '../../core/findings/finding';
import { changeFindings, pathsToCompare } from '../../core/findings/raise';
import { type Change, CODE_ONLY, parsePatch, PATCH_OPTIONS } from '../../core/patch';
import type { Git } from '../git';

/** The change between two commits or trees, board files aside. */
export async function changeBetween(git: Git, from: string, to: string): Promise<Change> {
  return parsePatch(
    (await git.bytes(['diff-tree', ...PATCH_OPTIONS, from, to, ...CODE_ONLY])).toString('latin1'),
  );
}

/** What code finds in these files of a change: weakened tests, and size. */
export async function findingsIn(
  git: Git,
  from: string,
  to: string,
  files: readonly FileChange[],
  config: Config,
): Promise<Finding[]> {
  const paths = pathsToCompare(files, config);
  const texts = await git.texts(paths.flatMap((path) => [`${from}:${path}`, `${to}:${path}`]));
  const versions = paths.map((path, index) => ({
    path,
    before: texts[2 * index] ?? null,
    after: texts[2 * index + 1] ?? null,
  }));
  return changeFindings(files, versions, config);
}
