import type { Landing } from '../../core/gate/subject';
import { Fault } from '../../core/outcome';
import type { Change } from '../../core/patch';
import { type Git, gitFault } from '../git';
import { changeBetween } from './change';
import type { Fork } from './fork';
import { type Top, topOf, treeDigest, writeTop } from './trees';

/** How many of the base's commits to the same files are compared with the task's change. */
const SQUASH_CANDIDATES = 30;

/** What landing a branch on a base would give. Touches no checkout and no ref. */
export async function landingOf(
  git: Git,
  base: string,
  tip: string,
  tipTop: Top,
  fork: Fork,
  change: Change,
): Promise<Landing> {
  const [baseTop, fromTop] = await Promise.all([topOf(git, base), topOf(git, fork.from)]);
  const present: Landing = { kind: 'present', tree: treeDigest(baseTop), commit: base };
  if (fork.mergeBase === tip || change.files.length === 0) return present;

  let { code } = tipTop;
  if (treeDigest(fromTop) !== treeDigest(baseTop)) {
    // Both sides are put straight on the fork, so that it is the merge base, and the branch's board files stay out.
    const [ours, theirs] = await Promise.all([
      git.scratchCommit(`${base}^{tree}`, fork.from),
      writeTop(git, { code, board: fromTop.board }).then((tree) => git.scratchCommit(tree, fork.from)),
    ]);
    const args = ['merge-tree', '--write-tree', '--name-only', '--no-messages', '-z', ours, theirs];
    const result = await git.attempt(args);
    if (result.code === 129)
      throw new Fault('git-too-old', 'Merging needs git 2.38 or later.', 'Upgrade git.');
    const [tree, ...paths] = result.stdout.toString().split('\0').filter(Boolean);
    if (tree === undefined) throw gitFault(args, result);
    if (result.code !== 0)
      return (await wasSquashed(git, fork.from, base, change)) ? present : { kind: 'conflict', paths };
    ({ code } = await topOf(git, tree));
  }
  const tree = treeDigest({ code });
  return tree === present.tree
    ? present
    : { kind: 'merge', tree, merged: await writeTop(git, { code, board: baseTop.board }) };
}

/** Whether the base took this very change in one commit, and kept it, before later work changed the same lines. */
async function wasSquashed(git: Git, from: string, base: string, change: Change): Promise<boolean> {
  const paths = change.files.slice(0, 1).map(({ path }) => `:(literal)${path}`);
  const log = await git.list([
    'log',
    '-z',
    '--reverse',
    '--first-parent',
    '--no-show-signature',
    '--format=%H %B',
    `${from}..${base}`,
    '--',
    ...paths,
  ]);
  for (const commit of log.slice(0, SQUASH_CANDIDATES).map((entry) => entry.split(' ', 1)[0] ?? '')) {
    const isReverted = log.some((entry) => entry.includes(`This reverts commit ${commit}`));
    if (!isReverted && (await changeBetween(git, `${commit}^`, commit)).digest === change.digest) return true;
  }
  return false;
}
