import type { Reason } from '../core/gate/reason';
import { lastOf, verdictsOf } from '../core/ledger/history';
import { type Outcome, refuse } from '../core/outcome';
import type { Task } from '../core/task/task';
import { loadBoard } from '../host/board-files';
import { readLedger } from '../host/ledger-files';
import { isParted } from '../host/parted';
import { fetchBase } from '../host/remote';
import { inspectWork } from '../host/work/inspect';
import type { Context } from './context';
import { landTask } from './land';
import { type Exchanged, share } from './share';

export interface Synced extends Exchanged {
  /** Tasks whose pull request was merged, and which are now in done. */
  landed: Task[];
  /** Tasks whose pull request was merged, but which the gate holds. */
  held: { task: Task; reasons: Reason[] }[];
}

/** Where the base is protected: exchanges the board with the team, and completes the tasks that were merged. */
export async function sync(ctx: Context): Promise<Outcome<Synced>> {
  const { ws, progress } = ctx;
  if (!isParted(ws)) {
    const fix = 'Use `git pull` and `git push`. For a protected main, see `workgate init --land pr`.';
    return refuse('not-parted', 'This board lives on the same branch as the code.', fix);
  }
  progress?.('Exchanging the board');
  const shared = await share(ctx);
  if (!shared.ok) return shared;
  await fetchBase(ws);

  const result: Synced = { ...shared, landed: [], held: [] };
  for (const task of loadBoard(ws).tasks('review')) {
    const ledger = readLedger(ws, task.id);
    // A pull request that was opened by hand leaves no record.
    const isProposed = lastOf(ledger, 'pr-opened') !== undefined;
    if (!isProposed && verdictsOf(ledger).at(-1)?.verdict !== 'approve') continue;
    const work = await inspectWork(ws, task, ledger);
    if (work.kind !== 'known' || work.landing.kind !== 'present') continue;
    if (!isProposed && (work.branch === undefined || work.paths.length === 0)) continue;
    const landed = await landTask(ctx, task.id);
    if (landed.ok) result.landed.push(landed.task);
    else result.held.push({ task, reasons: landed.reasons });
  }
  const again = result.landed.length > 0 ? await share(ctx) : shared;
  return again.ok ? { ...result, ok: true, sent: shared.sent || again.sent } : again;
}
