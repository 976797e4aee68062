import { simpleGit } from 'simple-git';
import { Fault, reasonOf } from '../core/outcome';
import type { RemoteBranch } from './board-branch';
import { childEnvironment } from './environment';

/**
 * Pushes a commit as the user would, with their credentials and their pre-push hooks, which Git LFS relies on.
 * A rewritten branch replaces `lastPushed`, and never a commit that someone else added.
 */
export async function pushCommit(
  checkout: string,
  commit: string,
  { remote, branch }: RemoteBranch,
  lastPushed: string | undefined,
): Promise<void> {
  const git = simpleGit({ baseDir: checkout, allowEnvironment: Object.keys(childEnvironment()) });
  const ref = `refs/heads/${branch}`;
  const push = (...options: string[]): Promise<string> =>
    git.raw(['push', ...options, '--', remote, `${commit}:${ref}`]);
  try {
    await push().catch((error: unknown) => {
      if (lastPushed === undefined) throw error;
      return push(`--force-with-lease=${ref}:${lastPushed}`);
    });
  } catch (error) {
    throw new Fault(
      'push-failed',
      `${branch} could not be pushed to ${remote}: ${reasonOf(error).message.trim()}`,
      `If someone else added to it, pull that into the task's worktree. Then try again.`,
    );
  }
}
