import { startTask } from '../../actions/start';
import { ID_HELP } from '../arguments';
import type { Define } from '../cli';
import { changedJson } from '../describe';

export const define: Define = (command, cli) => {
  command
    .description("make a task's branch and worktree")
    .argument('<id>', ID_HELP)
    .option('--no-launch', 'start no agent')
    .action(async (id: string) => {
      cli.report(
        await startTask(cli.cancellable, id),
        ({ task, cwd }) => `${task.id} is in ${task.state}: ${cwd}`,
        (started) => ({
          ...changedJson(started),
          branch: started.branch ?? null,
          worktree: started.worktree ?? null,
        }),
      );
    });
};
