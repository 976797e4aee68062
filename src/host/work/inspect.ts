import type { Config } from '../../core/config/schema';
import { command, type KnownWork, type Work } from '../../core/gate/subject';
import { matcher, placesOf } from '../../core/globs';
import { lastOf } from '../../core/ledger/history';
import type { Ledger } from '../../core/ledger/ledger';
import { Fault, reasonOf } from '../../core/outcome';
import { CODE_ONLY } from '../../core/patch';
import { branchOf, isKeptByBoard, savedRefOf, SETTINGS_DIR, WORK_DIR } from '../../core/paths';
import type { TaskHead } from '../../core/task/task';
import type { Git } from '../git';
import { pathsBetween } from '../history/log';
import { uncommittedIn } from '../uncommitted';
import type { Workspace } from '../workspace';
import { mainCheckout, worktreeOf } from '../worktrees';
import { astrayOf } from './astray';
import { changeBetween, findingsIn } from './change';
import { forkOf } from './fork';
import { landingOf } from './merge';
import { scopeDigest, topOf, treeDigest } from './trees';

export interface Viewpoint {
  /** The commit that stands for the base, to judge a task as of it. What is uncommitted then does not count. */
  at?: string;
  /** Takes the commit that was last reviewed for the task's code, wherever its branch is now. */
  asReviewed?: boolean;
  /** The config in force, if not the one on disk. */
  config?: Config;
}

/** The name of what a task lands on. */
export function baseOf(config: Config, ledger: Ledger): string {
  return config.base ?? lastOf(ledger, 'started')?.base ?? 'HEAD';
}

/** What git says of a task's code. Never throws: what cannot be found out shuts the gate. */
export async function inspectWork(
  ws: Workspace,
  task: TaskHead,
  ledger: Ledger,
  view: Viewpoint = {},
): Promise<Work> {
  try {
    return await inspect(ws, task, ledger, view);
  } catch (error) {
    return { kind: 'unknown', reason: reasonOf(error) };
  }
}

async function inspect(ws: Workspace, task: TaskHead, ledger: Ledger, view: Viewpoint): Promise<KnownWork> {
  const { git } = ws;
  const { config = ws.config, at, asReviewed = false } = view;
  const started = lastOf(ledger, 'started');
  const [base, branch] = [baseOf(config, ledger), started?.branch ?? branchOf(task.id)];
  const reviewed = started?.branch === undefined ? undefined : lastOf(ledger, 'reviewed')?.commit;
  const refs = [
    `refs/heads/${branch}`,
    ...(started?.branch === undefined ? [] : [savedRefOf(task.id), `refs/remotes/origin/${branch}`]),
  ];
  const candidates = reviewed === undefined ? refs : asReviewed ? [reviewed, ...refs] : [...refs, reviewed];

  const [named, head, from, ...tips] = await git.commits([base, 'HEAD', started?.from ?? '', ...candidates]);
  // A base that was renamed since the task started is the board's branch still.
  const baseCommit =
    (config.land === 'pr' ? undefined : at) ?? named ?? (config.base === undefined ? head : undefined);
  if (baseCommit === undefined) {
    throw new Fault(
      'no-base',
      `The base, ${base}, has no commit.`,
      config.base === undefined ? 'Make a first commit.' : 'Fetch it, or correct "base" in the config.',
    );
  }
  const common = { kind: 'known', base: base === 'HEAD' ? 'the base' : base, baseCommit } as const;
  const tip = tips.find((commit) => commit !== undefined);

  if (tip === undefined) {
    if (started?.branch !== undefined) {
      throw new Fault(
        'branch-missing',
        `The task's branch, ${branch}, is not in this clone.`,
        `Fetch it, or begin again with ${command('start', task)}.`,
      );
    }
    const inScope = task.scope.length > 0 ? matcher(task.scope) : () => started !== undefined;
    const [facts, edits] = await Promise.all([
      inPlace(git, task, from, baseCommit, config),
      at === undefined
        ? uncommittedIn(config.land === 'pr' ? mainCheckout(ws) : ws.root, {}, placesOf(task.scope))
        : [],
    ]);
    return { ...common, ...facts, branch: undefined, uncommitted: edits.filter(inScope) };
  }

  const worktree = at === undefined ? worktreeOf(ws, task.id) : undefined;
  const [facts, uncommitted] = await Promise.all([
    onBranch(git, ledger, baseCommit, tip, config),
    worktree ? uncommittedIn(worktree.top, worktree.marker.provided) : [],
  ]);
  const astray = at === undefined ? await astrayOf(ws, task.id, tip, [...facts.paths, ...uncommitted]) : [];
  return { ...common, ...facts, branch, uncommitted, astray };
}

