import { join } from 'node:path';
import type { Reason } from '../core/gate/reason';
import { shellWord } from '../core/words';
import { Git } from './git';
import { checkoutAt } from './place';

/** Whether a repository has commits that no remote is known to hold. */
async function hasOnlyCopy(folder: string): Promise<boolean> {
  const git = new Git(folder);
  const [head = '--branches'] = await git.commits(['HEAD']);
  return (await git.text(['rev-list', '-1', head, '--branches', '--not', '--remotes', '--tags'])) !== '';
}

/** The submodules and nested repositories of a checkout, at any depth, whose commits exist nowhere else. */
export async function onlyCopiesIn(top: string): Promise<string[]> {
  const entries = await new Git(top).list(['ls-files', '-z', '--stage']);
  const found: string[] = [];
  for (const path of entries.flatMap((entry) => /^160000 .*?\t(.*)/s.exec(entry)?.[1] ?? [])) {
    const folder = join(top, path);
    if (!checkoutAt(folder)) continue;
    if (await hasOnlyCopy(folder)) found.push(path);
    found.push(...(await onlyCopiesIn(folder)).map((inner) => `${path}/${inner}`));
  }
  return found;
}

/** A commit holds only a pointer to a repository among its paths. These are the pointers that would lead nowhere. */
export async function innerRepositoryReasons(top: string, paths: readonly string[]): Promise<Reason[]> {
  const inner = new Set(
    paths.map((path) => path.replace(/\/$/, '')).filter((path) => checkoutAt(join(top, path))),
  );
  if (inner.size === 0) return [];
  const listed = await new Git(top).ask(['config', '-z', '--file=.gitmodules', '--get-regexp', '\\.path$']);
  const submodules = listed?.split('\0').map((entry) => entry.slice(entry.indexOf('\n') + 1)) ?? [];
  const reasons: Reason[] = [];
  for (const path of inner) {
    const folder = join(top, path);
    if (!submodules.includes(path)) {
      reasons.push({
        code: 'nested-repository',
        message: `${path} is a git repository of its own, so its files would not be committed.`,
        fix: `In the task's worktree, move ${path}/.git away and run \`git rm --cached --ignore-unmatch ${shellWord(path)}\`. Or make it a submodule.`,
      });
    } else if (
      (await new Git(folder).text(['status', '--porcelain', '-uno'])) !== '' ||
      (await hasOnlyCopy(folder))
    ) {
      reasons.push({
        code: 'submodule-unpushed',
        message: `The submodule ${path} holds work that its remote does not have.`,
        fix: 'Commit that work in the submodule, and push it.',
        agentFix: 'Commit that work in the submodule, and say that a person has to push it.',
      });
    }
  }
  return reasons;
}
