import { approveSpec } from '../../actions/approve';
import { ID_HELP } from '../arguments';
import type { Define } from '../cli';
import { changedJson } from '../describe';

export const define: Define = (command, cli) => {
  command
    .description("approve a task's spec as it is now, in any state")
    .argument('<id>', ID_HELP)
    .action(async (id: string) => {
      cli.report(
        await approveSpec(cli.context, id),
        ({ task }) => `The spec of ${task.id} is approved.`,
        changedJson,
      );
    });
};
