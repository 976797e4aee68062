import type { ReactNode } from 'react';
import { closeDetail, focusCard } from '../navigate';
import { board } from '../state/board';
import { feedback } from '../state/feedback';
import { place } from '../state/place';
import { Dialog } from './dialog';
import { attendNext } from './needs';
import { VIEWS } from './toolbar';

const HELP: [keys: string[], does: string][] = [
  [['←', '↑', '↓', '→'], 'Go to another card'],
  [['Enter'], 'Open the task'],
  [['O'], 'Open its file'],
  [['Space'], 'Pick the card up; then ← → choose a column and Space drops'],
  [['Shift+F10'], "Open the card's menu"],
  [['Esc'], 'Cancel a move, dismiss a refusal, or close the details'],
  [['N'], 'Go to the next thing that needs you'],
  [['C'], 'Create a task'],
  [['/'], 'Search'],
  [['1', '2', '3'], 'Board, graph, flow'],
  [['?'], 'Show this list'],
];

function focusFirstCard(): void {
  const key = document.querySelector<HTMLElement>('.card[data-key]')?.dataset.key;
  if (key) focusCard(key);
}

type Keys = Partial<Record<string, () => void>>;

const IN_SEARCH: Keys = {
  Escape: () => place.set({ query: '' }),
  Enter: focusFirstCard,
  ArrowDown: focusFirstCard,
};
const IN_FIELD: Keys = { Escape: closeDetail };
const ELSEWHERE: Keys = {
  ...IN_FIELD,
  ...Object.fromEntries(VIEWS.map(({ view }, index) => [index + 1, () => place.set({ view })])),
  '/': () => document.getElementById('search')?.focus(),
  '?': () => place.set({ dialog: 'keys' }),
  n: attendNext,
  c: () => {
    if (board.get().workspace?.trusted) place.set({ dialog: 'new-task' });
  },
};
const UNFOCUSED: Keys = { ...ELSEWHERE, ArrowDown: focusFirstCard, ArrowRight: focusFirstCard };

function keysAt(target: Element): Keys {
  if (target.id === 'search') return IN_SEARCH;
  if (target.matches('.field, select')) return IN_FIELD;
  return target === document.body ? UNFOCUSED : ELSEWHERE;
}

/** Keys that work anywhere in the view. Those with a modifier belong to the editor. */
export function onShortcut(event: KeyboardEvent): void {
  const taken = event.defaultPrevented || event.isComposing || event.ctrlKey || event.metaKey || event.altKey;
  if (taken || place.get().dialog || feedback.get().drag) return;
  const handle = keysAt(event.target as Element)[event.key];
  if (!handle) return;
  event.preventDefault();
  handle();
}

export function ShortcutHelp(): ReactNode {
  return (
    <Dialog title="Keyboard shortcuts">
      <dl className="shortcuts">
        {HELP.map(([keys, does]) => (
          <div key={does}>
            <dt>
              {keys.map((key) => (
                <kbd key={key}>{key}</kbd>
              ))}
            </dt>
            <dd>{does}</dd>
          </div>
        ))}
      </dl>
    </Dialog>
  );
}
