import { board } from './state/board';
import { filterCards } from './state/cards';
import { feedback, type Section } from './state/feedback';
import { place } from './state/place';

export function focusCard(key: string): void {
  place.set({ cursor: key });
  feedback.set({ focusCard: key, focusSection: undefined });
}

/** Focuses a card on the board, first undoing whatever hides it. The card may still be on its way. */
export function revealCard(key: string): void {
  const { cards, matches } = board.get();
  const { filters, collapsed } = place.get();
  const card = cards.byKey.get(key);
  const shown = card && filterCards([card], filters, matches).length > 0;
  place.set({
    view: 'board',
    collapsed: card ? collapsed.filter((state) => state !== card.state) : [],
    ...(!shown && { filters: {}, query: '' }),
  });
  focusCard(key);
}

/** Without a section, the focus stays where it is. */
export function openDetail(key: string, section?: Section): void {
  place.set({ opened: key, cursor: key });
  feedback.set({ focusSection: section, ...(section && { focusCard: undefined }) });
}

export function closeDetail(): void {
  const { opened } = place.get();
  place.set({ opened: undefined });
  if (opened) focusCard(opened);
}

/** Opens the task with this id in the repository of the card `near`. */
export function openTask(near: string, id: string): void {
  const { byKey, sorted } = board.get().cards;
  const repo = byKey.get(near)?.repo;
  const card = sorted.find((other) => other.repo === repo && other.id === id);
  if (!card) return;
  if (place.get().view === 'board') revealCard(card.key);
  openDetail(card.key);
}
