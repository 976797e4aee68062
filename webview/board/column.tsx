import { useDroppable } from '@dnd-kit/core';
import { memo, useEffect, useRef, type ReactNode } from 'react';
import type { State } from '../../src/core/task/task';
import type { Card } from '../../src/protocol';
import { Icon, IconButton } from '../controls';
import { Sentence } from '../reasons';
import { board } from '../state/board';
import { feedback, type Drag } from '../state/feedback';
import { place } from '../state/place';
import { useStore } from '../state/store';
import { STATE_ICONS } from '../task-status';
import { capitalised, numeral } from '../words';
import { CardList } from './card-list';
import { describeWelcome, welcomeOf } from './drag';

const WHEN_EMPTY: Record<State, string> = {
  backlog: 'New tasks start here.',
  ready: 'Drop a task here to approve its spec.',
  active: 'Drop a task here to start an agent in its own worktree.',
  review: 'Submitted work waits here for a verdict.',
  done: 'Drop approved work here to land it.',
};

const WELCOME_ICONS = { accepts: 'pass', refuses: 'circle-slash', unknown: 'loading' };

/** Lies over a column during a drag, and says what a drop there would do. */
function DropHint({ state, drag }: { state: State; drag: Drag }): ReactNode {
  const element = useRef<HTMLDivElement>(null);
  const gate = useStore(board, ({ dragGates }) => dragGates.find(({ to }) => to === state));
  const welcome = welcomeOf(drag.from, state, gate);
  const over = drag.over === state;
  useEffect(() => {
    if (over && drag.by === 'keyboard')
      element.current?.scrollIntoView({ block: 'nearest', inline: 'nearest' });
  }, [over, drag.by]);
  return (
    <div ref={element} className="drop-hint" data-welcome={welcome} data-over={over}>
      {welcome !== 'home' && (
        <div className="drop-verdict">
          <Icon name={WELCOME_ICONS[welcome]} />
          <strong>{describeWelcome(welcome, gate)}</strong>
          {over && welcome === 'refuses' && (
            <ul>
              {gate?.reasons.map(({ message }, index) => (
                <li key={index}>
                  <Sentence text={message} />
                </li>
              ))}
            </ul>
          )}
        </div>
      )}
    </div>
  );
}

interface Props {
  state: State;
  cards: Card[];
  /** Before search and filters. */
  total: number;
  limit: number | undefined;
}

function Count({ cards, total, limit }: Props): ReactNode {
  const full = limit !== undefined && total >= limit;
  return (
    <>
      <span className="count">
        {cards.length === total ? numeral(total) : `${numeral(cards.length)} of ${numeral(total)}`}
      </span>
      {limit !== undefined && (
        <span className="limit" data-full={full} title={`No task starts while this column holds ${limit}`}>
          {full && <Icon name="warning" tone="warning" />}
          max {limit}
        </span>
      )}
    </>
  );
}

const Cards = memo(CardList);

export const Column = memo(function Column(props: Props): ReactNode {
  const { state, cards, total } = props;
  const { setNodeRef } = useDroppable({ id: state });
  const drag = useStore(feedback, (now) => now.drag);
  const collapsed = useStore(place, (at) => at.collapsed.includes(state));
  const toggle = (): void => {
    const others = place.get().collapsed.filter((other) => other !== state);
    place.set({ collapsed: collapsed ? others : [...others, state] });
  };
  return (
    <section
      ref={setNodeRef}
      className="column"
      data-state={state}
      data-collapsed={collapsed}
      aria-label={state}
    >
      <header>
        <Icon name={STATE_ICONS[state]} />
        <h2>{capitalised(state)}</h2>
        <Count {...props} />
        <IconButton
          icon={collapsed ? 'chevron-right' : 'chevron-left'}
          label={`${collapsed ? 'Expand' : 'Collapse'} ${state}`}
          expanded={!collapsed}
          onClick={toggle}
        />
      </header>
      {!collapsed &&
        (cards.length > 0 ? (
          <Cards state={state} cards={cards} />
        ) : (
          <p className="column-empty">{total > 0 ? 'No match.' : WHEN_EMPTY[state]}</p>
        ))}
      {drag && <DropHint state={state} drag={drag} />}
    </section>
  );
});
