import { WORK_DIR } from '../../core/paths';
import { adoptionCommit, predatesWorkgate } from '../adoption';
import type { Git } from '../git';

/** Where the gate begins in a history. */
export interface Line {
  /** Whether a commit is from before Workgate, so that no rule holds for it. */
  precedes(commit: string): boolean;
  /** Whether a file that this commit puts in done came from before Workgate. */
  excuses(commit: string, path: string): boolean;
  /** Whether a file was in done when Workgate came. */
  wasDone(path: string): boolean;
}

/**
 * `from` is where a branch stood before it moved to `tip`. Until `.workgate/` is committed, the line is `from`,
 * or the tip itself if `from` has no board. This walks the whole history.
 */
export async function lineOf(git: Git, tip: string, from?: string): Promise<Line> {
  const adoption =
    (from === undefined ? undefined : await adoptionCommit(git, from)) ?? (await adoptionCommit(git, tip));
  const [board] = from === undefined ? [] : await git.objects([`${from}:${WORK_DIR}`]);
  const line = adoption ?? (board && from) ?? tip;
  const [earlier, wasDone] = await Promise.all([
    git.text(['rev-list', line, '--']),
    predatesWorkgate(git, line),
  ]);
  const before = new Set(earlier.split('\n').filter((commit) => commit !== adoption));
  return {
    precedes: (commit) => before.has(commit),
    excuses: (commit, path) => before.has(commit) || (commit === adoption && wasDone(path)),
    wasDone,
  };
}
