import { planGoal } from '../../actions/plan';
import { taskJson } from '../../core/task/json';
import { loadBoard } from '../../host/board-files';
import type { Define } from '../cli';
import { table } from '../describe';
import { foreground } from '../foreground';

export const define: Define = (command, cli) => {
  command
    .description('talk a goal through with the planner, which files tasks in backlog')
    .argument('<goal...>', 'what you want, in your own words')
    .option('--tool <name>', 'the agent to plan with')
    .action(async (goal: string[], { tool }: { tool?: string }) => {
      const { ws } = cli.context;
      const before = loadBoard(ws);
      const terminal = foreground();
      const planned = await planGoal(cli.context, goal.join(' '), { ...terminal, tool });
      if (!planned.ok) {
        cli.refuse(planned.reasons);
        return;
      }

      const created = loadBoard(ws)
        .tasks('backlog')
        .filter(({ id }) => before.find(id).length === 0);
      const data = { created: created.map(taskJson), log: planned.log };
      if (terminal.exitCode !== 0) {
        const fix = planned.log === undefined ? 'Try again.' : `See ${planned.log}.`;
        cli.refuse(
          [{ code: 'agent-failed', message: `The planner, ${planned.seat.tool}, failed.`, fix }],
          data,
        );
        return;
      }
      cli.print({ ok: true, ...data }, () =>
        created.length === 0
          ? 'The planner filed no task.'
          : `${table(created.map(({ id, title }) => [id, title]))}\nRead each spec, then approve it with \`workgate move ID ready\`.`,
      );
    });
};
