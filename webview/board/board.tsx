import { DndContext, DragOverlay, PointerSensor, pointerWithin, useSensor, useSensors } from '@dnd-kit/core';
import { useEffect, useMemo, useRef, type ReactNode } from 'react';
import type { State } from '../../src/core/task/task';
import { nextState, STATES, type Card, type RepositoryView } from '../../src/protocol';
import { board } from '../state/board';
import { toColumns } from '../state/cards';
import { feedback } from '../state/feedback';
import { place } from '../state/place';
import { useStore } from '../state/store';
import { CardHead } from './card';
import { Column } from './column';
import { cancelDrag, drop, hover, lift } from './drag';
import { onCardKey } from './keys';
import './board.css';

const POINTER = { activationConstraint: { distance: 5 } };
const silent = (): undefined => undefined;
/** Pointer and keyboard drags share one set of announcements, in drag.ts. */
const ACCESSIBILITY = {
  announcements: { onDragStart: silent, onDragOver: silent, onDragEnd: silent, onDragCancel: silent },
  screenReaderInstructions: { draggable: '' },
};
/** A drop chooses a column and no place in it, so only the row of columns scrolls. */
const AUTO_SCROLL = {
  canScroll: (element: Element) => element.classList.contains('columns'),
  threshold: { x: 0.05, y: 0 },
  layoutShiftCompensation: false,
};

/** Limits are each repository's own, so a board of several shows none. */
function limitOf(repos: RepositoryView[], state: State): number | undefined {
  return repos.length === 1 && (state === 'active' || state === 'review')
    ? repos[0]?.limits[state]
    : undefined;
}

function CarriedCard(): ReactNode {
  const key = useStore(feedback, ({ drag }) => drag?.key);
  const card = useStore(board, ({ cards }) => cards.byKey.get(key ?? ''));
  return (
    card && (
      <div className="card carried" aria-hidden>
        <CardHead card={card} />
      </div>
    )
  );
}

interface Props {
  /** After search and filters. */
  cards: readonly Card[];
  /** The repositories on show. */
  repos: RepositoryView[];
}

export function Board({ cards, repos }: Props): ReactNode {
  const row = useRef<HTMLDivElement>(null);
  const all = useStore(board, (data) => data.cards);
  const order = useStore(place, (at) => at.order);
  const openedState = all.byKey.get(useStore(place, (at) => at.opened) ?? '')?.state;
  const columns = useMemo(() => toColumns(cards, order), [cards, order]);
  const totals = useMemo(() => {
    const shown = new Set(repos.map(({ id }) => id));
    const counts = new Map<State, number>();
    for (const { repo, state } of all.sorted)
      if (shown.has(repo)) counts.set(state, (counts.get(state) ?? 0) + 1);
    return counts;
  }, [all, repos]);

  useEffect(() => {
    // The detail pane narrows the board: keep the open card in view, and the column that it goes to next.
    for (const state of openedState ? [nextState(openedState), openedState] : []) {
      if (state)
        row.current?.children[STATES.indexOf(state)]?.scrollIntoView({ block: 'nearest', inline: 'nearest' });
    }
  }, [openedState]);

  return (
    <DndContext
      sensors={useSensors(useSensor(PointerSensor, POINTER))}
      collisionDetection={pointerWithin}
      accessibility={ACCESSIBILITY}
      autoScroll={AUTO_SCROLL}
      onDragStart={({ active }) => {
        const card = all.byKey.get(String(active.id));
        if (card) lift(card, 'pointer');
      }}
      onDragOver={({ over }) => hover(STATES.find((state) => state === over?.id))}
      onDragEnd={drop}
      onDragCancel={cancelDrag}
    >
      <div ref={row} className="columns" onKeyDown={(event) => onCardKey(event, columns)}>
        {STATES.map((state) => (
          <Column
            key={state}
            state={state}
            cards={columns[state]}
            total={totals.get(state) ?? 0}
            limit={limitOf(repos, state)}
          />
        ))}
      </div>
      <DragOverlay dropAnimation={null}>
        <CarriedCard />
      </DragOverlay>
      <p id="card-keys" hidden>
        Enter opens the task. Space picks it up. Arrow keys go to other cards.
      </p>
    </DndContext>
  );
}
