import { join } from 'node:path';
import { fenced } from '../core/agent/template';
import type { Place } from '../core/guard/places';
import { printable } from '../core/words';
import { findProgram } from '../host/agents/programs';
import { runProcess } from '../host/process';
import { openWorkspace } from '../host/workspace';

const TIMEOUT_MS = 30_000;
const OUTPUT_KEPT = 2000;

/** Runs the board's formatter, if it has one, on a file that an agent edited. Says what went wrong, if anything. */
export async function formatEdit({ checkout, path }: Place): Promise<string | undefined> {
  const [program, ...given] = openWorkspace(checkout.root).config.format ?? [];
  if (program === undefined) return undefined;
  const args = given.some((arg) => arg.includes('{file}')) ? given : [...given, '{file}'];
  const argv = [
    ...(findProgram(program, checkout.top) ?? [program]),
    ...args.map((arg) => arg.replaceAll('{file}', () => join(checkout.top, path))),
  ];
  const { ending, exitCode, output } = await runProcess(argv, {
    cwd: checkout.top,
    timeoutMs: TIMEOUT_MS,
    keep: OUTPUT_KEPT,
  });
  if (ending === 'exited' && exitCode === 0) return undefined;
  const how = {
    exited: 'failed',
    missing: 'could not run',
    'timed-out': 'timed out',
    cancelled: 'was cancelled',
  }[ending];
  return printable(`The formatter ${how} on ${path}. The edit stands.\n${fenced(output.text)}`);
}
