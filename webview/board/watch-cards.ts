import { useEffect } from 'react';
import { send } from '../channel';

/** Long enough that cards which only scroll past are never asked about. */
const SETTLE_MS = 40;
/** The same for cards that a search shows until the next key. Their gates would hold up its answer. */
const TYPING_MS = 300;

const drawn = new Set<string>();
let timer: number | undefined;

function tellHost(): void {
  window.clearTimeout(timer);
  const wait = document.activeElement?.id === 'search' ? TYPING_MS : SETTLE_MS;
  timer = window.setTimeout(() => send({ type: 'watch-cards', keys: [...drawn] }), wait);
}

/** Has the host keep this card's insight current for as long as the card is drawn. */
export function useWatchedCard(key: string): void {
  useEffect(() => {
    drawn.add(key);
    tellHost();
    return () => {
      drawn.delete(key);
      tellHost();
    };
  }, [key]);
}
