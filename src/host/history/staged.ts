import { join, resolve } from 'node:path';
import { readText } from '../files';
import { Git } from '../git';
import type { Checkout } from '../place';
import type { Head } from './log';

async function scratch(git: Git, tree: string, parents: string[]): Promise<Head> {
  const options = ['--no-gpg-sign', ...parents.flatMap((parent) => ['-p', parent]), '-m', 'Staged'];
  return { id: await git.text(['commit-tree', ...options, tree]), parents, subject: '' };
}

/** The commit that git is about to make, on no branch. `commit -a` and `commit PATH` stage in an index of their own. */
export async function stagedCommit({ top, gitDir }: Checkout, index: string | undefined): Promise<Head> {
  const git = new Git(top);
  const merging = readText(join(gitDir, 'MERGE_HEAD'))?.split('\n').filter(Boolean) ?? [];
  const [tree, parents] = await Promise.all([
    git.text(['write-tree'], { env: index === undefined ? {} : { GIT_INDEX_FILE: resolve(top, index) } }),
    git.commits(['HEAD', ...merging]),
  ]);
  return scratch(
    git,
    tree,
    parents.filter((parent) => parent !== undefined),
  );
}

/**
 * The same tree in HEAD's place, if this may be `commit --amend`. Git tells its hook only by keeping HEAD's
 * author date, so `reference-transaction` has the last word.
 */
export async function asAmendment(
  { top }: Checkout,
  { id, parents }: Head,
  authorDate: string | undefined,
): Promise<Head | undefined> {
  const [git, [head, merged]] = [new Git(top), parents];
  if (head === undefined || merged !== undefined) return undefined;
  const [time, ...earlier] = (
    await git.text(['rev-list', '-1', '--no-commit-header', '--format=%at %P', head])
  ).split(' ');
  return authorDate?.startsWith(`@${time ?? ''} `) ? scratch(git, `${id}^{tree}`, earlier) : undefined;
}
