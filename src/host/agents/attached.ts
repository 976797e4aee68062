import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { setTimeout as sleep } from 'node:timers/promises';
import { Tail } from '../../core/tail';
import { childEnvironment } from '../environment';
import { killTree } from '../process';

export interface AttachedOptions {
  cwd: string;
  env?: NodeJS.ProcessEnv;
  /** A program that is not trusted to tidy up: its standard error is noted, and it is ended with its children. */
  plain?: boolean;
  /** Asks the program to end, and kills it if it stays. */
  signal?: AbortSignal;
  onSpawn?: (pid: number | undefined) => void;
}

const GRACE_MS = 3000;

/** Runs a program on this process's own terminal. `exitCode` is null when a signal ended it. */
export async function runAttached(
  [program = '', ...args]: readonly string[],
  { cwd, env, plain, signal, onSpawn }: AttachedOptions,
): Promise<{ exitCode: number | null; said: string }> {
  const said = new Tail(4000);
  const child = spawn(program, args, {
    cwd,
    env: childEnvironment(env),
    stdio: ['inherit', 'inherit', plain ? 'pipe' : 'inherit'],
  });
  onSpawn?.(child.pid);
  child.stderr?.on('data', (chunk: Buffer) => said.add(chunk.toString())).pipe(process.stderr);
  let killer: NodeJS.Timeout | undefined;
  const end = (): void => {
    if (!plain) child.kill('SIGTERM');
    killer = setTimeout(() => void (child.pid !== undefined && killTree(child.pid)), plain ? 0 : GRACE_MS);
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
    clearTimeout(killer);
    child.stderr?.destroy();
    process.off('SIGINT', ignore);
    signal?.removeEventListener('abort', end);
  }
}