type Facts = Omit<KnownWork, 'kind' | 'base' | 'baseCommit' | 'branch' | 'uncommitted'>;

/** With no branch the code is the files in scope, or else the whole tree, and it is in the base already. */
async function inPlace(
  git: Git,
  task: TaskHead,
  from: string | undefined,
  commit: string,
  config: Config,
): Promise<Facts> {
  const tree = treeDigest(await topOf(git, commit));
  const code = task.scope.length > 0 ? await scopeDigest(git, commit, task.scope) : tree;
  // The base's other commits cannot be told from the task's, except by scope.
  const changed =
    from === undefined || task.scope.length === 0 ? [] : (await changeBetween(git, from, commit)).files;
  const inScope = matcher(task.scope);
  const files = changed.filter(({ path }) => inScope(path));
  const findings = from === undefined ? [] : await findingsIn(git, from, commit, files, config);
  const forbidden = from === undefined ? [] : await forbiddenSince(git, task, from, commit);
  const paths = [...new Set([...files.map(({ path }) => path), ...forbidden])];
  return {
    commit,
    from,
    code,
    tree,
    paths,
    findings,
    settings: [],
    landing: { kind: 'present', tree, commit },
  };
}

/** What a task must not touch, and a commit other than a landing has touched since it started. */
async function forbiddenSince(git: Git, task: TaskHead, from: string, to: string): Promise<string[]> {
  if (task.mustNotTouch.length === 0) return [];
  const notLandings = ['--no-merges', '--invert-grep', '--grep=^Workgate-Task: '];
  const names = ['--no-show-signature', '--format=', '--name-only', '--no-renames', '-z'];
  const [touched, differing] = await Promise.all([
    git.list(['log', ...notLandings, ...names, `${from}..${to}`, ...CODE_ONLY]),
    git.list(['diff-tree', '-r', ...names, from, to, ...CODE_ONLY]),
  ]);
  return differing.filter(matcher(task.mustNotTouch)).filter((path) => touched.includes(path));
}

async function onBranch(git: Git, ledger: Ledger, base: string, tip: string, config: Config): Promise<Facts> {
  const [fork, top] = await Promise.all([forkOf(git, ledger, base, tip), topOf(git, tip)]);
  if (!fork)
    throw new Fault(
      'unrelated-history',
      "The task's branch shares no history with its base.",
      'If this clone is shallow, run `git fetch --unshallow`.',
    );
  const [change, boardPaths] = await Promise.all([
    changeBetween(git, fork.from, tip),
    pathsBetween(git, fork.from, tip, ['--', SETTINGS_DIR, WORK_DIR]),
  ]);
  const [findings, landing] = await Promise.all([
    findingsIn(git, fork.from, tip, change.files, config),
    landingOf(git, base, tip, top, fork, change),
  ]);
  const paths = change.files.map(({ path }) => path);
  const settings = landing.kind === 'present' ? [] : boardPaths.filter((path) => !isKeptByBoard(path));
  return {
    commit: tip,
    from: fork.from,
    code: change.digest,
    tree: treeDigest(top),
    paths,
    deleted: change.files.flatMap(({ path, status }) => (status === 'deleted' ? path : [])),
    findings,
    settings,
    landing,
  };
}
