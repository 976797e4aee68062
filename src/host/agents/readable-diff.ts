import { fenced } from '../../core/agent/template';
import { CODE_ONLY } from '../../core/patch';
import type { Git } from '../git';

/** Characters: about 100,000 tokens. */
const BUDGET = 400_000;
/** Keeps the command line short enough for every system. */
const MAX_PATHSPECS = 300;

/**
 * A diff for a model to read, of `paths` or else of all the code. Past the budget the largest files are named
 * instead of shown. Empty if nothing differs.
 */
export async function readableDiff(
  git: Git,
  from: string,
  to: string,
  paths: readonly string[] = [],
): Promise<string> {
  const isListed = paths.length > 0 && paths.length <= MAX_PATHSPECS;
  const pathspec = isListed ? ['--', ...paths.map((path) => `:(top,literal)${path}`)] : CODE_ONLY;
  const options = ['-r', '-p', '-U5', '-M', '--no-ext-diff', '--no-textconv', '--no-color'];
  const patch = (await git.bytes(['diff-tree', ...options, from, to, ...pathspec])).toString();
  if (patch === '') return '';

  const files = patch.split(/(?<=\n)(?=diff --git )/);
  let room = BUDGET;
  const left = new Set(
    files.toSorted((a, b) => a.length - b.length).filter((file) => (room -= file.length) < 0),
  );
  const shown = files.map((file) =>
    left.has(file)
      ? `${file.slice(0, file.indexOf('\n'))}\n(Too large to show here: read the file itself.)\n`
      : file,
  );
  return fenced(shown.join(''), 'diff');
}
