import { writeFileSync } from 'node:fs';

/** A time limit to configure, which no other timer of the CLI has. */
export const LIMIT_SECONDS = 77;

/** Options under which that limit runs out as soon as a file exists, however fast or slow the machine is. */
export function limitReachedAt(file: string) {
  const timer = `${file}-timer.cjs`;
  writeFileSync(
    timer,
    `const real = setTimeout;
     globalThis.setTimeout = (act, delay, ...args) => {
       if (delay !== ${LIMIT_SECONDS * 1000}) return real(act, delay, ...args);
       const watch = setInterval(() => {
         if (!require('node:fs').existsSync(${JSON.stringify(file)})) return;
         clearInterval(watch);
         act(...args);
       }, 20);
       return watch;
     };`,
  );
  return { env: { NODE_OPTIONS: `--require ${timer}` } };
}
