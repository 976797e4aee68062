import { setImmediate } from 'node:timers/promises';

/** Every extension shares the host's one thread, and loses it for this long at a time. */
const SLICE_MS = 8;

/** Visits every item, and lets other work run in between whenever a slice of time is used up. */
export async function inSlices<T>(items: Iterable<T>, visit: (item: T) => void): Promise<void> {
  let deadline = performance.now() + SLICE_MS;
  for (const item of items) {
    visit(item);
    if (performance.now() < deadline) continue;
    await setImmediate();
    deadline = performance.now() + SLICE_MS;
  }
}
