import { type Audit, audit, type AuditOptions } from '../../actions/audit';
import type { Unverified } from '../../core/history/report';
import { plural, some } from '../../core/words';
import type { Define } from '../cli';
import { describeViolation, publicViolation } from '../violations';

/** One line for each cause, however many tasks share it. */
function describeUnverified(unverified: readonly Unverified[]): string[] {
  const byCause = new Map<string, string[]>();
  for (const { why, task, commit } of unverified) {
    const name = task === undefined ? commit.slice(0, 10) : `${task} (${commit.slice(0, 10)})`;
    if (!byCause.get(why)?.push(name)) byCause.set(why, [name]);
  }
  return [...byCause].map(([why, names]) => `? Not verified: ${some(names)}. ${why}`);
}

function summaryOf({ ok, kind, range, commits, proved, violations, unverified, rerun }: Audit): string {
  const checks = rerun > 0 ? ` The checks ran again on ${plural(rerun, 'commit')}.` : '';
  const opening = `Audit of ${range} ${ok ? 'passed' : 'failed'}:`;
  if (kind === 'pull-request') {
    const task = proved[0]?.task;
    const approval =
      task === undefined
        ? ok
          ? 'it changes nothing'
          : 'it has no valid approval'
        : `${task} approves exactly this change`;
    return `${opening} ${approval}.${checks}`;
  }
  const counts = [
    `${proved.length} proved done`,
    plural(violations.length, 'violation'),
    `${unverified.length} not verified`,
  ];
  return `${opening} ${plural(commits, 'commit')}, ${counts.join(', ')}.${checks}`;
}

export const define: Define = (command, cli) => {
  command
    .description('replay history with the validator, and name each task that reached done without its proof')
    .argument('[range]', 'such as origin/main..HEAD (default: all of HEAD)')
    .option('--rerun-checks', 'run the checks again on each commit that put a task in done')
    .option('--strict', 'fail also on what a squash, a shallow clone or changed rules leave unverified')
    .action(async (range: string | undefined, options: AuditOptions) => {
      const result = await audit(options.rerunChecks ? cli.cancellable : cli.context, { ...options, range });
      const violations = result.violations.map(publicViolation);
      const reasons = violations.flatMap(({ reasons, task, commit }) =>
        reasons.map((reason) => ({ ...reason, task, commit })),
      );
      cli.print({ ...result, violations, reasons }, () =>
        [
          ...violations.map((violation) =>
            describeViolation(violation, violation.mended ? ', mended since' : ''),
          ),
          ...describeUnverified(result.unverified),
          summaryOf(result),
        ].join('\n'),
      );
      cli.exitCode = result.ok ? 0 : 1;
    });
};
