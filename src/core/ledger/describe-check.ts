import type { CheckResult } from './history';

/** One line, such as `test: passed in 0.6 s`. */
export function describeCheck({ check, status, last }: CheckResult): string {
  const words = {
    'not-run': 'not run',
    'could-not-run': 'could not run',
    flaky: 'passed on a rerun (flaky)',
    spent: 'failed twice',
    passed: 'passed',
    failed: 'failed',
  };
  const time = last && last.outcome !== 'could-not-run' ? ` in ${(last.durationMs / 1000).toFixed(1)} s` : '';
  return `${check.name}: ${status === 'failed' && last?.outcome === 'timed-out' ? 'timed out' : words[status]}${time}`;
}
