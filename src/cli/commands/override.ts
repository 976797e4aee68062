import { override } from '../../actions/override';
import { ID_HELP } from '../arguments';
import type { Define } from '../cli';
import { changedJson } from '../describe';

export const define: Define = (command, cli) => {
  command
    .description('lift a freeze, allow a scope overlap, or allow a check another run')
    .argument('<id>', ID_HELP)
    .requiredOption('--reason <text>', 'why; it goes on record')
    .action(async (id: string, { reason }: { reason: string }) => {
      cli.report(
        await override(cli.context, id, reason),
        ({ task }) => `Overridden for ${task.id}.`,
        changedJson,
      );
    });
};
