import { existsSync } from 'node:fs';
import type { Workspace } from '../workspace';
import { readLines, writeLines } from './files';
import { placesOf } from './places';

/** The filter names these too, so they stay guarded if the list is lost. */
const ALWAYS = ['main', 'master', 'workgate-board'];

/** The local branches that `reference-transaction` guards. */
export function guardedBranches(ws: Workspace): string[] {
  return [...new Set([...ALWAYS, ...readLines(placesOf(ws).bases)])];
}

/** Guards one more base, if the hooks are installed. A remote's branch stands for its local namesake. */
export async function guardBranch(ws: Workspace, base: string): Promise<void> {
  const { home, bases } = placesOf(ws);
  if (!existsSync(home) || guardedBranches(ws).includes(base)) return;
  writeLines(bases, [...readLines(bases), await localName(ws, base)]);
}

export async function localName(ws: Workspace, base: string): Promise<string> {
  if (!base.includes('/')) return base;
  const remotes = (await ws.git.text(['remote'])).split('\n');
  const remote = remotes.find((name) => base.startsWith(`${name}/`));
  return remote ? base.slice(remote.length + 1) : base;
}
