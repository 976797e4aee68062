import { useDraggable } from '@dnd-kit/core';
import { memo, useEffect, useRef, type PointerEventHandler, type ReactNode, type RefObject } from 'react';
import type { Card, CardContext } from '../../src/protocol';
import { Icon } from '../controls';
import { openDetail } from '../navigate';
import { awaitedSteps } from '../next-steps';
import { LastRefusal, RefusalBox, Steps } from '../reasons';
import { board, useTrusted } from '../state/board';
import { feedback } from '../state/feedback';
import { place } from '../state/place';
import { useStore } from '../state/store';
import { TaskChips, TaskNotes } from '../task-status';
import { cancelDrag } from './drag';
import { GateBar } from './gate-bar';
import { useWatchedCard } from './watch-cards';
import './card.css';

function menuContext(card: Card): CardContext {
  return {
    webviewSection: 'card',
    key: card.key,
    taskState: card.state,
    agentStatus: card.agent?.status ?? 'none',
    agentRunning: card.agent?.running ?? false,
    frozen: card.frozen ?? false,
    invalidDone: card.standing?.kind === 'invalid',
    preventDefaultContextMenuItems: true,
  };
}

/** Id, criteria and title: all that a card shows while it is carried. */
export function CardHead({ card }: { card: Card }): ReactNode {
  const { met, total } = card.criteria;
  const criteria = `${met} of ${total} criteria met`;
  return (
    <>
      <div className="card-top">
        <span className="task-id">{card.id}</span>
        {card.standing?.kind === 'verified' && (
          <span role="img" aria-label="Verified" title="Verified: it passed the done gate">
            <Icon name="verified-filled" tone="good" />
          </span>
        )}
        {total > 0 && (
          <span className="criteria-count" role="img" aria-label={criteria} title={criteria}>
            <Icon name="checklist" />
            {met}/{total}
          </span>
        )}
      </div>
      <div className="card-title" title={card.title} dir="auto">
        {card.title}
      </div>
    </>
  );
}

const CardBody = memo(function CardBody({ card }: { card: Card }): ReactNode {
  const insight = useStore(board, ({ insights }) => insights.get(card.key));
  // A refusal with buttons of its own stands in for the usual ones. After any other, the way on is to try again.
  const hasRemedies = useStore(feedback, ({ refusals }) =>
    refusals.get(card.key)?.reasons.some(({ remedies }) => remedies?.length),
  );
  const trusted = useTrusted();
  const { key, standing } = card;
  useWatchedCard(key);
  return (
    <>
      <CardHead card={card} />
      <TaskChips card={card} />
      <TaskNotes card={card} insight={insight} />
      {trusted && card.state !== 'done' && <GateBar gate={insight?.gate} />}
      {standing?.kind === 'invalid' && (
        <RefusalBox
          cardKey={key}
          heading="Invalid done"
          reasons={standing.reasons.map((reason) => ({ ...reason, fix: '', remedies: [] }))}
        />
      )}
      {(!hasRemedies || card.progress || standing) && (
        <Steps cardKey={key} steps={awaitedSteps(card, insight)} leading={!card.progress} />
      )}
      <LastRefusal cardKey={key} />
    </>
  );
});

/** Brings an element into view when `wanted` turns true, but not when scrolling merely draws it again. */
function useScrollInto(element: RefObject<HTMLElement | null>, wanted: boolean): void {
  const before = useRef(wanted);
  useEffect(() => {
    if (wanted && !before.current) element.current?.scrollIntoView({ block: 'nearest', inline: 'nearest' });
    before.current = wanted;
  }, [element, wanted]);
}

interface Props {
  card: Card;
  index: number;
  count: number;
  tabStop: boolean;
}

export const TaskCard = memo(function TaskCard({ card, index, count, tabStop }: Props): ReactNode {
  const { key } = card;
  const element = useRef<HTMLDivElement>(null);
  const { setNodeRef, listeners } = useDraggable({ id: key, disabled: !useTrusted() });
  const lifted = useStore(feedback, ({ drag }) => drag?.key === key);
  const called = useStore(feedback, ({ focusCard }) => focusCard === key);
  const opened = useStore(place, (state) => state.opened === key);
  const refused = useStore(feedback, ({ refusals }) => refusals.has(key));

  useEffect(() => {
    // A card that changes column is a new element, and the focus that the old one had went to the body.
    const orphaned =
      place.get().cursor === key && document.hasFocus() && document.activeElement === document.body;
    if (called || orphaned) element.current?.focus({ preventScroll: !called });
    if (called) feedback.set({ focusCard: undefined });
  }, [called, key]);

  useScrollInto(element, refused);
  useScrollInto(element, opened);

  return (
    <div
      ref={(node) => {
        element.current = node;
        setNodeRef(node);
      }}
      className="card"
      role="listitem"
      tabIndex={tabStop ? 0 : -1}
      aria-posinset={index + 1}
      aria-setsize={count}
      aria-current={opened}
      aria-describedby="card-keys"
      data-key={key}
      data-task-id={card.id}
      data-standing={card.standing?.kind}
      data-lifted={lifted}
      data-vscode-context={JSON.stringify(menuContext(card))}
      onPointerDown={listeners?.onPointerDown as PointerEventHandler | undefined}
      onFocus={() => place.set({ cursor: key })}
      onBlur={() => {
        if (feedback.get().drag?.by === 'keyboard') cancelDrag();
      }}
      onClick={(event) => {
        // The pane narrows the columns, so the second click of a double click lands on some other card.
        if (event.detail < 2 && !(event.target as Element).closest('button')) openDetail(key);
      }}
    >
      <CardBody card={card} />
    </div>
  );
});
