import type { Reason } from '../../src/core/gate/reason';
import type { Card, Insight, ToView, WorkspaceView } from '../../src/protocol';
import { cancelDrag } from '../board/drag';
import { type Answer, send } from '../channel';
import { openDetail, revealCard } from '../navigate';
import { afterPaint } from '../paint';
import { board } from './board';
import { NO_CARDS, patchCards } from './cards';
import { announce, announceRefusal, feedback, setPending, setRefusal } from './feedback';
import { place } from './place';

const MOVES_READ_OUT = 3;

function applyPatch(put: Card[], remove: string[], complete: boolean): void {
  const { cards, insights } = board.get();
  const moved = put.filter((card) => (cards.byKey.get(card.key) ?? card).state !== card.state);
  const outdated = new Set([...moved.map(({ key }) => key), ...remove]);
  board.set({
    cards: patchCards(cards, put, remove),
    insights: new Map([...insights].filter(([key]) => !outdated.has(key))),
    complete,
  });
  if (outdated.has(feedback.get().drag?.key ?? '')) cancelDrag();
  for (const key of feedback.get().refusals.keys()) if (outdated.has(key)) setRefusal(key, undefined);
  // What moved a card is as good as done, and must not hold up the next thing asked of it.
  for (const { key } of moved) if (feedback.get().pending.has(key)) setPending(key, undefined);
  if (moved.length > MOVES_READ_OUT) announce(`${moved.length} tasks moved.`);
  else for (const { id, state } of moved) announce(`${id} moved to ${state}.`);
}

/** A reason leaves a card's refusal once its gate, or a notice of the board, stops giving it. */
function dropMendedReasons(key: string, before: readonly Reason[], after: readonly Reason[]): void {
  const refusal = feedback.get().refusals.get(key);
  const has = (reasons: readonly Reason[], wanted: string): boolean =>
    reasons.some(({ code }) => code === wanted);
  const reasons = refusal?.reasons.filter(({ code }) => !has(before, code) || has(after, code)) ?? [];
  if (refusal) setRefusal(key, { ...refusal, reasons });
}

function applyWorkspace(workspace: WorkspaceView): void {
  const noticesOf = (view?: WorkspaceView): Reason[] => view?.repos.flatMap(({ notices }) => notices) ?? [];
  for (const key of feedback.get().refusals.keys())
    dropMendedReasons(key, noticesOf(board.get().workspace), noticesOf(workspace));
  board.set({ workspace });
}

function applyInsights(arrived: Insight[]): void {
  const insights = new Map(board.get().insights);
  for (const insight of arrived) {
    const before = insights.get(insight.key)?.gate?.reasons ?? [];
    if (insight.gate) dropMendedReasons(insight.key, before, insight.gate.reasons);
    insights.set(insight.key, insight);
  }
  board.set({ insights });
}

export function receive(message: Exclude<ToView, Answer>): void {
  switch (message.type) {
    case 'board': {
      const { workspace, cards, complete } = message;
      board.set({ workspace, cards: patchCards(NO_CARDS, cards, []), complete });
      afterPaint(() => send({ type: 'painted' }));
      break;
    }
    case 'patch':
      applyPatch(message.put, message.remove, message.complete);
      break;
    case 'workspace':
      applyWorkspace(message.workspace);
      break;
    case 'needs':
      board.set({ needs: message });
      break;
    case 'insights':
      applyInsights(message.insights);
      break;
    case 'drag-gates':
      if (message.key === feedback.get().drag?.key) {
        board.set({ dragGates: [...message.gates, ...board.get().dragGates] });
      }
      break;
    case 'detail':
      if (message.detail.insight.key === place.get().opened) board.set({ detail: message.detail });
      break;
    case 'matches': {
      const { query, keys, inverted } = message;
      board.set({ matches: query.trim() ? { query, keys: new Set(keys), inverted } : undefined });
      break;
    }
    case 'graph':
      board.set({ graph: message.graph });
      break;
    case 'flow':
      board.set({ flow: message.flow });
      break;
    case 'refused':
      setRefusal(message.key, message);
      announceRefusal(message.key, message);
      revealCard(message.key);
      break;
    case 'reveal':
      revealCard(message.key);
      if (message.at !== 'card') openDetail(message.key, message.at);
      break;
    case 'show':
      place.set(message.view === 'new-task' ? { dialog: 'new-task' } : { view: message.view });
  }
}
