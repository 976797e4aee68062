import { randomUUID } from 'node:crypto';
import { mkdirSync, renameSync, rmdirSync, writeFileSync } from 'node:fs';
import { hostname, uptime } from 'node:os';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { Fault } from '../core/outcome';
import { idSegment } from '../core/paths';
import { isAlive } from './alive';
import { errorCode, namesIn, remove } from './files';

export interface LockOptions {
  signal?: AbortSignal;
  /** Called once, if the lock is not free at once. */
  onWait?: () => void;
  /** Waits for as long as the holder lives if absent. */
  timeoutMs?: number;
}

/** A holder on another machine cannot be probed, so it counts as alive. */
function isDead(holder: string): boolean {
  const [pid, time, , host] = holder.split(' ');
  const beforeBoot = Number(time) < Date.now() - (uptime() + 60) * 1000;
  return host === idSegment(hostname()) && (beforeBoot || !isAlive(Number(pid)));
}

function removeIfEmpty(folder: string): void {
  try {
    rmdirSync(folder);
  } catch {
    // Someone else has just taken the lock, or cleared it.
  }
}

function lockFolder(stateDir: string, name: string): string {
  return join(stateDir, 'locks', idSegment(name));
}

/** Whether taking a lock would mean waiting, as of this moment. */
export function isLocked(stateDir: string, name: string): boolean {
  return !namesIn(lockFolder(stateDir, name)).every(isDead);
}

/**
 * Takes a lock if it is free, and returns its release. A lock is a folder that holds one file, named after its
 * holder. Renaming onto a folder that is not empty fails, so one taker wins; and since a dead holder is removed
 * by its own name, taking over never removes a live one. Lock libraries wait out a time instead.
 */
export function tryLock(stateDir: string, name: string): (() => void) | undefined {
  const lock = lockFolder(stateDir, name);
  const holders = namesIn(lock);
  if (!holders.every(isDead)) return undefined;
  for (const holder of holders) remove(join(lock, holder));
  removeIfEmpty(lock);

  const token = randomUUID();
  const [bid, me] = [`${lock}.${token}`, `${process.pid} ${Date.now()} ${token} ${idSegment(hostname())}`];
  try {
    mkdirSync(bid, { recursive: true });
    writeFileSync(join(bid, me), '');
    renameSync(bid, lock);
  } catch (error) {
    remove(bid);
    if (['ENOTEMPTY', 'EEXIST', 'EPERM'].includes(errorCode(error) ?? '')) return undefined;
    throw error;
  }
  return () => {
    remove(join(lock, me));
    removeIfEmpty(lock);
  };
}

export function cancelled(): Fault {
  return new Fault('cancelled', 'It was cancelled.', 'Run it again when you are ready.');
}

/** Runs `work` while no other process, and no other call in this one, holds the lock. Not reentrant. */
export async function withLock<T>(
  stateDir: string,
  name: string,
  work: () => Promise<T> | T,
  { signal, onWait, timeoutMs = Infinity }: LockOptions = {},
): Promise<T> {
  const deadline = Date.now() + timeoutMs;
  let release = tryLock(stateDir, name);
  if (!release) onWait?.();
  for (let pause = 4; !release; pause = Math.min(pause * 1.5, 50)) {
    if (signal?.aborted) throw cancelled();
    if (Date.now() > deadline) {
      const lock = lockFolder(stateDir, name);
      const [pid] = namesIn(lock).join().split(' ');
      throw new Fault(
        'locked',
        `Process ${pid ?? ''} has held Workgate's ${name} lock for too long.`,
        `Wait for it, or end it. If it is gone, delete ${lock}.`,
      );
    }
    await sleep(pause * (0.5 + Math.random()));
    release = tryLock(stateDir, name);
  }
  try {
    return await work();
  } finally {
    release();
  }
}

export function taskLock(id: string): string {
  return `task-${id}`;
}

/** One long job at a time on a task: making its worktree, running its checks, or landing it. */
export function withTaskLock<T>(
  { ws, signal }: { ws: { stateDir: string }; signal?: AbortSignal },
  id: string,
  work: () => Promise<T>,
): Promise<T> {
  return withLock(ws.stateDir, taskLock(id), work, { signal });
}
