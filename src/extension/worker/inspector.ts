import { isDeepStrictEqual } from 'node:util';
import { findCollisions } from '../../actions/collisions';
import type { LiveAgent } from '../../core/agent/live';
import type { Entry } from '../../core/board';
import { judge, needsWork } from '../../core/gate/judge';
import type { Gate } from '../../core/gate/reason';
import { NOT_INSPECTED, type Subject } from '../../core/gate/subject';
import { reasonOf } from '../../core/outcome';
import type { State } from '../../core/task/task';
import { readAgents } from '../../host/agents/live';
import { restoreHooks } from '../../host/hooks/install';
import { readLedger } from '../../host/ledger-files';
import { readTerritory } from '../../host/territory';
import type { Insight } from '../../protocol';
import { coalesced } from '../coalesce';
import { differing } from '../differing';
import { UNTRUSTED } from '../untrusted';
import { DoneGates } from './done-gates';
import { Inspections } from './inspections';
import type { News, Overview } from './messages';
import { Needs } from './needs';
import { fullOverview, plainOverview } from './overview';
import type { Reader } from './reader';
import { Standings } from './standings';

/** Agents report at every tool call, and their diffs are compared no more often than this. */
const COLLISIONS_MS = 1500;

/** What git and the validator say of a board: worked out in the background, and kept until it may have changed. */
export class Inspector {
  readonly needs: Needs;
  private readonly inspections: Inspections;
  private readonly standings: Standings;
  private readonly survey: () => Promise<void>;
  private readonly doneGates: DoneGates;
  private readonly compareDiffs: () => Promise<void>;
  private agents = new Map<string, LiveAgent>();
  private overview?: Overview;
  private collisions = new Map<string, Insight['collisions']>();
  private collisionTimer?: NodeJS.Timeout;
  private closed = false;

  constructor(
    private readonly reader: Reader,
    private readonly tell: (news: News) => Promise<void>,
    private readonly fail: (error: unknown) => void,
  ) {
    this.inspections = new Inspections(reader.ws);
    this.standings = new Standings(reader, tell, fail);
    this.survey = coalesced(() => this.tellOverview(), fail);
    this.needs = new Needs(reader, tell, fail);
    const tellDoneGate = (key: string, gate: Gate): Promise<void> => {
      this.needs.update([key]);
      return tell({ about: 'done-gate', key, gate });
    };
    this.doneGates = new DoneGates((entry) => this.gate(entry, 'done'), tellDoneGate, fail);
    this.compareDiffs = coalesced(() => this.tellCollisions(), fail);
  }

  /** What the first cards need. */
  async introduce(): Promise<void> {
    this.overview = plainOverview(this.reader.ws, this.reader.usesGit);
    await this.tell({ about: 'overview', overview: this.overview });
    await this.agentsChanged();
  }

  /** Throws if the config or the task's role cannot be read. */
  async subject(entry: Entry, withWork: boolean): Promise<Subject> {
    const { ws, board } = this.reader;
    const [task, ledger] = [board.withTwins(entry.task()), readLedger(ws, entry.id)];
    const known = { task, ledger, board, config: ws.config };
    if (!withWork) return { ...known, work: NOT_INSPECTED, territory: [] };
    if (!this.reader.opening.trusted)
      return { ...known, work: { kind: 'unknown', reason: UNTRUSTED }, territory: [] };
    const work = await this.inspections.of(task, ledger);
    return { ...known, work, territory: readTerritory(ws, task.role) };
  }

  /** As for the person at the editor. Never rejects: a gate that cannot be evaluated is shut. */
  async gate(entry: Entry, to: State): Promise<Gate> {
    try {
      return judge(await this.subject(entry, needsWork(to)), { to, by: 'person' });
    } catch (error) {
      const reasons = [reasonOf(error)];
      const label = 'The gate can be evaluated';
      return {
        to,
        ok: false,
        reasons,
        conditions: [{ id: 'fault', label, gate: to, status: 'unmet', reasons }],
      };
    }
  }

