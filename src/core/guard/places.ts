import type { Reason } from '../gate/reason';
import { matcher } from '../globs';
import { LEDGER_DIR, LOCAL_GUARDS, SETTINGS_DIR, WORK_DIR } from '../paths';
import { STATES } from '../task/task';
import { denials } from './denials';
import { joinPath, pathWithin, UNKNOWN, type Machine } from './machine';

/** A checkout of a repository that has a board. */
export interface Checkout {
  top: string;
  /** The top of the board's checkout. */
  root: string;
  /** Set in a task's worktree. */
  task: string | undefined;
  /** Where `core.hooksPath` points, from the top. */
  hooksFolder: string | undefined;
}

/** Where a tool call is made, and by whom. */
export interface Scene {
  machine: Machine;
  /** Undefined outside every repository with a board. */
  checkoutOf(path: string): Checkout | undefined;
  /** The checkout that the agent is in. */
  here: Checkout | undefined;
  /** The task that the agent works on. */
  task: string | undefined;
  /** Set for an agent that Workgate launched. */
  seat: string | undefined;
  /** The environment variables by which Workgate knows an agent. */
  markers: readonly string[];
}

export interface Place {
  checkout: Checkout;
  /** From the checkout's top; empty for the top itself. */
  path: string;
}

const BOARD_ENDING = new RegExp(`/((work/(${STATES.join('|')})|\\.workgate|\\.git/hooks)(/.*)?)$`, 'is');

/** A path whose beginning is unknown counts as being here when the rest of it plainly names the board. */
export function placeOf(absolute: string, scene: Scene): Place | undefined {
  if (absolute.startsWith(UNKNOWN)) {
    const ending = BOARD_ENDING.exec(absolute)?.[1];
    return ending && scene.here ? placeOf(joinPath(scene.here.top, ending), scene) : undefined;
  }
  const checkout = scene.checkoutOf(absolute);
  const path = checkout && pathWithin(scene.machine, checkout.top, absolute);
  if (!checkout || path === undefined) return undefined;
  if (!scene.machine.foldsCase) return { checkout, path };
  return {
    checkout,
    path: path.replace(/^(work(\/[^/.]+)?|\.git)(?=\/|$)/i, (start) => start.toLowerCase()),
  };
}

const GUARD_FOLDERS = new Set([WORK_DIR, ...LOCAL_GUARDS.map((glob) => glob.split('/')[0])]);

/** Whether a folder has to be judged file by file. */
export function mayHoldGuarded({ path }: Place): boolean {
  return path === '' || GUARD_FOLDERS.has(path.toLowerCase().split('/')[0]);
}

/** What people and agents rightly touch in `.git`: stale locks, local ignores, messages and a stuck rebase. */
const GIT_SCRATCH =
  /\.lock$|\/info\/exclude$|\/rebase-(merge|apply)(\/|$)|^\.git\/(worktrees\/[^/]+\/)?[^/]*(msg|\.(txt|md|tmp|patch|diff))$/;

function isIn(folder: string, path: string): boolean {
  return path === folder || path.startsWith(`${folder}/`);
}

function isHookSetting(path: string): boolean {
  return GUARD_FOLDERS.has(path.split('/')[0]) || !path.includes('/') ? matcher(LOCAL_GUARDS)(path) : false;
}

/** Why no agent may change a place. Undefined where one may. */
export function guarded({ checkout, path }: Place, { foldsCase }: Machine): Reason | undefined {
  const fold = (text: string): string => (foldsCase ? text.toLowerCase() : text);
  const name = fold(path);
  if (isIn(LEDGER_DIR, name)) return denials.ledger(path);
  if (isIn(SETTINGS_DIR, name)) return denials.settings(path);
  if (/^\.git\/(.*\/)?((workgate-)?hooks(\/|$)|config(\.worktree)?$)/.test(name))
    return denials.hookFile(path);
  if (isIn('.git', name)) return GIT_SCRATCH.test(name.toLowerCase()) ? undefined : denials.gitFile(path);
  const inHooksFolder = checkout.hooksFolder !== undefined && isIn(fold(checkout.hooksFolder), name);
  return inHooksFolder || isHookSetting(name) ? denials.hookFile(path) : undefined;
}

/** The user's own settings of git and of the agent CLIs can switch a project's hooks off too. */
export function guardedAtHome(absolute: string, machine: Machine): Reason | undefined {
  const found = pathWithin(machine, machine.home, absolute) ?? '';
  const path = machine.foldsCase ? found.toLowerCase() : found;
  const isGuarded =
    /^\.(gitconfig|config\/git\/config)$/.test(path) ||
    (/^[^/]+\/[^/]+\.(json|toml)$/.test(path) && isHookSetting(path));
  return isGuarded ? denials.hookFile(absolute) : undefined;
}
