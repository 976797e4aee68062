import { cpSync, lstatSync, mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Check } from '../core/config/schema';
import { fixedPrefix, matcher } from '../core/globs';
import type { EventOf } from '../core/ledger/record';
import { Fault } from '../core/outcome';
import { idSegment } from '../core/paths';
import { withCheckCheckout } from './clean-checkouts';
import { AGENT_MARKERS } from './environment';
import { readText, remove } from './files';
import { Git } from './git';
import { cancelled } from './lock';
import { runProcess } from './process';
import type { Watching } from './setup';
import type { Workspace } from './workspace';

export type CheckRun = EventOf<'checked'>;

export interface UnderTest {
  /** Names the folder of the logs: a task's id, or another label. */
  task: string;
  commit: string;
  /** Digest of the commit's tree, board files aside. */
  tree: string;
}

export interface CheckWatching extends Watching {
  onStart?: (check: Check) => void;
  /** Called as each run ends, so that one which is followed by a cancellation is still known. */
  onRun?: (run: CheckRun) => void;
}

/** Undefined once the logs have been deleted, or in another clone. */
export function logFileOf(ws: Workspace, { log }: Pick<CheckRun, 'log'>): string | undefined {
  return log === undefined || log.includes('..') ? undefined : join(ws.stateDir, log, 'output.log');
}

/** The last lines of a run's output. */
export function logTail(ws: Workspace, run: Pick<CheckRun, 'log'>, lines = 30): string {
  const file = logFileOf(ws, run);
  return (file && readText(file))?.trimEnd().slice(-4000).split('\n').slice(-lines).join('\n') ?? '';
}

function keepLog(ws: Workspace, { task }: UnderTest, check: Check, text: string): string {
  const log = `logs/${idSegment(task)}/${new Date().toISOString().replace(/\D/g, '')}-${idSegment(check.name)}`;
  mkdirSync(join(ws.stateDir, log), { recursive: true });
  writeFileSync(join(ws.stateDir, log, 'output.log'), text);
  return log;
}

async function produced(folder: string, { produces }: Check, which: string[]): Promise<string[]> {
  if (produces.length === 0) return [];
  const under = produces.map((glob) => `:(literal)${fixedPrefix(glob).replace(/[^/]*$/, '') || '.'}`);
  const paths = await new Git(folder).list(['ls-files', '-z', ...which, '--', ...under]);
  return paths
    .filter(matcher(produces))
    .filter((path) => lstatSync(join(folder, path), { throwIfNoEntry: false })?.isFile());
}

async function runOne(
  ws: Workspace,
  folder: string,
  target: UnderTest,
  check: Check,
  watching: CheckWatching,
): Promise<CheckRun> {
  watching.onStart?.(check);
  // An earlier run's screenshots must not pass for this one's.
  for (const path of await produced(folder, check, ['--others', '--ignored', '--exclude-standard']))
    remove(join(folder, path));
  const env = {
    ...Object.fromEntries(AGENT_MARKERS.map((name) => [name, undefined])),
    WORKGATE_COMMIT: target.commit,
    WORKGATE_TASK: target.task,
  };
  const { ending, exitCode, output, durationMs } = await runProcess(check.run, {
    ...watching,
    cwd: folder,
    env,
    timeoutMs: check.timeoutSeconds * 1000,
  });
  if (ending === 'cancelled') throw cancelled();

  const log = keepLog(
    ws,
    target,
    check,
    (output.cut > 0 ? `[the first ${output.cut} characters were cut]\n` : '') + output.text,
  );
  for (const path of await produced(folder, check, ['--others', '--modified']))
    cpSync(join(folder, path), join(ws.stateDir, log, 'files', path));
  const outcomes = {
    exited: exitCode === 0 ? 'passed' : 'failed',
    missing: 'could-not-run',
    'timed-out': 'timed-out',
  } as const;
  return { ...unfinished(target, check), outcome: outcomes[ending], exitCode, durationMs, log };
}

function unfinished({ tree, commit }: UnderTest, { name, run }: Check): CheckRun {
  return {
    type: 'checked',
    name,
    command: run,
    tree,
    commit,
    outcome: 'could-not-run',
    exitCode: null,
    durationMs: 0,
  };
}

/** Runs checks, one after another, in a clean checkout of the commit. Records nothing. */
export async function runChecks(
  ws: Workspace,
  target: UnderTest,
  checks: readonly Check[],
  watching: CheckWatching = {},
): Promise<CheckRun[]> {
  const runs: CheckRun[] = [];
  const add = (run: CheckRun): void => {
    runs.push(run);
    watching.onRun?.(run);
  };
  if (checks.length === 0) return runs;
  try {
    await withCheckCheckout(ws, target.commit, watching, async (folder) => {
      for (const check of checks) add(await runOne(ws, folder, target, check, watching));
    });
  } catch (error) {
    if (!(error instanceof Fault) || error.code !== 'setup-failed') throw error;
    for (const check of checks)
      add({ ...unfinished(target, check), log: keepLog(ws, target, check, error.message) });
  }
  return runs;
}
