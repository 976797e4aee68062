import { existsSync, realpathSync } from 'node:fs';
import { basename, join, resolve } from 'node:path';
import type { Workspace } from '../workspace';
import { guardedBranches, localName } from './bases';
import { hasBlock, HOOK_NAMES } from './block';
import { isExecutable, readScript } from './files';
import { layoutFor } from './layout';
import { FILTER_NAME, placesOf } from './places';
import { hooksPaths } from './redirect';
import { isRunningBuild } from './validator';

/** `missing`: git can put anything on the base. `outdated`: the base is guarded, but not as it should be. */
export type HookStatus = { kind: 'armed' } | { kind: 'missing' | 'outdated'; message: string };

/** Compares files and runs no hook, so it is cheap. `probeHooks` proves that they fire. */
export async function hookStatus(ws: Workspace): Promise<HookStatus> {
  const { shared, validator } = placesOf(ws);
  const [paths, layout] = await Promise.all([hooksPaths(ws), layoutFor(ws)]);
  const folder = resolve(ws.root, paths.at(-1) ?? shared);
  const lost = HOOK_NAMES.filter((hook) => !callsFilter(join(folder, hook)));

  if (!existsSync(join(folder, FILTER_NAME)) || lost.includes('reference-transaction')) {
    const message = existsSync(validator)
      ? `Git runs the hooks in ${folder}, and Workgate's are not among them.`
      : "Workgate's git hooks are not installed in this clone.";
    return { kind: 'missing', message };
  }
  if (!existsSync(validator)) {
    return { kind: 'missing', message: "The git hooks' copy of the validator is gone." };
  }
  if (lost.length > 0) return outdated(`The ${lost.join()} hook no longer calls Workgate.`);
  if (!isRunningBuild(validator)) return outdated('The git hooks run another version of Workgate.');
  if (!existsSync(layout.folder) || realpathSync(folder) !== realpathSync(layout.folder)) {
    return outdated("The repository's own hooks have moved since Workgate's were installed.");
  }
  for (const [path, script] of layout.scripts) {
    if (readScript(path) !== script || !isExecutable(path)) {
      return outdated(`The hook file ${basename(path)} is not as Workgate writes it.`);
    }
  }
  const { base } = ws.config;
  if (base && !guardedBranches(ws).includes(await localName(ws, base))) {
    return outdated(`The git hooks do not guard the base branch ${base} yet.`);
  }
  return { kind: 'armed' };
}

function callsFilter(path: string): boolean {
  return isExecutable(path) && hasBlock(readScript(path) ?? '');
}

function outdated(message: string): HookStatus {
  return { kind: 'outdated', message };
}
