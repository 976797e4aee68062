import type { Ledger } from '../../core/ledger/ledger';
import type { Git } from '../git';

export interface Fork {
  /** Where the branch's own change starts. */
  from: string;
  /** Git's merge base, which is older than `from` once the base has been rebased. */
  mergeBase: string;
}

function lines(text: string): string[] {
  return text.split('\n').filter(Boolean);
}

/** Undefined when the branch and the base share no history. */
export async function forkOf(git: Git, ledger: Ledger, base: string, tip: string): Promise<Fork | undefined> {
  const mergeBase = await git.ask(['merge-base', base, tip]);
  if (mergeBase === undefined) return undefined;
  if (mergeBase === tip) return { mergeBase, from: await startOfMerged(git, ledger, base, tip) };

  // Commits that a rebase took off the base are still under the branch, but are not the task's.
  const beyond = new Set(lines(await git.text(['rev-list', '--ancestry-path', `${mergeBase}..${tip}`])));
  const recorded = ledger.records.flatMap((record) =>
    record.type !== 'moved' && 'from' in record ? (record.from ?? []) : [],
  );
  return { mergeBase, from: recorded.findLast((from) => beyond.has(from)) ?? mergeBase };
}

/** Where the change of a branch started, now that the base holds its commits. The tip itself if it has none. */
async function startOfMerged(git: Git, ledger: Ledger, base: string, tip: string): Promise<string> {
  const last = ledger.records.findLast((record) => 'code' in record && 'commit' in record);
  const seen =
    last && 'code' in last && 'commit' in last && last.from !== undefined
      ? { from: last.from, commit: last.commit }
      : undefined;
  if (seen?.commit === tip) return seen.from;

  // The oldest commit on the base's own line that holds the tip either merged it, or follows it directly.
  const holding = new Set(lines(await git.text(['rev-list', '--ancestry-path', `${tip}..${base}`])));
  const line = lines(await git.text(['rev-list', '--first-parent', '--parents', `${tip}..${base}`])).map(
    (each) => each.split(' '),
  );
  const [, before = tip] = line.findLast(([commit = '']) => holding.has(commit)) ?? [];
  if (before !== tip) return (await git.ask(['merge-base', before, tip])) ?? tip;

  // Rebased and fast-forwarded: it has as many commits as when it was last seen.
  if (!seen) return tip;
  const { stdout } = await git.attempt([
    'rev-list',
    '--count',
    '--no-merges',
    `${seen.from}..${seen.commit}`,
  ]);
  const [start] = await git.commits([`${tip}~${Number(stdout.toString())}`]);
  return start ?? tip;
}
