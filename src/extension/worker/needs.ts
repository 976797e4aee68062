import { setTimeout as sleep } from 'node:timers/promises';
import { isDeepStrictEqual } from 'node:util';
import { needOf, type Situation, stallsAt, type TaskNeed, Waiting } from '../../core/attention';
import { cardKey } from '../../protocol';
import { coalesced } from '../coalesce';
import { inSlices } from '../slices';
import type { CountedNeed, News, Occupation } from './messages';
import { configOrDefaults, ledgerOrNone } from './overview';
import type { Reader } from './reader';

/** A move changes several files, and the list should see them together. */
const SETTLE_MS = 100;

/** Works out what each task asks of a person. It looks again only at what changed. */
export class Needs {
  private readonly needs = new Map<string, CountedNeed>();
  private readonly stale = new Set<string>();
  private readonly untold = new Set<string>();
  private readonly stallTimers = new Map<string, NodeJS.Timeout>();
  private readonly refresh: () => Promise<void>;
  private occupation: Occupation = { busy: [], queueRunning: false };
  private counted?: { links: number; waiting: Waiting };

  constructor(
    private readonly reader: Reader,
    private readonly tell: (news: News) => Promise<void>,
    fail: (error: unknown) => void,
  ) {
    this.refresh = coalesced(() => this.catchUp(), fail);
  }

  /** For a task short of done that has just been read. */
  assess(key: string, { task, ledger, config }: Pick<Situation, 'task' | 'ledger' | 'config'>): void {
    const { board, inspector } = this.reader;
    const { busy, queueRunning } = this.occupation;
    const [agent, gate] = [inspector.agentOf(task.id), inspector.doneGateOf(key)];
    const situation = { task, ledger, board, config, agent, gate, queueRunning };
    this.set(key, needOf({ ...situation, busy: busy.includes(task.id) }, Date.now()));

    const untilStalled = (stallsAt(agent) ?? 0) - Date.now();
    const lookAgain = (): void => this.update([key]);
    if (untilStalled > 0) this.stallTimers.set(key, setTimeout(lookAgain, untilStalled + 1));
  }

  drop(key: string): void {
    this.set(key, undefined);
  }

  /** Looks at these cards again, and tells the host of all that has changed. */
  update(keys: Iterable<string> = []): void {
    for (const key of keys) this.stale.add(key);
    void this.refresh();
  }

  updateTasks(ids: readonly string[]): void {
    this.update(ids.map((id) => cardKey(this.reader.opening.id, id)));
  }

  occupy(occupation: Occupation): void {
    const { board } = this.reader;
    const before = this.occupation;
    this.occupation = occupation;
    const queued =
      before.queueRunning === occupation.queueRunning
        ? []
        : [...board.inState('active'), ...board.inState('review')];
    this.updateTasks([...before.busy, ...occupation.busy, ...queued.map(({ id }) => id)]);
  }

  close(): void {
    for (const timer of this.stallTimers.values()) clearTimeout(timer);
    this.stale.clear();
  }

  set(key: string, need: TaskNeed | undefined): void {
    clearTimeout(this.stallTimers.get(key));
    this.stallTimers.delete(key);
    const before = this.needs.get(key);
    const after = need && { ...need, blocks: before?.blocks ?? 0 };
    if (isDeepStrictEqual(before, after)) return;
    if (after) this.needs.set(key, after);
    else this.needs.delete(key);
    this.untold.add(key);
  }

  private async catchUp(): Promise<void> {
    await sleep(SETTLE_MS);
    const { reader } = this;
    const config = configOrDefaults(reader.ws);
    await inSlices(this.stale, (key) => {
      this.stale.delete(key);
      const entry = reader.file(key)?.entry;
      if (!entry || entry.state === 'done') return;
      const task = reader.board.withTwins(entry.task());
      this.assess(key, { task, ledger: ledgerOrNone(reader.ws, task.id), config });
    });
    await this.countBlocked();
    if (this.untold.size === 0) return;
    const needs = new Map(Array.from(this.untold, (key) => [key, this.needs.get(key)]));
    this.untold.clear();
    await this.tell({ about: 'needs', needs });
  }

  private async countBlocked(): Promise<void> {
    const { board, links } = this.reader.files;
    const isKnown = this.counted?.links === links;
    const waiting = (isKnown && this.counted?.waiting) || new Waiting(board);
    if (!isKnown) await inSlices(board.entries, (entry) => waiting.add(entry));
    this.counted = { links, waiting };
    await inSlices(isKnown ? this.untold : this.needs.keys(), (key) => {
      const [need, file] = [this.needs.get(key), this.reader.file(key)];
      const blocks = file ? waiting.count(file.entry.id) : 0;
      if (!need || need.blocks === blocks) return;
      need.blocks = blocks;
      this.untold.add(key);
    });
  }
}
