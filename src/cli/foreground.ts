import type { LaunchMode } from '../core/agent/live';
import { runAttached } from '../host/agents/attached';
import type { Launcher } from '../host/agents/launch-plan';

export interface Foreground {
  launcher: Launcher;
  mode: LaunchMode;
  /** The wrapper's, once the launcher has returned. */
  exitCode?: number | null;
}

/** Runs an agent in this terminal, or headless if there is none, and waits for it to end. */
export function foreground(): Foreground {
  const result: Foreground = {
    mode: process.stdin.isTTY && process.stdout.isTTY ? 'terminal' : 'headless',
    async launcher({ command, args, cwd, env }) {
      const ending = new AbortController();
      process.once('SIGTERM', () => ending.abort());
      result.exitCode = (
        await runAttached([command, ...args, '--guest'], { cwd, env, signal: ending.signal })
      ).exitCode;
    },
  };
  return result;
}
