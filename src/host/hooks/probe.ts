import { join } from 'node:path';
import { ledgerPath } from '../../core/paths';
import { remove } from '../files';
import { HOOK_FORMATS } from '../hook-formats';
import { runProcess } from '../process';
import type { Workspace } from '../workspace';
import { guardedBranches } from './bases';
import type { HookName } from './block';

const PROBE = ledgerPath('WORKGATE-PROBE');

/** A hook that let the probe through, and what git said. */
export interface Dud {
  hook: HookName;
  output: string;
}

/**
 * Has git itself run each hook on a forged ledger, which the validator must refuse by name. The forgery is in an
 * index of its own, and the ref transaction is only prepared, so nothing changes even if a hook is dead.
 */
export async function probeHooks(ws: Workspace): Promise<Dud[]> {
  const { git } = ws;
  const bases = guardedBranches(ws);
  const tips = await git.commits(bases.map((name) => `refs/heads/${name}`));
  const at = Math.max(0, tips.findIndex(Boolean));
  const [base = 'main', tip] = [bases[at], tips[at]];

  const env = { GIT_INDEX_FILE: join(ws.repository.gitDir, `workgate-probe-${process.pid}`) };
  const fires = async (hook: HookName, args: string[], input?: string): Promise<Dud[]> => {
    const { exitCode, output } = await runProcess(['git', ...args], {
      cwd: ws.root,
      env,
      input,
      timeoutMs: 60_000,
    });
    return exitCode !== 0 && output.text.includes(PROBE) ? [] : [{ hook, output: output.text.trim() }];
  };
  const stageForgery = async (on: string | undefined): Promise<void> => {
    const blob = await git.text(['hash-object', '-w', '--stdin'], { input: 'forged\n' });
    await git.bytes(['read-tree', on ?? '--empty'], { env });
    await git.bytes(['update-index', '--add', '--cacheinfo', `100644,${blob},${PROBE}`], { env });
  };
  try {
    await stageForgery((await git.commits(['HEAD']))[0]);
    const duds = await fires('pre-commit', ['hook', 'run', 'pre-commit']);
    if (tip === undefined) return duds;
    await stageForgery(tip);
    const commit = await git.scratchCommit(await git.text(['write-tree'], { env }), tip);
    const transaction = `start\nupdate refs/heads/${base} ${commit}\nprepare\nabort\n`;
    return [...duds, ...(await fires('reference-transaction', ['update-ref', '--stdin'], transaction))];
  } finally {
    remove(env.GIT_INDEX_FILE);
  }
}

/** Runs the command that the agent CLIs' settings name, on a write to a ledger. Gives its output unless it denies that. */
export async function probeAgentHook(checkout: string): Promise<string | undefined> {
  // The CLIs share one POSIX shell line, which Windows has no sure way to run.
  if (process.platform === 'win32') return undefined;
  const call = {
    hook_event_name: 'PreToolUse',
    cwd: checkout,
    tool_name: 'Write',
    tool_input: { file_path: PROBE },
  };
  const env = { WORKGATE_TASK: undefined, WORKGATE_SEAT: undefined, CLAUDE_PROJECT_DIR: undefined };
  const options = { cwd: checkout, env, input: JSON.stringify(call), timeoutMs: 60_000 };
  const { output } = await runProcess(HOOK_FORMATS.claude.run.command, options);
  return /"(block|deny)"/.test(output.text) ? undefined : output.text;
}
