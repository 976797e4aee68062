import type { Check } from '../core/config/schema';
import { checkReasons } from '../core/gate/evidence';
import { type CheckResult, checkResults, isGreen } from '../core/ledger/history';
import type { Ledger } from '../core/ledger/ledger';
import type { Outcome } from '../core/outcome';
import type { Task } from '../core/task/task';
import { type CheckRun, runChecks, type UnderTest } from '../host/checks';
import { whyNotWritable } from '../host/commit/readiness';
import { snapshot } from '../host/leftovers';
import { withTaskLock } from '../host/lock';
import { inspectWork } from '../host/work/inspect';
import { topOf, treeDigest } from '../host/work/trees';
import { worktreeOf } from '../host/worktrees';
import { asWorkgate, type Context } from './context';
import { decidePatiently } from './decide';
import { situationOf } from './situation';

/** A red outcome still has its results. */
export type Checked = Outcome & { task?: Task; results?: CheckResult[] };

/**
 * Runs the checks that are neither green on a tree nor out of reruns there. `use` may put the runs into a commit
 * of its own, and says so by succeeding. Otherwise they are recorded here: every run is kept.
 */
export async function withDueChecks<T extends Outcome>(
  ctx: Context,
  ledger: Ledger,
  target: UnderTest,
  use: (runs: CheckRun[]) => Promise<T>,
): Promise<T> {
  const { ws, progress, output, signal } = ctx;
  const due = checkResults(ledger, ws.config.checks, target.tree).filter(
    (result) => !isGreen(result) && result.status !== 'spent',
  );
  const runs: CheckRun[] = [];
  let outcome: T | undefined;
  try {
    const onStart = ({ name }: Check): void => progress?.(`Running the check "${name}"`);
    await runChecks(
      ws,
      target,
      due.map(({ check }) => check),
      { signal, onOutput: output, onStart, onRun: (run) => runs.push(run) },
    );
    return (outcome = await use(runs));
  } finally {
    if (!outcome?.ok) await recordRuns(ctx, target.task, runs);
  }
}

async function recordRuns(ctx: Context, id: string, runs: CheckRun[]): Promise<Outcome> {
  const summary = `check: ${runs.map(({ name, outcome }) => `${name} ${outcome}`).join(', ')}`;
  return runs.length === 0
    ? { ok: true }
    : decidePatiently(asWorkgate(ctx), id, () => ({ summary, events: runs }));
}

/** Runs the checks on a task's code as it is, uncommitted edits included, unless they have passed on it already. */
export async function runTaskChecks(ctx: Context, ref: string): Promise<Checked> {
  const { ws } = ctx;
  const blocked = await whyNotWritable(ws, ref);
  if (blocked) return blocked;
  const { task, board } = await situationOf(ws, ref);

  return withTaskLock(ctx, task.id, async (): Promise<Checked> => {
    const { ledger } = await situationOf(ws, task.id, board);
    const work = await inspectWork(ws, task, ledger);
    if (work.kind === 'unknown') return { ok: false, reasons: [work.reason] };
    const checkout = worktreeOf(ws, task.id) ?? ws.repository;
    const commit = work.uncommitted.length > 0 ? await snapshot(checkout, work.uncommitted) : work.commit;
    const target = { task: task.id, commit, tree: treeDigest(await topOf(ws.git, commit)) };
    const recorded = await withDueChecks(ctx, ledger, target, (runs) => recordRuns(ctx, task.id, runs));
    if (!recorded.ok) return recorded;

    const results = checkResults(
      (await situationOf(ws, task.id, board)).ledger,
      ws.config.checks,
      target.tree,
    );
    const reasons = results.flatMap((result) => checkReasons(task, result));
    return reasons.length === 0 ? { ok: true, task, results } : { ok: false, reasons, task, results };
  });
}
