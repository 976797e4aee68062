// Shares the extension host with Workgate, and logs from inside it how long its thread stalls and how much it holds.
const { appendFileSync, existsSync, readFileSync } = process.getBuiltinModule('node:fs');

const TICK_MS = 5;
const TICKS_PER_LINE = 40;
const SCHEDULER = '/proc/thread-self/schedstat';

/** How long this thread has been ready to run with no core free. Only Linux tells. */
const queuedMs = existsSync(SCHEDULER) ? () => readFileSync(SCHEDULER, 'utf8').split(' ')[1] / 1e6 : () => 0;

exports.activate = () => {
  let last = { at: performance.now(), queued: queuedMs() };
  let [ticks, stall, blocked] = [0, 0, 0];
  setInterval(() => {
    const now = { at: performance.now(), queued: queuedMs() };
    const late = now.at - last.at - TICK_MS;
    stall = Math.max(stall, late);
    blocked = Math.max(blocked, late - (now.queued - last.queued));
    last = now;
    if (++ticks % TICKS_PER_LINE > 0) return;
    const line = JSON.stringify({ at: Date.now(), stall, blocked, rss: process.memoryUsage.rss() });
    appendFileSync(process.env.WORKGATE_PROBE_LOG, `${line}\n`);
    [stall, blocked] = [0, 0];
  }, TICK_MS);
};
