import { specChange } from '../../actions/show';
import { type CommitChange, commitChange, type TaskChange, taskChange } from '../../actions/task-change';
import type { Entry } from '../../core/board';
import { type Journey, journeyOf } from '../../core/flow';
import type { Gate, Reason } from '../../core/gate/reason';
import { dependenciesOf, graphOf } from '../../core/graph';
import { type Mark, marksOf } from '../../core/marks';
import { Fault, type Outcome } from '../../core/outcome';
import { readTask } from '../../core/task/read';
import { searchFor } from '../../core/task/search';
import { specTextOf } from '../../core/task/spec';
import type { State, Task } from '../../core/task/task';
import { readLedger } from '../../host/ledger-files';
import { roleNames } from '../../host/roles';
import type { Workspace } from '../../host/workspace';
import type { Detail, GraphView, Insight } from '../../protocol';
import { inSlices } from '../slices';
import { UNTRUSTED } from '../untrusted';
import type { TaskFile } from './board-files';
import { detailOf, insightOf } from './insight';
import type { Occupation } from './messages';
import { configOrDefaults, ledgerOrNone } from './overview';
import type { Reader } from './reader';

/** What the host may ask about a board. */
export class Queries {
  constructor(private readonly reader: Reader) {}

  reconcile(): Promise<void> {
    return this.reader.reconcile();
  }

  reconcileTask(path: string, id: string): Promise<void> {
    return this.reader.reconcileTask(path, id);
  }

  rereadAgents(): Promise<void> {
    return this.reader.inspector.agentsChanged();
  }

  gate(key: string, to: State): Promise<Gate> {
    return this.reader.inspector.gate(this.file(key).entry, to);
  }

  occupy(occupation: Occupation): void {
    this.reader.inspector.needs.occupy(occupation);
  }

  task(key: string): Task {
    return this.file(key).entry.task();
  }

  specText(key: string): string {
    const { entry, text } = this.file(key);
    return specTextOf(entry.task(), text);
  }

  /** What to underline in the text of an open task file. `saved` is as for {@link marksOf}. */
  marks(key: string, text: string, saved: Reason[]): Mark[] {
    const { ws, board } = this.reader;
    const { id, path } = this.file(key).entry;
    const task = readTask(path, text);
    if (!task) return [];
    const known = {
      ledger: ledgerOrNone(ws, id),
      board,
      config: configOrDefaults(ws),
      roles: roleNames(ws.root),
    };
    return marksOf({ ...known, text, task: board.withTwins(task) }, saved);
  }

  lookAgain(key: string): void {
    this.reader.inspector.lookAgain(this.file(key).entry.id);
  }

  /** Leaves out cards that are gone. */
  insights(keys: string[]): Promise<Insight[]> {
    const entries = keys.flatMap((key) => this.reader.file(key)?.entry ?? []);
    return Promise.all(entries.map((entry) => insightOf(this.reader, entry)));
  }

  detail(key: string): Promise<Detail> {
    return detailOf(this.reader, this.file(key));
  }

  change(key: string, sinceLastRound: boolean): Promise<Outcome<TaskChange>> {
    return taskChange(this.trusted, this.task(key), sinceLastRound);
  }

  commitChange(commit: string): Promise<Outcome<CommitChange>> {
    return commitChange(this.trusted.git, commit);
  }

  specChange(key: string): ReturnType<typeof specChange> {
    const task = this.task(key);
    return specChange(this.trusted, { task, ledger: readLedger(this.reader.ws, task.id) });
  }

  /** The cards that a search finds; or the others, `inverted`, if those are fewer. */
  search(query: string): { keys: string[]; inverted: boolean } {
    const finds = searchFor(query);
    const [found, others]: [string[], string[]] = [[], []];
    for (const { key, file } of this.reader.cards)
      (finds(file.entry.path, file.text) ? found : others).push(key);
    const inverted = others.length < found.length;
    return { keys: inverted ? others : found, inverted };
  }

  graph(): GraphView {
    const { board } = this.reader;
    const { cycles, criticalPath } = graphOf(board);
    const keyOf = (entry: Entry): string => this.reader.keyOf(entry);
    const keysOf = (ids: string[]): string[] => ids.flatMap((id) => board.find(id).slice(0, 1).map(keyOf));
    const edges = board.entries.flatMap((entry) =>
      dependenciesOf(board, entry.head()).map((needed): [string, string] => [keyOf(needed), keyOf(entry)]),
    );
    return { edges, criticalPaths: [keysOf(criticalPath)], cycles: cycles.map(keysOf) };
  }

  async journeys(): Promise<Journey[]> {
    const journeys: Journey[] = [];
    await inSlices(this.reader.cards, (card) => {
      journeys.push((card.journey ??= journeyOf(readLedger(this.reader.ws, card.file.entry.id).records)));
    });
    return journeys;
  }

  private get trusted(): Workspace {
    if (!this.reader.opening.trusted) throw new Fault(UNTRUSTED.code, UNTRUSTED.message, UNTRUSTED.fix);
    return this.reader.ws;
  }

  private file(key: string): TaskFile {
    const file = this.reader.file(key);
    if (!file) throw new Fault('unknown-task', 'That task is no longer on the board.', 'Choose another.');
    return file;
  }
}
