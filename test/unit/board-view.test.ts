import { describe, expect, it } from 'vitest';
import { type Card, cardKey, holdsWords, type Insight, parseToHost, parseToView } from '../../src/protocol';
import { renderTask } from '../../webview/detail/markdown';
import { diffSpec } from '../../webview/detail/spec-diff';
import { draw } from '../../webview/graph/layout';
import { excerptOf, MAX_NODES } from '../../webview/graph/select';
import { awaitedSteps, offeredSteps } from '../../webview/next-steps';
import { facetValues, filterCards, NO_CARDS, patchCards, toColumns } from '../../webview/state/cards';

const card = (id: string, more: Partial<Card> = {}): Card => ({
  key: cardKey(more.repo ?? 'app', id),
  repo: 'app',
  id,
  title: `Title of ${id}`,
  state: 'backlog',
  labels: [],
  criteria: { met: 0, total: 1 },
  blockedBy: [],
  ...more,
});
const ids = (cards: readonly Card[]) => cards.map(({ id }) => id);
const boardOf = (...cards: Card[]) => patchCards(NO_CARDS, cards, []);

describe('the protocol', () => {
  it('refuses a message of the wrong shape, and drops unknown keys from a right one', () => {
    const act = { type: 'act', request: 1, key: 'k' };
    expect(() => parseToHost({ ...act, action: { do: 'move', to: 'shipped' } })).toThrow();
    expect(() => parseToHost({ type: 'command', name: 'workbench.action.quit' })).toThrow();
    expect(() => parseToView({ type: 'patch', put: [{ id: 'T-1' }], remove: [], complete: true })).toThrow();
    expect(parseToHost({ ...act, action: { do: 'move', to: 'done', force: true } })).toEqual({
      ...act,
      action: { do: 'move', to: 'done' },
    });
  });
});

describe('cards', () => {
  it('sorts naturally, whatever order the patches come in', () => {
    const cards = patchCards(boardOf(card('T-10'), card('T-2')), [card('T-009'), card('T-1')], []);
    expect(ids(cards.sorted)).toEqual(['T-1', 'T-2', 'T-009', 'T-10']);
  });

  it('shows a moved card in one column', () => {
    const { sorted } = patchCards(boardOf(card('T-1')), [card('T-1', { state: 'ready' })], []);
    expect(toColumns(sorted, 'id')).toMatchObject({ backlog: [], ready: [{ id: 'T-1' }] });
  });

  it('keeps equal ids apart, within a repository and across two', () => {
    const twin = card('T-1', { key: cardKey('app', 'T-1', 'work/ready/T-1-b.md') });
    const cards = boardOf(card('T-1'), twin, card('T-1', { repo: 'api' }));
    expect(cards.sorted).toHaveLength(3);
    expect(patchCards(cards, [], [cardKey('app', 'T-1')]).sorted.map(({ repo }) => repo)).toEqual([
      'api',
      'app',
    ]);
  });

  it('orders by priority with none as medium, and puts an invalid done on top', () => {
    const { sorted } = boardOf(
      card('T-1', { priority: 'low' }),
      card('T-2'),
      card('T-3', { priority: 'critical' }),
      card('T-4', { state: 'done', standing: { kind: 'invalid', reasons: [] } }),
      card('T-5', { state: 'done', priority: 'critical' }),
      card('T-6', { state: 'done' }),
    );
    const { backlog, done } = toColumns(sorted, 'priority');
    expect([ids(backlog), ids(done)]).toEqual([
      ['T-3', 'T-2', 'T-1'],
      ['T-4', 'T-6', 'T-5'],
    ]);
  });

  it('needs every filter to hold', () => {
    const cards = [
      card('T-1', { role: 'backend', labels: ['api', 'bug'], derived: 'blocked' }),
      card('T-2', { role: 'backend', labels: ['api'] }),
      card('T-3', { labels: ['bug'] }),
    ];
    expect(ids(filterCards(cards, { role: 'backend', label: 'bug' }, undefined))).toEqual(['T-1']);
    expect(ids(filterCards(cards, { status: 'blocked' }, undefined))).toEqual(['T-1']);
    expect(facetValues(cards, 'label')).toEqual(['api', 'bug']);
  });

  it("shows the cards that the host's answer names, or all others where it is inverted", () => {
    const cards = [card('T-1'), card('T-2')];
    const answer = { query: 'web', keys: new Set([cardKey('app', 'T-2')]) };
    expect(ids(filterCards(cards, {}, { ...answer, inverted: ['other'] }))).toEqual(['T-2']);
    expect(ids(filterCards(cards, {}, { ...answer, inverted: ['app'] }))).toEqual(['T-1']);
  });

  it('knows a card by words of its id and title', () => {
    const names = (words: string) => holdsWords(words)('T-1', 'Retry the webhook (für C++)');
    expect(['WEBHOOK retry', 't-1 web', '(FÜR c++)', ' '].map(names)).not.toContain(false);
    expect(['retry mail', 'r.try', '['].map(names)).not.toContain(true);
  });
});

