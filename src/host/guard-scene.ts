// The agent hook loads this on every tool call: it starts no process and imports no library.
import { readdirSync, readFileSync, readlinkSync, realpathSync, statSync, type Stats } from 'node:fs';
import { homedir } from 'node:os';
import { basename, dirname, join, resolve } from 'node:path';
import { pathWithin, resolvePath, type Machine } from '../core/guard/machine';
import type { Checkout, Scene } from '../core/guard/places';
import { AGENT_MARKERS } from './environment';
import { readText } from './files';
import { checkoutOf, findPlace, hasBoard } from './place';

const MAX_READ = 4 * 1024 * 1024;
const MAX_LINKS = 40;
const windows = process.platform === 'win32';

/** A path that cannot be looked at, for whatever cause, cannot be written by the agent either. */
function attempt<T>(look: () => T): T | undefined {
  try {
    return look();
  } catch {
    return undefined;
  }
}

function stat(path: string): Stats | undefined {
  return attempt(() => statSync(path, { throwIfNoEntry: false }));
}

function portable(path: string): string {
  return resolvePath({ windows }, '/', path);
}

function real(path: string, links = 0): string {
  const whole = attempt(() => realpathSync.native(path));
  if (whole !== undefined || dirname(path) === path) return whole ?? path;
  const folder = real(dirname(path), links);
  const target = links < MAX_LINKS ? attempt(() => readlinkSync(path)) : undefined;
  return target === undefined ? join(folder, basename(path)) : real(resolve(folder, target), links + 1);
}

export function thisMachine(): Machine {
  return {
    windows,
    foldsCase: windows || process.platform === 'darwin',
    home: portable(real(homedir())),
    env: process.env,
    kind(path) {
      const stats = stat(path);
      return stats && (stats.isDirectory() ? 'folder' : 'file');
    },
    list: (path) => attempt(() => readdirSync(path)) ?? [],
    read(path) {
      const stats = stat(path);
      return stats?.isFile() && stats.size <= MAX_READ
        ? attempt(() => readFileSync(path, 'utf8'))
        : undefined;
    },
    real: (path) => portable(real(path)),
  };
}

/** The checkout with a board that holds a path. A submodule or nested clone without one belongs to the checkout round it. */
function guardedCheckout(
  path: string,
  machine: Machine,
  known: Map<string, Checkout | undefined>,
): Checkout | undefined {
  const found = attempt(() => checkoutOf(path));
  if (!found) return undefined;
  if (known.has(found.top)) return known.get(found.top);
  const { root, here, hereTask } = findPlace(found.top);
  const top = portable(here);
  const hooksPath = /^\s*hooksPath\s*=\s*"?([^"\r\n]+)/im.exec(
    readText(join(found.commonDir, 'config')) ?? '',
  )?.[1];
  const hooksFolder = hooksPath && pathWithin(machine, top, resolvePath(machine, top, hooksPath.trim()));
  const above = dirname(found.top);
  let checkout: Checkout | undefined;
  if (hasBoard(root))
    checkout = { top, root: portable(root), task: hereTask, hooksFolder: hooksFolder || undefined };
  else if (above !== found.top) checkout = guardedCheckout(above, machine, known);
  known.set(found.top, checkout);
  return checkout;
}

/** The task of the worktree that an agent is in, or else the one that it was launched for. */
export function ownTask(hereTask: string | undefined): string | undefined {
  return hereTask ?? (process.env.WORKGATE_TASK || undefined);
}

/** The scene of a hook call made in `cwd`. An agent that has wandered off the board is still its project's. */
export function sceneAt(cwd: string): Scene {
  const machine = thisMachine();
  const known = new Map<string, Checkout | undefined>();
  const checkoutAt = (path: string): Checkout | undefined => guardedCheckout(path, machine, known);
  const { CLAUDE_PROJECT_DIR, WORKGATE_SEAT } = process.env;
  const here =
    checkoutAt(real(cwd)) ?? (CLAUDE_PROJECT_DIR ? checkoutAt(real(CLAUDE_PROJECT_DIR)) : undefined);
  return {
    machine,
    checkoutOf: checkoutAt,
    here,
    task: ownTask(here?.task),
    seat: WORKGATE_SEAT || undefined,
    markers: AGENT_MARKERS,
  };
}
