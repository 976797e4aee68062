import { findCollisions } from '../../actions/collisions';
import type { LiveAgent } from '../../core/agent/live';
import { sortedById } from '../../core/task/ids';
import { some } from '../../core/words';
import { readAgents } from '../../host/agents/live';
import { listTools, whyUnavailable } from '../../host/agents/tools';
import type { Define } from '../cli';
import { table } from '../describe';

function row({ task, seat, status, running, guarded, detail }: LiveAgent): string[] {
  const marks = [running ? 'running' : 'ended', ...(running && !guarded ? ['unguarded'] : [])];
  return [task, seat.tool, status, marks.join(', '), detail ?? ''];
}

export const define: Define = (command, cli) => {
  command
    .description('show what each agent is doing, tasks that touch the same files, and the tools at hand')
    .action(async () => {
      const { root, config, stateDir } = cli.context.ws;
      const agents = sortedById(readAgents(stateDir).map((agent) => ({ id: agent.task, ...agent })));
      const collisions = await findCollisions(cli.context);
      const tools = listTools(config).map((tool) => ({
        name: tool.name,
        vendor: tool.vendor,
        implements: !whyUnavailable(tool, 'implement', root),
        reviews: !whyUnavailable(tool, 'review', root),
        install: tool.adapter?.install,
      }));
      const abilities = (tool: (typeof tools)[number]): string =>
        (['implements', 'reviews'] as const).filter((job) => tool[job]).join(', ') ||
        (tool.install === undefined ? 'its command was not found' : `not installed: ${tool.install}`);

      cli.print({ agents, collisions, tools }, () =>
        [
          table(agents.map(row)) || 'No agent has been launched.',
          ...collisions
            .filter(({ task, other }) => task < other)
            .map(({ task, other, paths }) => `Warning: ${task} and ${other} both change ${some(paths)}.`),
          '',
          table(tools.map((tool) => [tool.name, tool.vendor, abilities(tool)])),
        ].join('\n'),
      );
    });
};
