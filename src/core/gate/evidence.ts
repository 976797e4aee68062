import { allOf, type CheckResult, checkResults, isGreen } from '../ledger/history';
import type { Task } from '../task/task';
import { some } from '../words';
import type { Reason } from './reason';
import { command, onWork, type Subject } from './subject';

export function committed({ task, work }: Subject): Reason[] {
  if (work.kind === 'unknown') return [work.reason];
  if (work.astray?.length) return work.astray;
  if (work.uncommitted.length === 0) return [];
  const message = `The work is not committed: ${some(work.uncommitted)}.`;
  return work.branch === undefined
    ? [
        {
          code: 'uncommitted',
          message,
          fix: 'Commit it.',
          agentFix: 'Stop, and say that the work is ready for a person to commit.',
        },
      ]
    : [
        {
          code: 'uncommitted',
          message,
          fix: `Commit it, or run ${command('submit', task)}.`,
          remedies: [{ do: 'submit' }],
        },
      ];
}

/** False for the reasons that running the checks again may clear, which a move therefore tries. */
export function isFinal({ code }: Reason): boolean {
  return code !== 'check-failed' && code !== 'check-could-not-run';
}

/** Why a check is not green; nothing if it is. */
export function checkReasons(task: Task, { check, status, last }: CheckResult, where = ''): Reason[] {
  const named = `The check "${check.name}"`;
  const how =
    last?.outcome === 'timed-out'
      ? `timed out after ${check.timeoutSeconds} s`
      : `failed with exit code ${last?.exitCode ?? 'none'}`;
  const remedies: Reason['remedies'] = [{ do: 'check' }];
  switch (status) {
    case 'passed':
    case 'flaky':
      return [];
    case 'not-run':
      return [
        {
          code: 'check-not-run',
          message: `${named} has not run${where || ' on this code'}.`,
          fix: `Run ${command('check', task)}.`,
          remedies,
        },
      ];
    case 'could-not-run':
      return [
        {
          code: 'check-could-not-run',
          message: `${named} could not run: \`${check.run}\` or the setup before it lacks something.`,
          fix: `Install what is missing, then run ${command('check', task)}.`,
          remedies,
        },
      ];
    case 'failed':
      return [
        {
          code: 'check-failed',
          message: `${named} ${how}${where}.`,
          fix: `Fix the code, then run ${command('check', task)}. Unchanged code gets one rerun.`,
          remedies,
        },
      ];
    case 'spent':
      return [
        {
          code: 'check-spent',
          message: `${named} ${how}${where}, on its one rerun too.`,
          fix: `Fix the code. If the fault is elsewhere, ${command('override', task, '--reason "…"')} allows another run.`,
          agentFix: 'Fix the code. If the fault is elsewhere, stop and say that this needs a person.',
          remedies: [{ do: 'override' }],
        },
      ];
  }
}

/** At done the checks count on the merged result. Until they have run there, a failure on the branch stands. */
export const checksPass = onWork((work, { task, ledger, config }, { to, by }) => {
  if (config.checks.length === 0) return undefined;
  const tree = to === 'done' && work.landing.kind !== 'conflict' ? work.landing.tree : work.tree;
  const onBranch = checkResults(ledger, config.checks, work.tree);
  const results = checkResults(ledger, config.checks, tree);
  const reasons = results.flatMap((result, index) => {
    if (result.status !== 'not-run' || by === 'hand')
      return checkReasons(task, result, tree === work.tree ? '' : ' on the merged result');
    const own = onBranch[index];
    return own && own.status !== 'not-run' ? checkReasons(task, own) : [];
  });
  return reasons.length > 0 || results.every(isGreen) ? reasons : 'settled';
});

export const attested = onWork((work, { task, ledger, config }) => {
  if (config.checks.length > 0) return undefined;
  if (allOf(ledger, 'attested').some(({ code, actor }) => code === work.code && actor.kind === 'person'))
    return [];
  return [
    {
      code: 'no-evidence',
      message: 'No checks are configured, and no person has said how they tested this code.',
      fix: `Say so in your review's note or with ${command('attest', task, '--note "…"')}, or add checks to the config.`,
      remedies: [{ do: 'attest' }],
    },
  ];
});