describe('the buttons on a card', () => {
  const agent = (status: NonNullable<Card['agent']>['status'], running: boolean) => ({
    agent: { status, running, tool: 'codex', since: '2030-01-01T00:00:00Z', unguarded: false },
  });
  const rejected = { review: { verdict: 'changes-requested' } } as Insight;
  const reworked = {
    review: { ...rejected.review, outdated: true },
    gate: { reasons: [{ remedies: [{ do: 'run-reviewer' }] }] },
  } as Insight;
  const passes = { gate: { ok: true } } as Insight;

  it.each<[string, Partial<Card>, Insight | undefined, string[]]>([
    ['a working agent', { state: 'active', ...agent('working', true) }, undefined, []],
    ['a question', { state: 'active', ...agent('needs-input', true) }, undefined, ['show-agent']],
    [
      'a usage limit',
      { state: 'active', ...agent('usage-limit', false) },
      undefined,
      ['resume', 'hand-over'],
    ],
    ['a rejection', { state: 'review', ...agent('finished', false) }, rejected, ['send-back']],
    ['a rejection being fixed', { state: 'review', ...agent('working', true) }, rejected, []],
    ['a reworked rejection', { state: 'review' }, reworked, ['run-reviewer']],
    [
      'a rejection whose agent failed',
      { state: 'review', ...agent('failed', false) },
      rejected,
      ['send-back', 'hand-over'],
    ],
    ['a freeze', { state: 'review', frozen: true }, rejected, ['override']],
    ['an open done gate', { state: 'review' }, passes, ['move']],
    ['a landing', { state: 'review', progress: { label: 'Merging', cancellable: true } }, passes, ['cancel']],
  ])('for %s', (_, more, insight, expected) => {
    expect(awaitedSteps(card('T-1', more), insight).map(({ action }) => action.do)).toEqual(expected);
  });

  const gated = (ok: boolean, spec: string, ...remedies: string[]) =>
    ({
      ...rejected,
      gate: {
        ok,
        conditions: [{ id: 'spec', status: spec }],
        reasons: [{ remedies: remedies.map((name) => ({ do: name })) }],
      },
    }) as Insight;

  it.each<[string, Card['state'], Insight, string[]]>([
    ['a complete spec', 'backlog', gated(true, 'settled'), ['move', 'approve-spec']],
    ['an approved spec', 'backlog', gated(true, 'met'), ['move']],
    ['a blocked task', 'backlog', gated(false, 'settled'), ['approve-spec']],
    ['a rejection', 'review', gated(false, 'met', 'send-back'), ['send-back']],
    ['an answered rejection', 'review', gated(false, 'met', 'run-reviewer'), ['send-back', 'run-reviewer']],
  ])('in the pane, for %s', (_, state, insight, expected) => {
    expect(offeredSteps(card('T-1', { state }), insight).map(({ action }) => action.do)).toEqual(expected);
  });
});

