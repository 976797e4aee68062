import { isGrave, type Unverified, type Violation } from '../core/history/report';
import { Fault } from '../core/outcome';
import { BOARD_BRANCH } from '../core/paths';
import { listCommits } from '../host/history/log';
import { evenIfBare, type Range, resolveRange } from '../host/history/range';
import { boardAt } from '../host/history/snapshot';
import type { Workspace } from '../host/workspace';
import type { Context } from './context';
import { judgePullRequest, type Parted, partedBoard } from './history/pull-request';
import { replay } from './history/replay';
import { rerunChecks } from './history/rerun';
import { benchFor } from './history/rulings';
import { judgeCut, shallowCuts } from './history/shallow';

export interface AuditOptions {
  /** As git writes one. Defaults to the whole history of HEAD. */
  range?: string;
  /** Runs the checks again on each commit that put a task in done, and on a pull request's tip. */
  rerunChecks?: boolean;
  /** Fails also on what a squash, a shallow clone or changed rules leave unverified. */
  strict?: boolean;
}

export interface Audit {
  ok: boolean;
  kind: 'history' | 'pull-request';
  range: string;
  commits: number;
  /** Each time that a task entered done with its proof; for a pull request, the task that approves it. */
  proved: { commit: string; task: string }[];
  /** `mended`: the task has left done since, or entered it again with its proof. */
  violations: (Violation & { mended: boolean })[];
  unverified: Unverified[];
  /** How many commits the checks ran on again. */
  rerun: number;
}

type Findings = Pick<Audit, 'kind' | 'range' | 'commits' | 'proved' | 'violations' | 'unverified'>;

/** Replays history with the validator. Where the board is parted from the base, judges a pull request by the board. */
export async function audit(given: Context, options: AuditOptions = {}): Promise<Audit> {
  const ctx = { ...given, ws: await evenIfBare(given.ws) };
  const { ws } = ctx;
  const name = options.range ?? 'HEAD';
  const range = await resolveRange(ws, name);
  const parted = await partedBoard(ws, range.tip, range.start);
  const fork = parted && (await forkFromBase(ws, parted, range.tip));

  let found: Findings;
  if (parted && fork !== undefined) found = await auditPullRequest(ws, parted, name, fork, range.tip);
  else if (parted && options.range === undefined)
    found = await auditHistory(ws, BOARD_BRANCH, await resolveRange(ws, parted.board));
  else found = await auditHistory(ws, name, range);

  const { rerun, failed } = options.rerunChecks
    ? await rerunChecks(ctx, found.proved, parted)
    : { rerun: 0, failed: [] };
  const violations = [...found.violations, ...failed.map((violation) => ({ ...violation, mended: false }))];
  const unverified = found.unverified.filter(({ kind }) => !options.rerunChecks || kind !== 'rebased');
  const ok = violations.length === 0 && !(options.strict === true && unverified.some(isGrave));
  return { ok, ...found, violations, unverified, rerun };
}

/** Where a proposed change leaves the base. Undefined for a commit that the base or the board holds. */
async function forkFromBase(
  { git }: Workspace,
  { base, board, config }: Parted,
  tip: string,
): Promise<string | undefined> {
  const fork = base === undefined ? undefined : await git.ask(['merge-base', base, tip]);
  if (fork !== undefined) return fork === tip ? undefined : fork;
  if (await git.isAncestor(tip, board)) return undefined;
  const message = `This clone does not show where the change leaves ${config.base ?? 'the base'}.`;
  throw new Fault(
    'no-base',
    message,
    'Fetch the base. If the clone is shallow, run `git fetch --unshallow`.',
  );
}

async function auditPullRequest(
  ws: Workspace,
  parted: Parted,
  range: string,
  fork: string,
  tip: string,
): Promise<Findings> {
  const [{ task, violations }, heads] = await Promise.all([
    judgePullRequest(ws, parted, fork, tip),
    listCommits(ws.git, [tip, `^${fork}`]),
  ]);
  return {
    ...{ kind: 'pull-request', range, commits: heads.length, unverified: [] },
    proved: task === undefined ? [] : [{ commit: tip, task }],
    violations: violations.map((violation) => ({ ...violation, mended: false })),
  };
}

async function auditHistory(ws: Workspace, range: string, { revisions, tip }: Range): Promise<Findings> {
  const [heads, cuts] = [await listCommits(ws.git, revisions), shallowCuts(ws)];
  const result = await replay(
    benchFor(ws, 'hindsight', tip),
    heads.filter(({ id }) => !cuts.has(id)),
  );
  for (const head of heads.filter(({ id }) => cuts.has(id))) await judgeCut(ws, head, result);

  const { proved, unverified } = result;
  const board = result.violations.length > 0 ? await boardAt(ws.git, tip) : undefined;
  const position = new Map(heads.map(({ id }, index) => [id, index]));
  const provedAt = new Map(proved.map(({ task, commit }) => [task, position.get(commit) ?? 0]));
  const violations = result.violations.map((violation) => {
    const { task = '', commit, reasons } = violation;
    const files = board?.find(task) ?? [];
    const hasLeft = files.length > 0 && files.every(({ state }) => state !== 'done');
    const isAboutDone = reasons.every(({ code }) => !code.startsWith('ledger-'));
    return {
      ...violation,
      mended: isAboutDone && (hasLeft || (provedAt.get(task) ?? 0) > (position.get(commit) ?? 0)),
    };
  });
  return { kind: 'history', range, commits: heads.length, proved, violations, unverified };
}
