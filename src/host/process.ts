import { type ChildProcess, execFile, spawn } from 'node:child_process';
import { once } from 'node:events';
import { setTimeout as sleep } from 'node:timers/promises';
import { promisify } from 'node:util';
import { Tail } from '../core/tail';
import { childEnvironment } from './environment';

export interface ProcessOptions {
  cwd: string;
  /** Added to Workgate's own environment. An undefined value takes a variable out. */
  env?: NodeJS.ProcessEnv;
  input?: string;
  timeoutMs?: number;
  signal?: AbortSignal;
  onOutput?: (text: string) => void;
  /** How many characters of each stream to keep, from its end. */
  keep?: number;
}

export interface ProcessResult {
  /** `missing`: the program, or one that its shell line names, was not found or cannot be executed. */
  ending: 'exited' | 'missing' | 'timed-out' | 'cancelled';
  /** Null when a signal ended it. */
  exitCode: number | null;
  stdout: Tail;
  stderr: Tail;
  /** Both streams as they arrived. */
  output: Tail;
  durationMs: number;
}

const IS_WINDOWS = process.platform === 'win32';
const NOT_FOUND = IS_WINDOWS ? [9009] : [126, 127];

/** Runs its arguments beside a watcher that ends the whole group when descriptor 3 closes, as it does if Workgate dies. */
const WATCHED = '(read -r _ <&3; kill -KILL 0) >/dev/null 2>&1 & exec "$@" 3<&-';

function start(command: string | readonly string[], { cwd, env }: ProcessOptions): ChildProcess {
  const options = { cwd, env: childEnvironment(env), windowsHide: true };
  if (IS_WINDOWS) {
    return typeof command === 'string'
      ? spawn(command, { ...options, shell: true })
      : spawn(command[0] ?? '', command.slice(1), options);
  }
  const argv = typeof command === 'string' ? ['/bin/sh', '-c', command] : command;
  return spawn('/bin/sh', ['-c', WATCHED, 'workgate', ...argv], {
    ...options,
    detached: true,
    stdio: ['pipe', 'pipe', 'pipe', 'pipe'],
  });
}

function kill(pid: number): void {
  try {
    process.kill(pid, 'SIGKILL');
  } catch {
    // It has ended already.
  }
}

/** Ends a process and its descendants, those that left its group included. */
export async function killTree(pid: number): Promise<void> {
  const [program, ...args] = IS_WINDOWS
    ? ['taskkill', '/T', '/F', '/PID', String(pid)]
    : ['ps', '-A', '-o', 'pid=', '-o', 'ppid='];
  const { stdout } = await promisify(execFile)(program, args).catch(() => ({ stdout: '' }));
  if (IS_WINDOWS) return;
  const pairs = [...stdout.matchAll(/(\d+)\s+(\d+)/g)].map(
    ([, child, parent]) => [Number(child), Number(parent)] as const,
  );
  const family = new Set([pid]);
  for (const member of family) for (const [child, parent] of pairs) if (parent === member) family.add(child);
  [-pid, ...family].forEach(kill);
}

/** Runs a shell line, or an argument list with no shell. Nothing that it starts outlives it. Never rejects. */
export async function runProcess(
  command: string | readonly string[],
  options: ProcessOptions,
): Promise<ProcessResult> {
  const { input, timeoutMs, signal, onOutput, keep = 1024 * 1024 } = options;
  const [began, stdout, stderr, output] = [performance.now(), new Tail(keep), new Tail(keep), new Tail(keep)];
  const child = start(command, options);
  for (const [stream, tail] of [
    [child.stdout, stdout],
    [child.stderr, stderr],
  ] as const) {
    stream?.setEncoding('utf8').on('data', (text: string) => {
      tail.add(text);
      output.add(text);
      onOutput?.(text);
    });
  }
  child.stdin?.on('error', () => undefined).end(input);

  let stopped: { ending: ProcessResult['ending']; done: Promise<void> } | undefined;
  const stop = (ending: ProcessResult['ending']): void => {
    if (child.pid !== undefined) stopped ??= { ending, done: killTree(child.pid) };
  };
  const cancel = (): void => stop('cancelled');
  const timer = timeoutMs === undefined ? undefined : setTimeout(stop, timeoutMs, 'timed-out');
  signal?.addEventListener('abort', cancel);
  if (signal?.aborted) cancel();

  const closed = once(child, 'close').catch(() => undefined);
  const exitCode = await once(child, 'exit').then(
    ([code]) => code as number | null,
    (error: unknown) => {
      for (const tail of [stderr, output]) tail.add(String(error));
      return NOT_FOUND[0] ?? null;
    },
  );
  clearTimeout(timer);
  signal?.removeEventListener('abort', cancel);
  await stopped?.done;
  if (child.pid !== undefined && !IS_WINDOWS) kill(-child.pid);
  // A daemon that left the group may hold the pipes open for ever.
  await Promise.race([closed, sleep(1000, undefined, { ref: false })]);
  for (const stream of child.stdio) stream?.destroy();

  const ending =
    stopped?.ending ?? (exitCode !== null && NOT_FOUND.includes(exitCode) ? 'missing' : 'exited');
  return { ending, exitCode, stdout, stderr, output, durationMs: Math.round(performance.now() - began) };
}
