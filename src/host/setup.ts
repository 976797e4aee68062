import { Fault } from '../core/outcome';
import { printable } from '../core/words';
import { cancelled } from './lock';
import { type ProcessOptions, runProcess } from './process';
import type { Workspace } from './workspace';

export type Watching = Pick<ProcessOptions, 'signal' | 'onOutput'>;

const SETUP_TIMEOUT_MS = 30 * 60_000;

/** Runs the configured `setup` in a checkout. Throws a `Fault` if it fails. */
export async function setUp(ws: Workspace, folder: string, watching: Watching): Promise<void> {
  const { setup } = ws.config;
  if (setup === undefined) return;
  const { ending, exitCode, output } = await runProcess(setup, {
    ...watching,
    cwd: folder,
    timeoutMs: SETUP_TIMEOUT_MS,
    keep: 2000,
  });
  // Installing dependencies lets a hook manager rewrite the hooks that all worktrees share.
  await (await import('./hooks/install')).restoreHooks(ws);
  if (ending === 'cancelled') throw cancelled();
  if (exitCode === 0) return;
  const how = ending === 'timed-out' ? 'timed out' : `failed with exit code ${exitCode ?? 'none'}`;
  throw new Fault(
    'setup-failed',
    `The setup command \`${setup}\` ${how} in ${folder}.\n${printable(output.text)}`.trim(),
    'Mend it, or "setup" in the config, and try again.',
  );
}
