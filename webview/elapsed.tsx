import { useSyncExternalStore, type PointerEvent, type ReactNode } from 'react';
import { duration } from './words';

const MINUTE = 60_000;

function everySoOften(tick: () => void): () => void {
  const timer = setInterval(tick, MINUTE / 4);
  return () => clearInterval(timer);
}

/** How long ago `since` was, kept current. */
export function Elapsed({ since }: { since: string }): ReactNode {
  const text = useSyncExternalStore(everySoOften, () => {
    const ms = Date.now() - Date.parse(since);
    return ms >= MINUTE ? duration(ms) : 'now';
  });
  // The first use of `Intl` is slow enough to hold up a frame, so it waits until the tooltip is wanted.
  const explain = ({ currentTarget }: PointerEvent<HTMLElement>): void => {
    currentTarget.title = new Date(since).toLocaleString();
  };
  return (
    <time className="muted" dateTime={since} onPointerEnter={explain}>
      {text}
    </time>
  );
}
