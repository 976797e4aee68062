import { setImmediate } from 'node:timers/promises';
import { isDeepStrictEqual } from 'node:util';
import type { Entry } from '../../core/board';
import type { Gate } from '../../core/gate/reason';
import { verdictsOf } from '../../core/ledger/history';
import type { Ledger } from '../../core/ledger/ledger';
import { coalesced } from '../coalesce';

/** Each gate costs several git processes. A task with no approval is held whatever git would say. */
const MOST_UNAPPROVED = 50;

interface InReview {
  entry: Entry;
  approved: boolean;
  lastActive: number;
  told?: Gate;
}

/** Keeps the done gate of the tasks in review current, most recently active first. */
export class DoneGates {
  private readonly column = new Map<string, InReview>();
  private readonly run: () => Promise<void>;
  private updates = 0;

  constructor(
    private readonly judge: (entry: Entry) => Promise<Gate>,
    private readonly tell: (key: string, gate: Gate) => Promise<void>,
    fail: (error: unknown) => void,
  ) {
    this.run = coalesced(() => this.judgeColumn(), fail);
  }

  note(key: string, entry: Entry, ledger: Ledger | undefined): void {
    if (entry.state !== 'review' || !ledger) {
      this.drop(key);
      return;
    }
    const approved = verdictsOf(ledger).at(-1)?.verdict === 'approve';
    const lastActive = Date.parse(ledger.records.at(-1)?.at ?? '') || 0;
    this.column.set(key, { entry, approved, lastActive, told: this.last(key) });
  }

  last(key: string): Gate | undefined {
    return this.column.get(key)?.told;
  }

  drop(key: string): void {
    this.column.delete(key);
  }

  update(): void {
    this.updates++;
    void this.run();
  }

  close(): void {
    this.column.clear();
  }

  private async judgeColumn(): Promise<void> {
    const { updates } = this;
    const due = [...this.column]
      .sort(([, a], [, b]) => b.lastActive - a.lastActive)
      .filter(([, { approved, told }], index) => approved || told !== undefined || index < MOST_UNAPPROVED);
    for (const [key, task] of due) {
      await setImmediate();
      if (updates !== this.updates) return;
      if (this.column.get(key) !== task) continue;
      const gate = await this.judge(task.entry);
      if (this.column.get(key) !== task || isDeepStrictEqual(gate, task.told)) continue;
      task.told = gate;
      await this.tell(key, gate);
    }
  }
}
