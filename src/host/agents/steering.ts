import { lstatSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { matcher } from '../../core/globs';
import { SETTINGS_DIR } from '../../core/paths';
import { ifExists, inside, remove, writeAtomically } from '../files';
import { Git } from '../git';
import type { Workspace } from '../workspace';
import { mainCheckout } from '../worktrees';
import { ADAPTERS } from './tools';

/** What agents without an adapter are known to read. */
const OTHERS = [
  '.github/{copilot-instructions.md,instructions/**,agents/**,hooks/**}',
  '{.opencode,.cursor}/**',
  '{opencode.json,opencode.jsonc,.cursorrules,.aider.conf.yml}',
];

const GLOBS = [
  ...ADAPTERS.flatMap(({ steering }) => steering),
  ...OTHERS,
  `${SETTINGS_DIR}/{roles,rules}/**`,
];

/** Whatever its case, and also when a link stands in for the folder. */
function steers(): (path: string) => boolean {
  const matches = matcher(GLOBS.map((glob) => glob.toLowerCase()));
  return (path) => matches(path.toLowerCase()) || matches(`${path.toLowerCase()}/file`);
}

/**
 * Takes all that instructs or configures an agent out of a throwaway copy, and puts in the instructions that the
 * user's own checkout tracks. Settings stay out, since they can run commands.
 */
export async function replaceSteering(ws: Workspace, copy: string): Promise<void> {
  const home = ws.config.land === 'pr' ? mainCheckout(ws) : ws.root;
  const isSteering = steers();
  const tracked = async (folder: string): Promise<string[]> =>
    (await new Git(folder).list(['ls-files', '-z'])).filter(isSteering);
  const [theirs, ours] = await Promise.all([tracked(copy), tracked(home)]);

  for (const path of theirs) remove(join(copy, path));
  for (const path of ours.filter((each) => each.endsWith('.md'))) {
    const text = ifExists(() => readFileSync(join(home, path)));
    if (text && hasRoomFor(copy, path)) writeAtomically(inside(copy, path), text);
  }
}

/** False where the branch has put a file or a link in the way. */
function hasRoomFor(copy: string, path: string): boolean {
  const names = path.split('/');
  return names.every((_, index) => {
    const found = ifExists(() => lstatSync(join(copy, ...names.slice(0, index + 1))));
    return !found || (found.isDirectory() && index < names.length - 1);
  });
}
