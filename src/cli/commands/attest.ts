import { attest } from '../../actions/attest';
import { ID_HELP } from '../arguments';
import type { Define } from '../cli';
import { changedJson } from '../describe';

export const define: Define = (command, cli) => {
  command
    .description('say that you tested a task, where no checks are configured')
    .argument('<id>', ID_HELP)
    .option('--note <text>', 'how you tested it')
    .action(async (id: string, { note }: { note?: string }) => {
      cli.report(await attest(cli.context, id, note), ({ task }) => `Attested ${task.id}.`, changedJson);
    });
};
