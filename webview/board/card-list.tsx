import { defaultRangeExtractor, useVirtualizer, type Range, type Virtualizer } from '@tanstack/react-virtual';
import { useCallback, useEffect, useLayoutEffect, useMemo, useRef, useState, type ReactNode } from 'react';
import type { State } from '../../src/core/task/task';
import type { Card } from '../../src/protocol';
import { afterPaint } from '../paint';
import { place } from '../state/place';
import { useStore } from '../state/store';
import { TaskCard } from './card';

const USUAL_CARD_HEIGHT = 96;

/**
 * Scrolls back to the row that was on top when the view was last hidden, as soon as that many cards have
 * arrived, and to the first row when the search, filters or order change. Returns what saves the row.
 */
function useTopRow(state: State, list: Virtualizer<HTMLDivElement, Element>, count: number): () => void {
  const sought = useRef(place.get().topRows[state] ?? 0);
  const arrangement = useStore(place, ({ query, filters, order }) => JSON.stringify([query, filters, order]));
  const arranged = useRef(arrangement);
  useLayoutEffect(() => {
    if (arranged.current === arrangement) return;
    arranged.current = arrangement;
    sought.current = 0;
    // Scrolling makes the browser lay the page out there and then.
    if (list.scrollOffset) list.scrollElement?.scrollTo({ top: 0 });
  }, [arrangement, list]);
  useEffect(() => {
    if (sought.current === 0 || sought.current >= count) return;
    list.scrollToIndex(sought.current, { align: 'start' });
    sought.current = 0;
  }, [count, list]);
  return () => {
    sought.current = 0;
    place.set({ topRows: { ...place.get().topRows, [state]: list.range?.startIndex ?? 0 } });
  };
}

/** Draws the cards in view, and the one under the cursor wherever it is, so that scrolling never costs the focus. */
export function CardList({ state, cards }: { state: State; cards: Card[] }): ReactNode {
  const scroller = useRef<HTMLDivElement>(null);
  const cursor = useStore(place, (at) => at.cursor);
  const cursorRow = useMemo(() => cards.findIndex(({ key }) => key === cursor), [cards, cursor]);
  // The first frame holds only what is in view.
  const [overscan, setOverscan] = useState(0);
  useEffect(() => afterPaint(() => setOverscan(2)), []);
  const list = useVirtualizer({
    count: cards.length,
    getScrollElement: () => scroller.current,
    getItemKey: useCallback((index: number) => cards[index]?.key ?? index, [cards]),
    estimateSize: () => USUAL_CARD_HEIGHT,
    overscan,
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
  const rememberTop = useTopRow(state, list, cards.length);
  const tabRow = cursorRow < 0 ? (list.range?.startIndex ?? 0) : cursorRow;

  return (
    <div ref={scroller} className="card-scroller" onScrollEnd={rememberTop}>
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
