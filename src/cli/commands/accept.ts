import { acceptPaths } from '../../actions/accept';
import { ID_HELP } from '../arguments';
import type { Define } from '../cli';
import { changedJson } from '../describe';

export const define: Define = (command, cli) => {
  command
    .description("let in changes outside a task's scope")
    .argument('<id>', ID_HELP)
    .argument('<paths...>', "files, folders or globs, from the repository's root")
    .action(async (id: string, paths: string[]) => {
      cli.report(
        await acceptPaths(cli.context, id, paths),
        ({ task }) => `Accepted for ${task.id}.`,
        changedJson,
      );
    });
};
