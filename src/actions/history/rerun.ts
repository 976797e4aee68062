import type { Reason } from '../../core/gate/reason';
import type { Violation } from '../../core/history/report';
import { receiptOf } from '../../core/ledger/history';
import { type CheckRun, logTail, runChecks } from '../../host/checks';
import { configAt, ledgerAt } from '../../host/history/snapshot';
import { topOf, treeDigest } from '../../host/work/trees';
import type { Context } from '../context';
import type { Parted } from './pull-request';

/**
 * Runs the checks again where tasks entered done, taking no record's word for them. They are the checks of the
 * parent commit, or of a parted board. Nothing is recorded.
 */
export async function rerunChecks(
  { ws, progress, output, signal }: Context,
  arrivals: readonly { commit: string; task: string }[],
  parted: Parted | undefined,
): Promise<{ rerun: number; failed: Violation[] }> {
  const { git } = ws;
  const [seen, failed] = [new Set<string>(), [] as Violation[]];
  for (const { commit, task } of arrivals) {
    const { checks } = parted?.config ?? (await configAt(git, `${commit}^`));
    // A parted board's commits hold no code: the receipt names the commit that was landed.
    const landed = parted && receiptOf(await ledgerAt(git, commit, task))?.commit;
    const [code = commit] = landed === undefined ? [] : await git.commits([landed]);
    if (checks.length === 0 || seen.has(code) || (landed !== undefined && code === commit)) continue;
    seen.add(code);

    progress?.(`Running the checks for ${task} on ${code.slice(0, 10)}`);
    const target = { task: 'audit', commit: code, tree: treeDigest(await topOf(git, code)) };
    const run = async (which: typeof checks): Promise<CheckRun[]> =>
      (await runChecks(ws, target, which, { signal, onOutput: output })).filter(
        ({ outcome }) => outcome !== 'passed',
      );
    const once = await run(checks);
    const twice = await run(checks.filter(({ name }) => once.some((each) => each.name === name)));
    if (twice.length === 0) continue;
    const subject = await git.text(['rev-list', '-1', '--no-commit-header', '--format=%s', commit]);
    failed.push({
      commit,
      subject,
      task,
      reasons: twice.map((each) => failure(each, logTail(ws, each, 10))),
    });
  }
  return { rerun: seen.size, failed };
}

function failure({ name, command, outcome }: CheckRun, log: string): Reason {
  const how = {
    'could-not-run': 'could not run',
    'timed-out': 'timed out',
    failed: 'failed',
    passed: 'passed',
  }[outcome];
  const message = `The check "${name}" (\`${command}\`) ${how} here, twice.\n${log}`.trimEnd();
  return outcome === 'could-not-run'
    ? { code: 'check-could-not-run', message, fix: 'Install what it needs where the audit runs.' }
    : { code: 'check-failed', message, fix: 'Fix the code in a new task, or revert the landing.' };
}
