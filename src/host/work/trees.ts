import { digest } from '../../core/digest';
import { matcher, placesOf } from '../../core/globs';
import { isBoardPath } from '../../core/paths';
import type { Git } from '../git';

const pathOf = (entry: string): string => entry.slice(entry.indexOf('\t') + 1);

/** The top-level entries of a commit or tree, parted into code and board. */
export interface Top {
  code: string[];
  board: string[];
}

export async function topOf(git: Git, tree: string): Promise<Top> {
  const entries = await git.list(['ls-tree', '-z', tree]);
  return {
    code: entries.filter((entry) => !isBoardPath(pathOf(entry))),
    board: entries.filter((entry) => isBoardPath(pathOf(entry))),
  };
}

/** Names a tree whatever its board files, so that a board commit does not unsettle a check. */
export function treeDigest({ code }: Pick<Top, 'code'>): string {
  return digest(code.join('\0'));
}

export function writeTop(git: Git, { code, board }: Top): Promise<string> {
  return git.text(['mktree', '-z'], { input: [...code, ...board].map((entry) => `${entry}\0`).join('') });
}

/** The code digest of a task with no branch: the files in its scope. */
export async function scopeDigest(git: Git, commit: string, scope: readonly string[]): Promise<string> {
  const inScope = matcher(scope);
  const entries = await git.list(['ls-tree', '-r', '-z', commit, '--', ...placesOf(scope)]);
  return treeDigest({
    code: entries.filter((entry) => inScope(pathOf(entry)) && !isBoardPath(pathOf(entry))),
  });
}