  /** The other running tasks whose diffs touch the same files as this one's. */
  collisionsOf(id: string): Insight['collisions'] {
    return this.collisions.get(id) ?? [];
  }

  /** Nothing watches a worktree, so what is uncommitted there is known only as of the last look. */
  lookAgain(id: string): void {
    this.inspections.forget(id);
  }

  agentOf(id: string): LiveAgent | undefined {
    return this.agents.get(id);
  }

  /** As last worked out, for a task in review. */
  doneGateOf(key: string): Gate | undefined {
    return this.doneGates.last(key);
  }

  /** A card was read anew: with its ledger, unless it is in done. */
  note(key: string, entry: Entry, open?: Pick<Subject, 'task' | 'ledger' | 'config'>): void {
    this.lookAgain(entry.id);
    this.standings.note(key, entry);
    this.doneGates.note(key, entry, open?.ledger);
    if (open) this.needs.assess(key, open);
    else this.needs.drop(key);
  }

  drop(key: string): void {
    for (const part of [this.standings, this.doneGates, this.needs]) part.drop(key);
  }

  tasksChanged(): void {
    for (const part of [this.standings, this.doneGates, this.needs]) part.update();
  }

  async repositoryChanged(onlyRefs: boolean): Promise<void> {
    if (!onlyRefs) this.inspections.forgetAll();
    if (this.reader.usesGit) await this.inspections.followRefs();
    this.standings.historyChanged();
    this.tasksChanged();
    this.scheduleCollisions();
    void this.survey();
    await this.tell({ about: 'gates' });
  }

  async agentsChanged(): Promise<void> {
    if (!this.reader.usesGit) return;
    const [before, agents] = [this.agents, readAgents(this.reader.ws.stateDir)];
    this.agents = new Map(agents.map((agent) => [agent.task, agent]));
    const changed = differing(before, this.agents);
    if (changed.length === 0) return;
    this.needs.updateTasks(changed);
    await this.tell({ about: 'agents', agents });
    this.scheduleCollisions();
    const turned = agents.filter(({ task, status }) => before.get(task)?.status !== status);
    if (turned.length === 0) return;
    for (const { task } of turned) this.lookAgain(task);
    this.doneGates.update();
    await this.tell({ about: 'gates' });
  }

  close(): void {
    this.closed = true;
    for (const part of [this.standings, this.doneGates, this.needs]) part.close();
    clearTimeout(this.collisionTimer);
  }

  private async tellOverview(): Promise<void> {
    const { ws, usesGit } = this.reader;
    let overview = usesGit ? await fullOverview(ws) : plainOverview(ws, false);
    // A hook manager may just have overwritten them. Restoring writes files, and so is tried once for each loss.
    if (
      overview.hooks &&
      overview.hooks.kind !== 'armed' &&
      !isDeepStrictEqual(overview.hooks, this.overview?.hooks)
    ) {
      await restoreHooks(ws).catch(this.fail);
      overview = await fullOverview(ws);
    }
    if (isDeepStrictEqual(overview, this.overview)) return;
    this.overview = overview;
    await this.tell({ about: 'overview', overview });
  }

  private scheduleCollisions(): void {
    if (!this.reader.usesGit || this.closed) return;
    this.collisionTimer ??= setTimeout(() => {
      this.collisionTimer = undefined;
      void this.compareDiffs();
    }, COLLISIONS_MS);
  }

  private async tellCollisions(): Promise<void> {
    const collisions: typeof this.collisions = new Map();
    for (const { task, other, paths } of await findCollisions(this.reader, this.reader.board)) {
      collisions.set(task, [...(collisions.get(task) ?? []), { id: other, paths }]);
    }
    if (isDeepStrictEqual(collisions, this.collisions)) return;
    this.collisions = collisions;
    await this.tell({ about: 'gates' });
  }
}
