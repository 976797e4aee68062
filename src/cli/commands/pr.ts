import { describePullRequest, openPullRequest } from '../../actions/pull-request';
import { ID_HELP } from '../arguments';
import type { Define } from '../cli';

export const define: Define = (command, cli) => {
  command
    .description("push a task's branch and open a draft pull request with reviewer notes")
    .argument('<id>', ID_HELP)
    .option('--print', 'print the title and notes, and use no network')
    .action(async (id: string, { print }: { print?: true }) => {
      if (print) {
        cli.report(
          await describePullRequest(cli.context, id),
          ({ title, body }) => `${title}\n\n${body.trimEnd()}`,
          ({ title, body }) => ({ title, body }),
        );
        return;
      }
      cli.report(
        await openPullRequest(cli.cancellable, id),
        ({ url, isNew, warnings }) =>
          [`${isNew ? 'Opened' : 'Updated'} ${url}`, ...warnings.map((warning) => `! ${warning}`)].join('\n'),
        ({ task, url, isNew, warnings }) => ({ id: task.id, url, isNew, warnings }),
      );
    });
};
