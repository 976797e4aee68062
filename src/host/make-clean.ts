import { join } from 'node:path';
import { digest } from '../core/digest';
import { isDependencyPath, namesDependencies } from '../core/scope';
import { onlyInstalls } from '../core/setup/installs';
import { readText, remove, writeAtomically } from './files';
import { Git } from './git';
import type { Checkout } from './place';
import { runProcess } from './process';
import { setUp, type Watching } from './setup';
import { topOf, treeDigest } from './work/trees';
import type { Workspace } from './workspace';
import { copyIncluded } from './worktrees';

/** What the last `setup` in a checkout installed there. */
interface Installed {
  paths: string[];
  /** Digest of the command and of the files that name dependencies. With others, `paths` are of no use. */
  manifests: string;
  /** The code that it need not run again for: a tree's digest, `any`, or `none` if it made more than `paths`. */
  goodFor: string;
}

const NOTHING: Installed = { paths: [], manifests: '', goodFor: 'none' };

const asPattern = (path: string): string => `/${path.replace(/[\\*?[ ]/g, '\\$&')}`;

/** What `setup` would make of the commit that is checked out, if it made nothing but dependencies. */
async function inputsOf(top: string, setup = ''): Promise<Omit<Installed, 'paths'>> {
  const git = new Git(top);
  const entries = (await git.list(['ls-files', '-z', '--stage'])).filter(
    (entry) => entry.startsWith('160000') || namesDependencies(entry.replace(/.*\t/, '')),
  );
  const packages = entries.flatMap((entry) => /\t((?:.*\/)?package\.json)$/.exec(entry)?.[1] ?? []);
  const readsCode = !onlyInstalls(
    setup,
    packages.map((path) => readText(join(top, path)) ?? ''),
  );
  return {
    manifests: digest(JSON.stringify([setup, entries])),
    goodFor: readsCode ? treeDigest(await topOf(git, 'HEAD')) : 'any',
  };
}

/**
 * Makes a reused checkout as good as a new one that was set up. Ignored files go too, since an earlier run's build
 * can stand in for a file that the commit lacks. `setup` is spared only where it would come to the same.
 */
export async function makeClean(ws: Workspace, { top, gitDir }: Checkout, watching: Watching): Promise<void> {
  const [git, stamp] = [new Git(top), join(gitDir, 'workgate-setup')];
  const now = await inputsOf(top, ws.config.setup);
  const noted = JSON.parse(readText(stamp) ?? 'null') as Installed | null;
  const last = noted?.manifests === now.manifests ? noted : NOTHING;
  const isCurrent = last.goodFor === now.goodFor;
  if (!isCurrent) remove(stamp);

  const kept = [...last.paths.map(asPattern), ...ws.config.checkCaches];
  const clean = ['clean', '--quiet', '-ffdx', ...kept.map((pattern) => `--exclude=${pattern}`)];
  if ((await git.attempt(clean)).code !== 0) {
    // Some tools, such as Go, leave folders that their owner may not write to.
    await runProcess(['chmod', '-R', 'u+rwX', '.'], { cwd: top });
    await git.bytes(clean);
  }
  await copyIncluded(ws, top);
  if (isCurrent) return;

  const untracked = (): Promise<string[]> => git.list(['ls-files', '-z', '--others', '--directory']);
  const given = (await untracked()).filter((path) => !last.paths.includes(path));
  await setUp(ws, top, watching);
  const made = (await untracked()).filter((path) => !given.includes(path));
  const paths = made.filter(isDependencyPath);
  const goodFor = paths.length === made.length ? now.goodFor : 'none';
  writeAtomically(stamp, JSON.stringify({ ...now, paths, goodFor } satisfies Installed));
}
