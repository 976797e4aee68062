import { runTaskChecks } from '../../actions/check';
import { logFileOf } from '../../host/checks';
import { describeCheck } from '../../core/ledger/describe-check';
import { ID_HELP } from '../arguments';
import type { Define } from '../cli';

export const define: Define = (command, cli) => {
  command
    .description("run the configured checks on a task's code, and record the results")
    .argument('<id>', ID_HELP)
    .action(async (id: string) => {
      const checked = await runTaskChecks(cli.cancellable, id);
      const { results = [] } = checked;
      const checks = results.map(({ check, status, last }) => ({
        name: check.name,
        status,
        exitCode: last?.exitCode,
        durationMs: last?.durationMs,
        log: last && logFileOf(cli.context.ws, last),
      }));
      const lines = results
        .map((result, index) => `${describeCheck(result)}\n  log: ${checks[index]?.log ?? 'none'}`)
        .join('\n');
      if (checked.ok || !cli.json)
        cli.print({ ok: true, checks }, () => lines || (checked.ok ? 'No checks are configured.' : ''));
      if (!checked.ok) cli.refuse(checked.reasons, { checks });
    });
};
