import { defaultRangeExtractor, useVirtualizer, type Range } from '@tanstack/react-virtual';
import { useCallback, useMemo, useRef, type ReactNode } from 'react';
import type { State } from '../../src/core/task/task';
import type { Card } from '../../src/protocol';
import { place } from '../state/place';
import { useStore } from '../state/store';
import { TaskCard } from './card';

const USUAL_CARD_HEIGHT = 96;

/** Draws the cards in view, and the one under the cursor wherever it is, so that scrolling never costs the focus. */
export function CardList({ state, cards }: { state: State; cards: Card[] }): ReactNode {
  const scroller = useRef<HTMLDivElement>(null);
  const cursor = useStore(place, (at) => at.cursor);
  const cursorRow = useMemo(() => cards.findIndex(({ key }) => key === cursor), [cards, cursor]);
  const list = useVirtualizer({
    count: cards.length,
    getScrollElement: () => scroller.current,
    getItemKey: useCallback((index: number) => cards[index]?.key ?? index, [cards]),
    estimateSize: () => USUAL_CARD_HEIGHT,
    initialOffset: () => place.get().scroll[state] ?? 0,
    overscan: 2,
    gap: 6,
    paddingStart: 2,
    paddingEnd: 8,
    useFlushSync: false,
    rangeExtractor: useCallback(
      (range: Range) => {
        const rows = defaultRangeExtractor(range);
        return cursorRow < 0 || rows.includes(cursorRow) ? rows : [...rows, cursorRow].sort((a, b) => a - b);
      },
      [cursorRow],
    ),
  });
  const tabRow = cursorRow < 0 ? (list.range?.startIndex ?? 0) : cursorRow;

  return (
    <div
      ref={scroller}
      className="card-scroller"
      onScrollEnd={({ currentTarget }) =>
        place.set({ scroll: { ...place.get().scroll, [state]: currentTarget.scrollTop } })
      }
    >
      <div role="list" aria-label={`Tasks in ${state}`} style={{ height: list.getTotalSize() }}>
        {list.getVirtualItems().map(({ key, index, start }) => {
          const card = cards[index];
          return (
            <div
              key={key}
              ref={list.measureElement}
              data-index={index}
              className="row"
              style={{ top: start }}
            >
              {card && <TaskCard card={card} index={index} count={cards.length} tabStop={index === tabRow} />}
            </div>
          );
        })}
      </div>
    </div>
  );
}
