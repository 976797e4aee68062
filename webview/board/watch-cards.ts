import { useEffect } from 'react';
import { send } from '../channel';

/** Long enough that cards which only scroll past are never asked about. */
const SETTLE_MS = 40;

const drawn = new Set<string>();
let timer: number | undefined;

function tellHost(): void {
  window.clearTimeout(timer);
  timer = window.setTimeout(() => send({ type: 'watch-cards', keys: [...drawn] }), SETTLE_MS);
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
