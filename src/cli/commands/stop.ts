import { stopAgent } from '../../actions/stop-agent';
import { ID_HELP } from '../arguments';
import type { Define } from '../cli';

export const define: Define = (command, cli) => {
  command
    .description("end a task's agent, keeping its worktree and its session")
    .argument('<id>', ID_HELP)
    .action(async (ref: string) => {
      cli.report(await stopAgent(cli.context, ref), ({ id, stopped }) =>
        stopped ? `Stopped the agent on ${id}.` : `No agent is running on ${id}.`,
      );
    });
};
