import { spawnSync } from 'node:child_process';
import { mkdirSync, mkdtempSync, realpathSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';

export const CLI = resolve('dist/workgate.cjs');
export const scratch = realpathSync(mkdtempSync(join(tmpdir(), 'workgate-bench-')));
process.on('exit', () => rmSync(scratch, { recursive: true, force: true }));
mkdirSync(join(scratch, 'home'));

/** Every program gets the same bare environment. */
export const env = { PATH: process.env.PATH!, HOME: join(scratch, 'home') };

/** Runs a command to its end, and throws if it fails. */
export function run(cwd: string, [program, ...args]: string[], input = '') {
  const ran = spawnSync(program!, args, { cwd, env, input, maxBuffer: 1 << 29 });
  if (ran.status !== 0) throw new Error(`${program} ${args.join(' ')} failed:\n${ran.stdout}${ran.stderr}`);
  return ran.stdout;
}

export const workgate = (...args: string[]) => [process.execPath, CLI, ...args];

type Step = (run: number) => unknown;

/**
 * The median time of each act in ms, after one run that warms the file cache. They take turns, since the machine's
 * speed drifts. `before` is not timed.
 */
export async function medians(runs: number, acts: Step[], before?: Step) {
  const times = acts.map((): number[] => []);
  for (let count = 0; count <= runs; count++) {
    for (const [index, act] of acts.entries()) {
      before?.(count);
      const start = performance.now();
      await act(count);
      times[index]!.push(performance.now() - start);
    }
  }
  return times.map((each) => each.slice(1).sort((a, b) => a - b)[Math.floor(runs / 2)]!);
}

export const median = async (runs: number, act: Step, before?: Step) =>
  (await medians(runs, [act], before))[0]!;

export const ms = (time: number) => `${Math.round(time).toLocaleString('en')} ms`;
export const times = (ratio: number) => `${ratio.toFixed(1)}×`;

export function printTable(title: string, header: string[], rows: string[][]) {
  const lines = [header, header.map(() => '---'), ...rows].map((cells) => `| ${cells.join(' | ')} |`);
  console.log(`\n### ${title}\n\n${lines.join('\n')}`);
}
