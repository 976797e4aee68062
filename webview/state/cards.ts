import type { State } from '../../src/core/task/task';
import { compareIds, priorityRank, sortKey, type Card } from '../../src/protocol';

export const FACETS = ['repo', 'status', 'role', 'label', 'priority', 'parent'] as const;
export type Facet = (typeof FACETS)[number];
export type Filters = Partial<Record<Facet, string>>;
export type Order = 'id' | 'priority';
export type Columns = Record<State, Card[]>;

export interface Cards {
  byKey: ReadonlyMap<string, Card>;
  /** In natural order of id. */
  sorted: readonly Card[];
}

/** The host's answer to a search, which covers the whole text of each file. */
export interface Matches {
  query: string;
  keys: ReadonlySet<string>;
  /** The repositories for which `keys` names the cards that do not match. */
  inverted: readonly string[];
}

export const NO_CARDS: Cards = { byKey: new Map(), sorted: [] };

const ranks = new WeakMap<Card, string>();

function rankOf(card: Card): string {
  let rank = ranks.get(card);
  if (rank === undefined) ranks.set(card, (rank = `${sortKey(card.id)}\t${card.key}`));
  return rank;
}

export function patchCards(cards: Cards, put: readonly Card[], remove: readonly string[]): Cards {
  const byKey = new Map(cards.byKey);
  for (const key of remove) byKey.delete(key);
  for (const card of put) byKey.set(card.key, card);
  // The survivors are one sorted run already, so this sort is close to linear.
  const sorted = [...cards.sorted, ...put]
    .filter((card) => byKey.get(card.key) === card)
    .sort((a, b) => (rankOf(a) < rankOf(b) ? -1 : 1));
  return { byKey, sorted };
}

function valuesOf(card: Card, facet: Facet): (string | undefined)[] {
  if (facet === 'label') return card.labels;
  return [facet === 'status' ? card.derived : card[facet]];
}

/** The values of a facet that some card has. */
export function facetValues(cards: readonly Card[], facet: Facet): string[] {
  const values = new Set(cards.flatMap((card) => valuesOf(card, facet)));
  return [...values].filter((value) => value !== undefined).sort(compareIds);
}

export function filterCards(
  cards: readonly Card[],
  filters: Filters,
  matches: Matches | undefined,
): readonly Card[] {
  const facets = FACETS.filter((facet) => filters[facet] !== undefined);
  if (facets.length === 0 && !matches) return cards;
  const found = ({ key, repo }: Card): boolean =>
    !matches || matches.keys.has(key) !== matches.inverted.includes(repo);
  return cards.filter(
    (card) => found(card) && facets.every((facet) => valuesOf(card, facet).includes(filters[facet])),
  );
}

/** Done runs from the highest id down in either order: it is a history, not a queue. */
export function toColumns(sorted: readonly Card[], order: Order): Columns {
  const columns: Columns = { backlog: [], ready: [], active: [], review: [], done: [] };
  for (const card of sorted) columns[card.state].push(card);
  const { done, ...open } = columns;
  if (order === 'priority') {
    for (const column of Object.values(open)) column.sort((a, b) => priorityRank(a) - priorityRank(b));
  }
  const invalid = (card: Card): number => Number(card.standing?.kind === 'invalid');
  done.reverse().sort((a, b) => invalid(b) - invalid(a));
  return columns;
}
