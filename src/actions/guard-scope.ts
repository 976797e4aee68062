// On the path of every edit by an agent with a task: a write in bounds takes no git, ledger or look at the board.
import { existsSync, readdirSync } from 'node:fs';
import { join, relative, sep } from 'node:path';
import type { Reason } from '../core/gate/reason';
import type { ConcernOf } from '../core/guard/concern';
import { denials } from '../core/guard/denials';
import { CONFIG_PATH, PROTECTED_BY_DEFAULT, WORK_DIR } from '../core/paths';
import { boundsOf, type Bounds } from '../core/scope';
import { readHead } from '../core/task/head';
import type { TaskHead } from '../core/task/task';
import { namesIn, readText } from '../host/files';
import type { Git } from '../host/git';
import { checkoutAt, readMarker } from '../host/place';
import { readTerritory } from '../host/territory';

type Write = ConcernOf<'code'>;

/** Undefined when the board's checkout is on a branch that lacks the task. Its gates judge the change later. */
async function headOf(root: string, id: string): Promise<TaskHead | undefined> {
  for (const folder of [`${WORK_DIR}/active`, `${WORK_DIR}/review`]) {
    for (const name of namesIn(join(root, folder)).filter((it) => it.startsWith(id) && it.endsWith('.md'))) {
      const head = readHead(`${folder}/${name}`, readText(join(root, folder, name)) ?? '')?.head;
      if (head?.id === id) return head;
    }
  }
  return (await import('../host/board-files')).loadBoard({ root }).find(id)[0]?.head();
}

/** Building the config's schema is slow enough to be left out where the config cannot have the key. */
async function protectedPathsOf(root: string): Promise<string[]> {
  const text = readText(join(root, CONFIG_PATH));
  if (!text?.includes('protectedPaths')) return PROTECTED_BY_DEFAULT;
  return (await import('../core/config/parse')).parseConfig(text).protectedPaths;
}

/** An ignored file is never part of a change, and neither is one that the worktree was set up with. */
function withoutIgnored(git: Git, writes: Write[]): Write[] {
  const nameOf = ({ path, folder }: Write): string => `./${path}${folder === undefined ? '' : '/'}`;
  const input = writes.map((write) => `${nameOf(write)}\0`).join('');
  // The index, which grows with the repository, only tells a tracked file from an ignored one.
  const areNew = writes.every(({ path }) => !existsSync(join(git.cwd, path)));
  const ignored = new Set(
    git.listNow(['check-ignore', '-z', '--stdin', ...(areNew ? ['--no-index'] : [])], { input }),
  );
  const worktree = checkoutAt(git.cwd);
  const provided = (worktree && readMarker(worktree)?.provided) ?? {};
  return writes.filter((write) => !ignored.has(nameOf(write)) && !Object.hasOwn(provided, write.path));
}

/** Removing what the task itself added is an undoing, so a removal counts only for files that it started with. */
async function filesOf(git: Git, from: string, { path, removed, folder }: Write): Promise<string[]> {
  if (removed) return git.list(['ls-tree', '-r', '-z', '--name-only', from, '--', `:(literal)${path}`]);
  if (folder === undefined) return [path];
  return readdirSync(folder, { recursive: true, withFileTypes: true })
    .filter((entry) => !entry.isDirectory())
    .map((entry) => join(path, relative(folder, entry.parentPath), entry.name).replaceAll(sep, '/'));
}

/** A second look, with what a person has accepted and what the task has changed so far. */
async function breaches(
  git: Git,
  root: string,
  id: string,
  bounds: Bounds,
  writes: Write[],
): Promise<Reason[]> {
  const ledger = (await import('../host/ledger-files')).readLedger({ root }, id);
  const accepted = (await import('../core/findings/track')).acceptedPaths(ledger);
  const from = (await import('../core/ledger/history')).lastOf(ledger, 'started')?.from ?? 'HEAD';
  const breach = boundsOf({ ...bounds, accepted }, await git.list(['diff', '-z', '--name-only', from, '--']));
  const reasons: Reason[] = [];
  for (const write of writes) {
    for (const file of await filesOf(git, from, write)) {
      const why = breach(file);
      if (why !== undefined) reasons.push(denials.outOfBounds(file, why, id));
    }
    if (reasons.length > 0) break;
  }
  return reasons;
}

/** Why these writes to one checkout are out of bounds for the task that is worked on there. */
export async function outOfBounds(writes: readonly Write[]): Promise<Reason[]> {
  const [first] = writes;
  const task = first && (await headOf(first.checkout.root, first.task));
  if (!first || !task || task.state === 'done') return [];
  const { top, root } = first.checkout;
  if (task.worktree && first.checkout.task === undefined)
    return [denials.otherCheckout(join(top, first.path), task.id)];

  const protectedPaths = await protectedPathsOf(root);
  const bounds = { task, territory: readTerritory({ root }, task.role), protectedPaths, accepted: [] };
  const breach = boundsOf(bounds);
  const doubtful = writes.filter(({ path, folder }) => folder !== undefined || breach(path) !== undefined);
  if (doubtful.length === 0) return [];

  const git = new (await import('../host/git')).Git(top);
  const tracked = withoutIgnored(git, doubtful);
  return tracked.length === 0 ? [] : breaches(git, root, task.id, bounds, tracked);
}
