import { setTimeout as sleep } from 'node:timers/promises';
import { flowOf } from '../../core/flow';
import { needsWork } from '../../core/gate/judge';
import { isBefore, nextState, STATES } from '../../core/task/task';
import type { ToHost, ToView } from '../../protocol';
import { coalesced } from '../coalesce';
import type { Boards } from '../model/boards';
import type { Change, Entry } from '../model/repository';

export type WatchMessage = Extract<ToHost, { type: `watch-${string}` }>;

/** Answers that cover the whole board are worked out no more often than this while it keeps changing. */
const WHOLE_BOARD_MS = 300;

/** Answers each of a view's `watch-…` messages at once, and again whenever the answer changes. */
export class Watches {
  private cards = new Set<string>();
  private readonly dueCards = new Set<string>();
  private drag: string | null = null;
  private detail: string | null = null;
  private query = '';
  private graph = false;
  private flow?: { repo: string | null };
  /** The last answer about each thing, in JSON. */
  private readonly told = new Map<string, string>();
  private readonly refresh;

  constructor(
    private readonly boards: Boards,
    private readonly send: (message: ToView) => Promise<void>,
    fail: (error: unknown) => void,
  ) {
    const paced = (work: () => Promise<void>) => async () => {
      await work();
      await sleep(WHOLE_BOARD_MS);
    };
    this.refresh = {
      cards: coalesced(() => this.answerCards(), fail),
      drag: coalesced(() => this.answerDrag(), fail),
      detail: coalesced(() => this.answerDetail(), fail),
      search: coalesced(() => this.answerSearch(), fail),
      graph: coalesced(paced(this.answerGraph.bind(this)), fail),
      flow: coalesced(paced(this.answerFlow.bind(this)), fail),
    };
  }

  watch(message: WatchMessage): void {
    this.told.delete(message.type);
    switch (message.type) {
      case 'watch-cards': {
        const before = this.cards;
        this.cards = new Set(message.keys);
        for (const key of this.cards) if (!before.has(key)) this.dueCards.add(key);
        for (const key of before) if (!this.cards.has(key)) this.told.delete(key);
        return void this.refresh.cards();
      }
      case 'watch-drag':
        this.drag = message.key;
        this.lookAgain(message.key);
        return void this.refresh.drag();
      case 'watch-detail':
        this.detail = message.key;
        this.lookAgain(message.key);
        return void this.refresh.detail();
      case 'watch-search':
        this.query = message.query;
        return void this.refresh.search();
      case 'watch-graph':
        this.graph = message.on;
        return void this.refresh.graph();
      case 'watch-flow':
        this.flow = message.on ? { repo: message.repo } : undefined;
        return void this.refresh.flow();
    }
  }

  changed({ put, removed, replaced, gates }: Change): void {
    const keys = new Set(put.map(({ key }) => key));
    const touches = (key: string | null): boolean => key !== null && (gates || keys.has(key));
    for (const key of removed) this.told.delete(key);
    for (const key of this.cards) if (touches(key)) this.dueCards.add(key);
    if (this.dueCards.size > 0) void this.refresh.cards();
    if (touches(this.drag)) void this.refresh.drag();
    if (touches(this.detail)) void this.refresh.detail();
    if (!gates && replaced.length === 0) return;
    if (this.query) void this.refresh.search();
    if (this.graph) void this.refresh.graph();
    if (this.flow) void this.refresh.flow();
  }

  stop(): void {
    this.cards.clear();
  }

  private lookAgain(key: string | null): void {
    const entry = this.entry(key);
    if (entry) void entry.repo.ask('lookAgain', entry.key);
  }

  private entry(key: string | null): Entry | undefined {
    return key === null ? undefined : this.boards.byKey(key);
  }

  private isNews(about: string, answer: unknown): boolean {
    const json = JSON.stringify(answer);
    return this.told.get(about) !== json && Boolean(this.told.set(about, json));
  }

  private async tell(about: WatchMessage['type'], message: ToView): Promise<void> {
    if (this.isNews(about, message)) await this.send(message);
  }

  /** Cards whose gate needs no git go together. The others follow one by one, so that none holds up a drag. */
  private async answerCards(): Promise<void> {
    for (;;) {
      const due = [...this.dueCards].flatMap((key) => (this.cards.has(key) && this.entry(key)) || []);
      const isQuick = ({ task }: Entry): boolean => !needsWork(nextState(task.state) ?? 'backlog');
      const first = due.find(isQuick) ?? due[0];
      if (!first) {
        this.dueCards.clear();
        return;
      }
      const group = isQuick(first)
        ? due.filter((entry) => entry.repo === first.repo && isQuick(entry))
        : [first];
      const keys = group.map(({ key }) => key);
      for (const key of keys) this.dueCards.delete(key);
      const answers = await first.repo.ask('insights', keys);
      const insights = answers.filter(
        (insight) => this.cards.has(insight.key) && this.isNews(insight.key, insight),
      );
      if (insights.length > 0) await this.send({ type: 'insights', insights });
    }
  }

  private async answerDrag(): Promise<void> {
    const entry = this.entry(this.drag);
    if (!entry) return;
    const ahead = STATES.filter((state) => isBefore(entry.task.state, state));
    for (const columns of [ahead.filter((state) => !needsWork(state)), ahead.filter(needsWork)]) {
      const gates = await Promise.all(columns.map((state) => entry.repo.gate(entry, state)));
      if (gates.length > 0) await this.send({ type: 'drag-gates', key: entry.key, gates });
    }
  }

  private async answerDetail(): Promise<void> {
    const entry = this.entry(this.detail);
    if (entry)
      await this.tell('watch-detail', { type: 'detail', detail: await entry.repo.ask('detail', entry.key) });
  }

  private async answerSearch(): Promise<void> {
    const { query } = this;

    const { repositories } = this.boards;
    const answers = await Promise.all(repositories.map((repo) => repo.ask('search', query)));
    const keys = answers.flatMap((answer) => answer.keys);
    const inverted = repositories.filter((_, index) => answers[index]?.inverted).map(({ id }) => id);
    await this.tell('watch-search', { type: 'matches', query, keys, inverted });
  }

  private async answerGraph(): Promise<void> {
    if (!this.graph) return;
    const graphs = await Promise.all(this.boards.repositories.map((repo) => repo.ask('graph')));
    const graph = {
      edges: graphs.flatMap(({ edges }) => edges),
      criticalPaths: graphs.flatMap(({ criticalPaths }) => criticalPaths),
      cycles: graphs.flatMap(({ cycles }) => cycles),
    };
    await this.tell('watch-graph', { type: 'graph', graph });
  }

  private async answerFlow(): Promise<void> {
    const { flow } = this;
    if (!flow) return;
    const repos = this.boards.repositories.filter(({ id }) => flow.repo === null || id === flow.repo);
    const journeys = await Promise.all(repos.map((repo) => repo.ask('journeys')));
    await this.tell('watch-flow', { type: 'flow', flow: flowOf(journeys.flat(), Date.now()) });
  }
}
