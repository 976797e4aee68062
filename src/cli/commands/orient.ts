import { orient } from '../../actions/orient';
import { ownTask } from '../../host/guard-scene';
import type { Define } from '../cli';

export const define: Define = (command, cli) => {
  command
    .description('say all that an agent needs to go on with a task, or show the board and its queue')
    .argument('[id]', "defaults to the worktree's task")
    .action(async (id: string | undefined) => {
      const own = ownTask(cli.context.ws.hereTask);
      cli.report(
        await orient(cli.context, id ?? own),
        ({ text }) => text,
        ({ text, facts }) => ({ ...facts, text }),
      );
    });
};