describe('the rendered task', () => {
  it.each([
    '<script>alert(1)</script>',
    'a <img src=x onerror=alert(1)> b',
    '<!-- --><iframe src=x></iframe>',
    '![pixel](https://example.com/p.png)',
    '[run](command:workbench.action.quit)',
    '[run](COMMAND&#58;workbench.action.quit)',
    '<vscode://file/x> [js](javascript:alert(1)) [file](../../x)',
    '[run][1]\n\n[1]: command:x',
    '- [<] <b>x</b>',
  ])('makes no element of %s', (text) => {
    const tags = renderTask(text).match(/(?<=<)\w+/g);
    expect(tags?.filter((tag) => !['p', 'ul', 'li', 'span'].includes(tag))).toEqual([]);
  });

  it('keeps web links, draws boxes and hides comments', () => {
    const html = renderTask('[docs](https://example.com) <!-- hint -->\n\n- [x] one\n- [ ] two');
    expect(html).toContain('<a href="https://example.com">docs</a>');
    expect(html.match(/aria-label="[^"]+"/g)).toEqual(['aria-label="Ticked"', 'aria-label="Not ticked"']);
    expect(html).not.toContain('hint');
  });

  it('leaves out sections with nothing in them', () => {
    const html = renderTask(
      '## Spec\n### Criteria\ntext\n### Out of scope\n## Plan\n<!-- how -->\n### Files\n## Log\n',
    );
    expect(html).toBe('<h4>Spec</h4>\n<h5>Criteria</h5>\n<p>text</p>\n');
  });
});

describe('the spec diff', () => {
  it('marks the words that changed, and folds what is far from them', () => {
    const spec = (code: number) => `a\nb\nc\nd\ne\nreturns ${code} now\nf\ng\nh\ni`;
    expect(diffSpec(spec(400), spec(422))).toEqual([
      { kind: 'same', text: '⋯\nd\ne\nreturns ' },
      { kind: 'removed', text: '400' },
      { kind: 'added', text: '422' },
      { kind: 'same', text: ' now\nf\ng\n⋯' },
    ]);
  });
});

describe('the graph', () => {
  const chain = Array.from({ length: 10_000 }, (_, n) => card(`T-${n}`));
  const keys = chain.map(({ key }) => key);
  const edges = keys.slice(1).map((key, n): [string, string] => [keys[n]!, key]);

  it('draws a bounded part of a huge board, with its cycles', () => {
    const cycle = [keys[9000]!, keys[9001]!];
    const graph = {
      edges: [...edges, [cycle[1], cycle[0]] as [string, string]],
      cycles: [cycle],
      criticalPaths: [keys],
    };
    const excerpt = excerptOf(graph, chain, undefined);
    expect(excerpt.total).toBe(10_000);
    expect(excerpt.nodes).toEqual(expect.arrayContaining([...cycle, keys[0]]));
    const drawing = draw(excerpt);
    expect(drawing.nodes).toHaveLength(MAX_NODES);
    expect(drawing.edges.filter(({ path }) => /NaN|undefined/.test(path))).toEqual([]);
  });

  it('centres on the open task, and shows a found task with its neighbours', () => {
    const graph = { edges, cycles: [], criticalPaths: [keys] };
    expect(excerptOf(graph, chain, keys[5000]).nodes).toEqual(expect.arrayContaining(keys.slice(4990, 5010)));
    expect(excerptOf(graph, [chain[7]!], undefined).nodes.toSorted()).toEqual(keys.slice(6, 9));
  });

  it('puts a dependency left of what needs it, and copes with a task that needs itself', () => {
    const { nodes, edges } = draw({
      nodes: ['b', 'a'],
      edges: [
        ['a', 'b'],
        ['b', 'b'],
      ],
    });
    expect(nodes.map(({ key }) => key)).toEqual(['a', 'b']);
    expect(edges.map(({ path }) => /^M[-\d]/.test(path) && !path.includes('NaN'))).toEqual([true, true]);
  });
});
