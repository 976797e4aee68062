import type { UnderWay } from '../core/agent/schedule';
import type { Reason } from '../core/gate/reason';
import type { Subject } from '../core/gate/subject';
import { reasonOf } from '../core/outcome';
import { branchOf } from '../core/paths';
import { topOf, treeDigest } from '../host/work/trees';
import type { Context } from './context';
import { subjectOf } from './situation';

type Inspection = Pick<Subject, 'work' | 'territory'>;

/** How long one pass may inspect before the queue acts on what it knows. */
const PASS_MS = 2000;

function unknown(reason: Reason): Inspection {
  return { work: { kind: 'unknown', reason }, territory: [] };
}

const NOT_YET = unknown({
  code: 'queued',
  message: 'The queue has yet to look at it.',
  fix: 'Its turn comes by itself.',
});

/**
 * Inspects the code of tasks in review for the queue, and again only once something has changed. What it keeps
 * only picks the next job: each job judges its own gate afresh.
 */
export class Inspector {
  private readonly known = new Map<string, { key: string; inspection: Inspection }>();
  /** The last pass ran out of time. */
  isBehind = false;

  constructor(private readonly ctx: Context) {}

  /** Fills in each task's `work`. */
  async inspect(tasks: readonly UnderWay[]): Promise<void> {
    const { ws, signal } = this.ctx;
    this.isBehind = false;
    if (tasks.length === 0) return;
    const [top, tips] = await Promise.all([
      topOf(ws.git, ws.config.base ?? 'HEAD'),
      ws.git.commits(tasks.map(({ subject }) => `refs/heads/${branchOf(subject.task.id)}`)),
    ]);
    const shared = [treeDigest(top), JSON.stringify(ws.config)];
    const deadline = Date.now() + PASS_MS;

    for (const [index, { subject, agent }] of tasks.entries()) {
      const { task, ledger } = subject;
      const key = [
        ...shared,
        tips[index],
        task.specDigest,
        task.role,
        ledger.records.length,
        agent?.lastSeen,
      ].join();
      if (this.known.get(task.id)?.key !== key && Date.now() < deadline && !signal?.aborted) {
        const { work, territory } = await subjectOf(ws, subject, 'done').catch((error: unknown) =>
          unknown(reasonOf(error)),
        );
        this.known.set(task.id, { key, inspection: { work, territory } });
      }
      const known = this.known.get(task.id);
      this.isBehind ||= known?.key !== key;
      Object.assign(subject, known?.key === key ? known.inspection : NOT_YET);
    }
  }
}
