import { setImmediate } from 'node:timers/promises';
import { standingJudge } from '../../actions/standing';
import { doneNeed } from '../../core/attention';
import type { Entry } from '../../core/board';
import type { Standing } from '../../core/gate/reason';
import { recordedStanding } from '../../core/gate/standing';
import { reasonOf } from '../../core/outcome';
import { readLedger } from '../../host/ledger-files';
import { coalesced } from '../coalesce';
import type { News } from './messages';
import type { Reader } from './reader';

/** A file that changes meanwhile waits for no more than this. */
const SLICE_MS = 10;

/** Works out how each task in done stands. One that has just arrived goes before a backlog of thousands. */
export class Standings {
  /** In the order that the reader found them, which starts at the top of the column. */
  private readonly backlog = new Map<string, Entry>();
  private readonly arrivals = new Map<string, Entry>();
  private readonly invalid = new Map<string, Entry>();
  private readonly run: () => Promise<void>;
  private judge?: ReturnType<typeof standingJudge>;
  private started = false;

  constructor(
    private readonly reader: Reader,
    private readonly tell: (news: News) => Promise<void>,
    fail: (error: unknown) => void,
  ) {
    this.run = coalesced(() => this.judgeAll(), fail);
  }

  note(key: string, entry: Entry): void {
    this.drop(key);
    if (entry.state === 'done') (this.started ? this.arrivals : this.backlog).set(key, entry);
  }

  drop(key: string): void {
    for (const tasks of [this.backlog, this.arrivals, this.invalid]) tasks.delete(key);
  }

  /** A commit can make good what was invalid. What is verified was judged as of a commit, and stays so. */
  historyChanged(): void {
    this.judge = undefined;
    for (const [key, entry] of this.invalid) this.backlog.set(key, entry);
  }

  update(): void {
    this.started = true;
    void this.run();
  }

  close(): void {
    this.backlog.clear();
    this.arrivals.clear();
  }

  private async judgeAll(): Promise<void> {
    while (this.arrivals.size + this.backlog.size > 0) {
      const standings = new Map<string, Standing>();
      const deadline = performance.now() + SLICE_MS;
      for (const [key, entry] of this.arrivals.size > 0 ? this.arrivals : this.backlog) {
        this.drop(key);
        const standing = await this.standingOf(entry);
        if (standing && this.reader.file(key)?.entry === entry) {
          standings.set(key, standing);
          this.reader.inspector.needs.set(key, doneNeed(standing));
          if (standing.kind === 'invalid') this.invalid.set(key, entry);
        }
        if (performance.now() > deadline) break;
      }
      await this.tell({ about: 'standings', standings });
      this.reader.inspector.needs.update();
      await setImmediate();
    }
  }

  /** Undefined where it takes git to say, and git may not run. */
  private async standingOf(entry: Entry): Promise<Standing | undefined> {
    const { ws, board, opening } = this.reader;
    try {
      const [task, ledger] = [board.withTwins(entry.task()), readLedger(ws, entry.id)];
      if (!opening.trusted) return recordedStanding(task, ledger, false);
      return await (this.judge ??= standingJudge(ws))({ task, ledger, board });
    } catch (error) {
      return { kind: 'invalid', reasons: [reasonOf(error)] };
    }
  }
}
