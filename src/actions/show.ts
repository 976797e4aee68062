import type { Board } from '../core/board';
import type { TrackedFinding } from '../core/findings/finding';
import type { Standing } from '../core/gate/reason';
import { findingsOf, type Subject } from '../core/gate/subject';
import { type CheckResult, checkResults, lastOf, receiptOf, rejectedRounds } from '../core/ledger/history';
import { WORK_DIR } from '../core/paths';
import { type Status, statusOf } from '../core/status';
import { readTask } from '../core/task/read';
import { specTextOf } from '../core/task/spec';
import { loadBoard } from '../host/board-files';
import { readTaskText } from '../host/task-files';
import { commitOfRecord } from '../host/record-commit';
import type { Workspace } from '../host/workspace';
import { worktreeOf } from '../host/worktrees';
import type { Context } from './context';
import { type Situation, situationOf, subjectOf } from './situation';
import { standingOf } from './standing';

/** All that is known of one task. `work` is inspected only once the task has been started, and until it is done. */
export interface Shown extends Subject {
  /** The task file; empty if it cannot be read. */
  text: string;
  status: Status;
  /** Only for a task in done. */
  standing: Standing['kind'] | undefined;
  findings: TrackedFinding[];
  /** On the task's own commit, or on what landed. */
  checks: CheckResult[];
  rounds: number;
  branch: string | undefined;
  worktree: string | undefined;
}

export async function showTask(
  { ws }: Pick<Context, 'ws'>,
  ref: string,
  board: Board = loadBoard(ws),
): Promise<Shown> {
  const situation = await situationOf(ws, ref, board);
  const { task, ledger } = situation;
  const started = lastOf(ledger, 'started');
  const isUnderWay = task.state === 'review' || (started !== undefined && task.state !== 'done');
  const subject = await subjectOf(ws, situation, isUnderWay ? 'done' : 'ready');
  const { work, config } = subject;
  const tree = work.kind === 'known' ? work.tree : receiptOf(ledger)?.tree;
  const text = readTaskText(ws.root, task.path);
  const worktree = ws.noGit ? undefined : worktreeOf(ws, task.id)?.top;
  return {
    ...subject,
    text: typeof text === 'string' ? text : '',
    status: statusOf(task, board, ledger, config),
    standing: task.state === 'done' ? (await standingOf(ws, situation)).kind : undefined,
    findings: findingsOf(subject),
    checks: tree === undefined ? [] : checkResults(ledger, config.checks, tree),
    rounds: rejectedRounds(ledger),
    branch: work.kind === 'known' ? work.branch : worktree && started?.branch,
    worktree,
  };
}

/**
 * The spec as it was approved and as it is now, when it has changed since. Undefined otherwise, and when the
 * commit that recorded the approval is not in this clone.
 */
export async function specChange(
  ws: Workspace,
  { task, ledger }: Pick<Situation, 'task' | 'ledger'>,
): Promise<{ before: string; after: string } | undefined> {
  const [approval, text] = [lastOf(ledger, 'spec-approved'), readTaskText(ws.root, task.path)];
  if (ws.noGit || !approval || approval.spec === task.specDigest || typeof text !== 'string')
    return undefined;
  const commit = await commitOfRecord(ws.git, approval);
  if (!commit) return undefined;
  const paths = await ws.git.list(['ls-tree', '-r', '-z', '--name-only', commit, '--', WORK_DIR]);
  const name = task.path.slice(task.path.lastIndexOf('/'));
  const candidates = paths.filter((path) => path.endsWith(name) || path.includes(`/${task.id}-`));
  for (const [index, old = ''] of (
    await ws.git.texts(candidates.map((path) => `${commit}:${path}`))
  ).entries()) {
    const then = readTask(candidates[index] ?? '', old);
    if (then?.specDigest === approval.spec)
      return { before: specTextOf(then, old), after: specTextOf(task, text) };
  }
  return undefined;
}
