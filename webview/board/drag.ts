import type { Gate } from '../../src/core/gate/reason';
import type { State } from '../../src/core/task/task';
import { isBefore, plural, type Card } from '../../src/protocol';
import { refusalHeading } from '../../src/wording';
import { act } from '../act';
import { send } from '../channel';
import { board } from '../state/board';
import { announce, feedback, setRefusal, type Drag } from '../state/feedback';

/** What a column would do with the card in hand. */
export type Welcome = 'home' | 'accepts' | 'refuses' | 'unknown';

export function welcomeOf(from: State, to: State, gate: Gate | undefined): Welcome {
  if (to === from) return 'home';
  if (isBefore(to, from)) return 'accepts';
  if (!gate) return 'unknown';
  return gate.ok ? 'accepts' : 'refuses';
}

export function describeWelcome(welcome: Welcome, gate: Gate | undefined): string {
  if (welcome === 'refuses') return `Refuses: ${plural(gate?.reasons.length ?? 0, 'reason')}`;
  return { home: 'Stays here', accepts: 'Accepts', unknown: 'Checking…' }[welcome];
}

const gateInto = (state: State): Gate | undefined => board.get().dragGates.find(({ to }) => to === state);

export function lift(card: Card, by: Drag['by']): void {
  const next = board.get().insights.get(card.key)?.gate;
  board.set({ dragGates: next ? [next] : [] });
  feedback.set({ drag: { key: card.key, from: card.state, over: card.state, by } });
  send({ type: 'watch-drag', key: card.key });
  const keys = ' Left and Right choose a column, Space drops, Escape cancels.';
  announce(`Picked up ${card.id}.${by === 'keyboard' ? keys : ''}`);
}

export function hover(over: State | undefined): void {
  const { drag } = feedback.get();
  if (!drag || drag.over === over) return;
  feedback.set({ drag: { ...drag, over } });
  if (!over) return;
  const gate = gateInto(over);
  announce(`Over ${over}. ${describeWelcome(welcomeOf(drag.from, over, gate), gate)}`);
}

function release(): Drag | undefined {
  const { drag } = feedback.get();
  if (drag) send({ type: 'watch-drag', key: null });
  feedback.set({ drag: undefined });
  return drag;
}

export function cancelDrag(): void {
  if (release()) announce('Move cancelled.');
}

/** Dnd-kit drops the card in hand when the page is resized, as it is whenever an agent's terminal opens. */
export function holdThroughResize(event: Event): void {
  if (feedback.get().drag) event.stopImmediatePropagation();
}

/** A refusal that is known already shows at once. The host is asked all the same: only it decides. */
export function drop(): void {
  const { drag } = feedback.get();
  if (!drag?.over || drag.over === drag.from) {
    cancelDrag();
    return;
  }
  release();
  const action = { do: 'move', to: drag.over } as const;
  setRefusal(drag.key, { heading: refusalHeading(action), reasons: gateInto(drag.over)?.reasons ?? [] });
  void act(drag.key, action);
}
