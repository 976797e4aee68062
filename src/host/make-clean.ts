import { join } from 'node:path';
import { digest } from '../core/digest';
import { namesDependencies } from '../core/scope';
import { readText, remove, writeAtomically } from './files';
import { Git } from './git';
import type { Checkout } from './place';
import { setUp, type Watching } from './setup';
import type { Workspace } from './workspace';
import { copyIncluded } from './worktrees';

/** What `setup` left in a checkout that is still good for another commit with the same `inputs`. */
interface Installed {
  /** Empty if it also made something else, and so has to run every time. */
  inputs: string;
  paths: string[];
}

/** Dependencies and tools' own files. Anything else that setup makes, such as dist/, may be built from the code. */
const INSTALLED = /(^|\/)(\.[^/]+|node_modules|vendor|venv|Pods|deps|__pycache__|[^/]+\.egg-info)(\/|$)/;

async function inputsOf({ config }: Workspace, git: Git): Promise<string> {
  const files = await git.list(['ls-files', '-z', '--stage']);
  const isInput = (line: string): boolean =>
    line.startsWith('160000') || namesDependencies(line.replace(/.*\t/, ''));
  return digest(JSON.stringify([config.setup, files.filter(isInput)]));
}

const asPattern = (path: string): string => `/${path.replace(/[\\*?[ ]/g, '\\$&')}`;

/**
 * Makes a reused checkout as good as a new one that was set up. Ignored files go too, since an earlier run's build
 * can stand in for a file that the commit lacks. `setup` runs again only when what it installs may have changed.
 */
export async function makeClean(ws: Workspace, { top, gitDir }: Checkout, watching: Watching): Promise<void> {
  const [git, stamp] = [new Git(top), join(gitDir, 'workgate-setup')];
  const last = JSON.parse(readText(stamp) ?? '{"inputs":"","paths":[]}') as Installed;
  const kept = [...last.paths.map(asPattern), ...ws.config.checkCaches].map(
    (pattern) => `--exclude=${pattern}`,
  );
  const [inputs] = await Promise.all([inputsOf(ws, git), git.bytes(['clean', '--quiet', '-ffdx', ...kept])]);
  await copyIncluded(ws, top);
  if (last.inputs === inputs) return;

  remove(stamp);
  const untracked = (): Promise<string[]> => git.list(['ls-files', '-z', '--others', '--directory']);
  const given = (await untracked()).filter((path) => !last.paths.includes(path));
  await setUp(ws, top, watching);
  const made = (await untracked()).filter((path) => !given.includes(path));
  const paths = made.filter((path) => INSTALLED.test(path));
  writeAtomically(
    stamp,
    JSON.stringify({ inputs: paths.length === made.length ? inputs : '', paths } satisfies Installed),
  );
}
