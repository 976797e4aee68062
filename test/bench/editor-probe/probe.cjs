// Shares the extension host with Workgate, and logs from inside it how long its thread stalls and how much it holds.
const { appendFileSync } = process.getBuiltinModule('node:fs');

const TICK_MS = 5;
const TICKS_PER_LINE = 40;

exports.activate = () => {
  let [last, ticks, stall] = [performance.now(), 0, 0];
  setInterval(() => {
    const now = performance.now();
    stall = Math.max(stall, now - last - TICK_MS);
    last = now;
    if (++ticks % TICKS_PER_LINE > 0) return;
    const line = JSON.stringify({ at: Date.now(), stall, rss: process.memoryUsage.rss() });
    appendFileSync(process.env.WORKGATE_PROBE_LOG, `${line}\n`);
    stall = 0;
  }, TICK_MS);
};
