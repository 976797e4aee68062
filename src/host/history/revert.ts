import { parsePatch, PATCH_OPTIONS } from '../../core/patch';
import { ROADMAP_PATH } from '../../core/paths';
import type { Git } from '../git';
import type { Head } from './log';

/**
 * Whether a commit exactly undoes the last one that touched `path`, or the merge which brought that in.
 * Its message has no say. The roadmap is left out, since its rows conflict with those beside them.
 */
export async function isExactRevert(git: Git, { id, parents }: Head, path: string): Promise<boolean> {
  const [parent, other] = parents;
  if (parent === undefined || other !== undefined) return false;
  const digestOf = async (from: string, to: string): Promise<string> => {
    const patch = await git.bytes([
      'diff-tree',
      ...PATCH_OPTIONS,
      from,
      to,
      '--',
      `:(top,exclude)${ROADMAP_PATH}`,
    ]);
    return parsePatch(patch.toString('latin1')).digest;
  };
  const undone = await digestOf(id, parent);
  for (const walk of [[], ['--first-parent']]) {
    const last = await git.text(['rev-list', '-1', ...walk, parent, '--', `:(top,literal)${path}`]);
    const [before] = last === '' ? [] : await git.commits([`${last}^`]);
    if (before !== undefined && (await digestOf(before, last)) === undone) return true;
  }
  return false;
}
