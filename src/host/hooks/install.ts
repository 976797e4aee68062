import { existsSync, readdirSync, rmSync, statSync } from 'node:fs';
import { basename, join } from 'node:path';
import { branchIn } from '../place';
import type { Workspace } from '../workspace';
import { guardBranch } from './bases';
import { hasBlock, SHEBANG, withoutBlock } from './block';
import { isExecutable, readLines, readScript, writeLines, writeScript } from './files';
import { type Layout, layoutFor } from './layout';
import { FILTER_NAME, placesOf } from './places';
import { endRedirect, redirectHooks } from './redirect';
import { runningBuild } from './validator';

export interface Installed {
  /** The folder of the user's own hooks, which run beside Workgate's. */
  chained?: string;
}

/** Installs or refreshes the git hooks. Safe to repeat, and touches no tracked file. */
export async function installHooks(ws: Workspace): Promise<Installed> {
  const { validator, runtimes, board } = placesOf(ws);
  writeScript(validator, runningBuild());
  writeLines(board, [ws.root]);
  writeLines(runtimes, [process.execPath, ...readLines(runtimes).filter(existsSync)]);
  const base = ws.config.base ?? branchIn(ws.repository);
  if (base !== undefined) await guardBranch(ws, base);

  const layout = await layoutFor(ws);
  writeScripts(layout);
  if (layout.kind === 'redirect') await redirectHooks(ws);
  else await endRedirect(ws);
  strayHooks(ws, layout).forEach(removeOurPart);
  return { chained: layout.chained };
}

/** Puts back what a hook manager overwrote, as lefthook does on every install. Installs nothing anew. */
export async function restoreHooks(ws: Workspace): Promise<void> {
  if (!existsSync(join(placesOf(ws).shared, FILTER_NAME))) return;
  const layout = await layoutFor(ws);
  if (layout.kind === 'shared') writeScripts(layout);
  else await installHooks(ws);
}

/** Leaves the user's hooks and settings as they were. False if there was nothing to remove. */
export async function uninstallHooks(ws: Workspace): Promise<boolean> {
  const { home } = placesOf(ws);
  const strays = strayHooks(ws);
  const found = strays.length > 0 || existsSync(home);
  await endRedirect(ws);
  strays.forEach(removeOurPart);
  rmSync(home, { recursive: true, force: true });
  return found;
}

/** Workgate's files in git's default folder that `layout` has no use for, such as a manager's backups. */
export function strayHooks(ws: Workspace, layout?: Layout): string[] {
  const { shared } = placesOf(ws);
  if (!existsSync(shared)) return [];
  return readdirSync(shared, { withFileTypes: true })
    .filter((entry) => entry.isFile())
    .map((entry) => join(shared, entry.name))
    .filter((path) => !layout?.scripts.has(path))
    .filter((path) => basename(path) === FILTER_NAME || hasBlock(readScript(path) ?? ''));
}

function writeScripts({ scripts }: Layout): void {
  for (const [path, script] of scripts) {
    if (readScript(path) !== script || !isExecutable(path)) writeScript(path, script);
  }
}

function removeOurPart(path: string): void {
  const rest = withoutBlock(readScript(path) ?? '');
  if (basename(path) === FILTER_NAME || rest === SHEBANG) rmSync(path);
  else writeScript(path, rest, statSync(path).mode);
}
