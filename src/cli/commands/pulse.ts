import { pulse } from '../../actions/pulse';
import { describeReport, needsAttention } from '../../core/pulse/report';
import type { Define } from '../cli';

export const define: Define = (command, cli) => {
  command
    .description('report on the board, the base and CI, with no model; suits cron')
    .argument('[repo...]', 'repositories; by default this one and those that its config lists')
    .option('--file', 'file a task, once, for each check that is red on a second day')
    .option('--exit-code', 'exit with 1 if anything is red, stuck or unreadable')
    .action(async (repositories: string[], { file, exitCode }: { file?: true; exitCode?: true }) => {
      const reports = await pulse(cli.cancellable, { repositories, file });
      cli.print(reports, () => reports.map(describeReport).join('\n\n'));
      if (exitCode && reports.some(needsAttention)) cli.exitCode = 1;
    });
};
