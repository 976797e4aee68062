import { Fault } from '../../core/outcome';
import { Git } from '../git';
import { Workspace } from '../workspace';

export interface Range {
  /** What `git rev-list` takes. */
  revisions: string[];
  tip: string;
  /** The commit that the range starts after, if it names one. */
  start: string | undefined;
}

/** Reads `A..B`, `A...B` or one revision, as seen from the checkout that `ws` was opened in. */
export async function resolveRange({ here }: Workspace, range: string): Promise<Range> {
  const git = new Git(here);
  const parsed = range.startsWith('-') ? undefined : await git.attempt(['rev-parse', range, '--']);
  const names =
    parsed?.code === 0
      ? parsed.stdout
          .toString()
          .split('\n')
          .filter((line) => /^\^?\w+$/.test(line))
      : [];
  const commits = await git.commits(names.map((name) => name.replace('^', '')));
  const tip = commits[names.findIndex((name) => !name.startsWith('^'))];
  if (tip === undefined || commits.includes(undefined)) {
    const fix =
      'Give a range such as origin/main..HEAD. In a shallow clone, run `git fetch --unshallow` first.';
    throw new Fault('bad-range', `"${range}" names no commits in this clone.`, fix);
  }
  return { revisions: names, tip, start: commits[names.findIndex((name) => name.startsWith('^'))] };
}

/** History needs no checkout, so a bare repository will do as well. */
export async function evenIfBare(ws: Workspace): Promise<Workspace> {
  if (!ws.noGit) return ws;
  const { stdout } = await new Git(ws.here).attempt([
    'rev-parse',
    '--is-bare-repository',
    '--absolute-git-dir',
  ]);
  const [isBare, top = ''] = stdout.toString().split('\n');
  if (isBare !== 'true') throw ws.noGit;
  return new Workspace({
    root: top,
    here: top,
    hereTask: undefined,
    repository: { top, gitDir: top, commonDir: top },
  });
}
