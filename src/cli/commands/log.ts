import { logNote } from '../../actions/note';
import { ID_HELP } from '../arguments';
import type { Define } from '../cli';

export const define: Define = (command, cli) => {
  command
    .description("add a line to a task's Log")
    .argument('<id>', ID_HELP)
    .argument('<text>', 'a decision or a result')
    .allowUnknownOption()
    .action(async (id: string, text: string) => {
      cli.report(
        await logNote(cli.context, id, text),
        ({ id, waits }) => (waits ? `Kept for later. ${waits}` : `Logged on ${id}.`),
        ({ id, waits }) => ({ id, waits }),
      );
    });
};
