import type { Reason } from '../../src/core/gate/reason';
import type { State } from '../../src/core/task/task';
import type { ToView } from '../../src/protocol';
import { board } from './board';
import { createStore, withEntry } from './store';

export type Section = Exclude<Extract<ToView, { type: 'reveal' }>['at'], 'card'>;

export interface Refusal {
  heading: string;
  reasons: Reason[];
  /** It was asked for in the detail pane, so it shows there as well as on the card. */
  fromPane?: boolean;
}

export interface Drag {
  key: string;
  from: State;
  over?: State;
  by: 'pointer' | 'keyboard';
}

/** What the view shows in answer to the user, for as long as the page lives. */
interface Feedback {
  drag?: Drag;
  /** By card, or by {@link WHOLE_BOARD}. */
  refusals: ReadonlyMap<string, Refusal>;
  /** By card: what the host has been asked to do and has not answered. */
  pending: ReadonlyMap<string, string>;
  /** A card that is to take the focus as soon as it is drawn. */
  focusCard?: string;
  /** A part of the detail pane that is to take the focus as soon as it is drawn. */
  focusSection?: Section;
  announcements: { id: number; text: string }[];
}

export const WHOLE_BOARD = '';

export const feedback = createStore<Feedback>({ refusals: new Map(), pending: new Map(), announcements: [] });

/** Has screen readers say `text`, also when it repeats the last announcement. */
export function announce(text: string): void {
  const recent = feedback.get().announcements.slice(-4);
  feedback.set({ announcements: [...recent, { id: (recent.at(-1)?.id ?? 0) + 1, text }] });
}

export function setPending(key: string, doing: string | undefined): void {
  feedback.set({ pending: withEntry(feedback.get().pending, key, doing) });
}

export function setRefusal(key: string, refusal: Refusal | undefined): void {
  const shown = refusal?.reasons.length ? refusal : undefined;
  feedback.set({ refusals: withEntry(feedback.get().refusals, key, shown) });
}

export function announceRefusal(key: string, { heading, reasons }: Refusal): void {
  const id = board.get().cards.byKey.get(key)?.id;
  announce(`${id ? `${id}: ` : ''}${heading}. ${reasons.map(({ message }) => message).join(' ')}`);
}
