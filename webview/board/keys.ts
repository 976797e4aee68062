import type { KeyboardEvent } from 'react';
import { STATES, type Card } from '../../src/protocol';
import { act } from '../act';
import { focusCard, openDetail } from '../navigate';
import { board } from '../state/board';
import type { Columns } from '../state/cards';
import { feedback, setRefusal, type Drag } from '../state/feedback';
import { place } from '../state/place';
import { cancelDrag, drop, hover, lift } from './drag';

const PAGE = 8;

type Keys = Partial<Record<string, () => void>>;

function dragKeys({ over, from }: Drag): Keys {
  const step = (by: number) => () => hover(STATES[STATES.indexOf(over ?? from) + by] ?? over);
  return { ArrowLeft: step(-1), ArrowRight: step(1), ' ': drop, Enter: drop, Escape: cancelDrag };
}

function cardKeys(card: Card, columns: Columns): Keys {
  const column = columns[card.state];
  const row = column.indexOf(card);
  const go = (cards: Card[] | undefined, index: number) => () => {
    const target = cards?.[Math.max(0, Math.min(index, cards.length - 1))];
    if (target) focusCard(target.key);
  };
  const { collapsed } = place.get();
  const shown = STATES.filter((state) => !collapsed.includes(state) && columns[state].length > 0);
  const beside = (by: number): Card[] | undefined => {
    const state = shown[shown.indexOf(card.state) + by];
    return state && columns[state];
  };
  return {
    ArrowUp: go(column, row - 1),
    ArrowDown: go(column, row + 1),
    PageUp: go(column, row - PAGE),
    PageDown: go(column, row + PAGE),
    Home: go(column, 0),
    End: go(column, Infinity),
    ArrowLeft: go(beside(-1), row),
    ArrowRight: go(beside(1), row),
    Enter: () => openDetail(card.key, 'gate'),
    o: () => void act(card.key, { do: 'edit-task' }),
    ...(board.get().workspace?.trusted && { ' ': () => lift(card, 'keyboard') }),
    ...(feedback.get().refusals.has(card.key) && { Escape: () => setRefusal(card.key, undefined) }),
  };
}

/** Handles a key that was pressed on a card itself, not on a button inside it. */
export function onCardKey(event: KeyboardEvent, columns: Columns): void {
  const card = board.get().cards.byKey.get((event.target as HTMLElement).dataset.key ?? '');
  const { drag } = feedback.get();
  if (!card || drag?.by === 'pointer' || event.ctrlKey || event.metaKey || event.altKey) return;
  const handle = (drag ? dragKeys(drag) : cardKeys(card, columns))[event.key];
  if (!handle) return;
  event.preventDefault();
  handle();
}
