import { refineTask } from '../../actions/refine';
import { taskJson } from '../../core/task/json';
import { oneLine } from '../../core/words';
import { ID_HELP } from '../arguments';
import type { Define } from '../cli';

export const define: Define = (command, cli) => {
  command
    .description("score a draft's spec and rewrite it, for three rounds at most")
    .argument('<id>', ID_HELP)
    .option('--tool <name>', 'the agent to refine with')
    .action(async (id: string, options: { tool?: string }) => {
      cli.report(
        await refineTask(cli.cancellable, id, options),
        ({ task, scores, stoppedBecause, rewritten, weakPoints, dropped }) =>
          [
            `${task.id} scored ${scores.join(' → ')}, and refining stopped because ${stoppedBecause}.`,
            rewritten
              ? `The best version is in ${task.path}. Read it before you approve it.`
              : 'The draft stays as it was.',
            ...dropped.map((question) => `It no longer asks: ${oneLine(question)}`),
            ...weakPoints.map((point) => `- ${oneLine(point)}`),
          ].join('\n'),
        ({ task, ...rest }) => ({ ...taskJson(task), ...rest }),
      );
    });
};
