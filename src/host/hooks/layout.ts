import { existsSync, lstatSync } from 'node:fs';
import { join, resolve } from 'node:path';
import type { Workspace } from '../workspace';
import { mainCheckout } from '../worktrees';
import { BLOCKS, HOOK_NAMES, SHEBANG, takesBlock, withBlock, withoutBlock } from './block';
import { isExecutable, readScript } from './files';
import { FILTER_NAME, placesOf } from './places';
import { theirHooksPath } from './redirect';
import filter from './templates/filter.sh';
import forward from './templates/forward.sh';

/**
 * The scripts that arm a repository, by path.
 *
 * `shared` adds a block to the hooks in git's default folder. `redirect` points git at Workgate's own
 * folder, whose hooks go on to the user's. That is for when the user's cannot take a block, and for any
 * `core.hooksPath`: a branch can edit such a folder, and a task's worktree may not have it at all.
 */
export interface Layout {
  kind: 'shared' | 'redirect';
  folder: string;
  scripts: Map<string, string>;
  /** The folder of the user's own hooks, if any run beside Workgate's. */
  chained?: string;
}

const FORWARDED = [
  'applypatch-msg',
  'pre-applypatch',
  'post-applypatch',
  'pre-merge-commit',
  'prepare-commit-msg',
  'commit-msg',
  'post-commit',
  'pre-rebase',
  'post-checkout',
  'post-merge',
  'pre-push',
  'post-rewrite',
  'pre-auto-gc',
  'sendemail-validate',
  'pre-receive',
  'update',
  'post-receive',
  'post-update',
];

/** Git acts differently, or slower, when one of these merely exists. */
const FORWARDED_IF_PRESENT = [
  'post-index-change',
  'push-to-checkout',
  'proc-receive',
  'p4-changelist',
  'p4-prepare-changelist',
  'p4-post-changelist',
  'p4-pre-submit',
];

export async function layoutFor(ws: Workspace): Promise<Layout> {
  const { shared, home } = placesOf(ws);
  const theirs = await theirHooksPath(ws);
  return theirs === undefined && canShare(shared)
    ? sharedLayout(shared)
    : redirectLayout(home, resolve(mainCheckout(ws), theirs ?? shared));
}

function canShare(folder: string): boolean {
  if (lstatSync(folder, { throwIfNoEntry: false })?.isDirectory() === false) return false;
  return HOOK_NAMES.every((hook) => {
    const path = join(folder, hook);
    const stats = lstatSync(path, { throwIfNoEntry: false });
    if (!stats) return true;
    if (!stats.isFile()) return false;
    const script = readScript(path) ?? '';
    // A hook that the user switched off must stay off.
    return takesBlock(script) && (isExecutable(path) || withoutBlock(script) === SHEBANG);
  });
}

function sharedLayout(folder: string): Layout {
  const layout: Layout = { kind: 'shared', folder, scripts: new Map([[join(folder, FILTER_NAME), filter]]) };
  for (const hook of HOOK_NAMES) {
    const path = join(folder, hook);
    const script = readScript(path) ?? SHEBANG;
    layout.scripts.set(path, withBlock(hook, script));
    if (withoutBlock(script) !== SHEBANG) layout.chained = folder;
  }
  return layout;
}

function redirectLayout(folder: string, chained: string): Layout {
  const scripts = new Map([[join(folder, FILTER_NAME), filter]]);
  for (const hook of HOOK_NAMES) scripts.set(join(folder, hook), SHEBANG + BLOCKS[hook] + forward);
  const present = FORWARDED_IF_PRESENT.filter((hook) => existsSync(join(chained, hook)));
  for (const hook of [...FORWARDED, ...present]) scripts.set(join(folder, hook), SHEBANG + forward);
  return { kind: 'redirect', folder, scripts, chained };
}
