import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { setTimeout as sleep } from 'node:timers/promises';
import { childEnvironment } from '../environment';
import { Tail } from '../process';

export interface AttachedOptions {
  cwd: string;
  env?: NodeJS.ProcessEnv;
  /** Copies standard error on its way to the terminal. A full-screen program needs the real one. */
  listen?: boolean;
  /** Asks the program to end, and kills it if it stays. */
  signal?: AbortSignal;
  onSpawn?: (pid: number | undefined) => void;
}

const GRACE_MS = 2000;

/** Runs a program on this process's own terminal. `exitCode` is null when a signal ended it. */
export async function runAttached(
  [program = '', ...args]: readonly string[],
  { cwd, env, listen, signal, onSpawn }: AttachedOptions,
): Promise<{ exitCode: number | null; said: string }> {
  const said = new Tail(4000);
  const child = spawn(program, args, {
    cwd,
    env: childEnvironment(env),
    stdio: ['inherit', 'inherit', listen ? 'pipe' : 'inherit'],
  });
  onSpawn?.(child.pid);
  child.stderr?.on('data', (chunk: Buffer) => said.add(chunk.toString())).pipe(process.stderr);
  const end = (): void => {
    child.kill('SIGTERM');
    setTimeout(() => child.kill('SIGKILL'), GRACE_MS).unref();
  };
  // Ctrl+C reaches the program too, which decides what it means.
  const ignore = (): undefined => undefined;
  process.on('SIGINT', ignore);
  signal?.addEventListener('abort', end);
  try {
    const closed = once(child, 'close').catch(ignore);
    const [exitCode] = (await once(child, 'exit')) as [number | null];
    // Something that it left running may hold the pipe open.
    await Promise.race([closed, sleep(500, undefined, { ref: false })]);
    return { exitCode, said: said.text };
  } finally {
    child.stderr?.destroy();
    process.off('SIGINT', ignore);
    signal?.removeEventListener('abort', end);
  }
}
