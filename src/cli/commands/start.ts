import { launchAgent, startUnlaunched } from '../../actions/launch';
import type { Started } from '../../actions/start';
import { whyStopped } from '../../core/agent/next-step';
import { taskJson } from '../../core/task/json';
import { readAgent } from '../../host/agents/live';
import { loadBoard } from '../../host/board-files';
import { ID_HELP } from '../arguments';
import type { Cli, Define } from '../cli';
import { foreground } from '../foreground';

interface Options {
  launch: boolean;
  tool?: string;
  resume?: boolean;
}

function startedJson({ task, branch, worktree, cwd }: Started): object {
  return { ...taskJson(task), branch: branch ?? null, worktree: worktree ?? null, cwd };
}

async function launch(cli: Cli, id: string, { tool, resume }: Options): Promise<void> {
  const { ws } = cli.context;
  const launched = await launchAgent(cli.cancellable, id, { ...foreground(), tool, resume });
  if (!launched.ok) {
    cli.refuse(launched.reasons);
    return;
  }
  const task = loadBoard(ws).get(launched.task.id);
  const agent = readAgent(ws.stateDir, task.id);
  const data = { ...startedJson({ ...launched, task }), agent };
  if (agent && agent.status !== 'finished') {
    const reason = whyStopped(task, agent);
    cli.refuse(
      [agent.log === undefined ? reason : { ...reason, fix: `Its log is ${agent.log}. ${reason.fix}` }],
      data,
    );
    return;
  }
  const log = launched.log === undefined ? '' : `\nLog: ${launched.log}`;
  cli.print(
    { ok: true, ...data },
    () => `${launched.seat.tool} has finished, and ${task.id} is in ${task.state}.${log}`,
  );
}

export const define: Define = (command, cli) => {
  command
    .description('give a task its branch and worktree, and run its agent there (headless with no terminal)')
    .argument('<id>', ID_HELP)
    .option('--no-launch', 'prepare the worktree, and run no agent')
    .option('--tool <name>', 'the agent to give it to, or to hand it over to')
    .option('--resume', "continue the agent's last session, with any open findings")
    .action(async (id: string, options: Options) => {
      if (options.launch) return launch(cli, id, options);
      const started = await startUnlaunched(cli.cancellable, id, options.tool);
      cli.report(
        started,
        ({ task, branch, cwd }) =>
          `${task.id} is in ${task.state}. Work in ${cwd}${branch ? `, on ${branch}` : ''}.`,
        startedJson,
      );
    });
};
