import { showTask } from '../../actions/show';
import { submitTask } from '../../actions/submit';
import { ID_HELP } from '../arguments';
import type { Define } from '../cli';
import { changedJson, describeFinding } from '../describe';

export const define: Define = (command, cli) => {
  command
    .description("commit what is left in a task's worktree, run the checks, and move it to review")
    .argument('<id>', ID_HELP)
    .action(async (id: string) => {
      const submitted = await submitTask(cli.cancellable, id);
      const shown = submitted.ok ? await showTask(cli.context, id) : undefined;
      const findings = shown?.findings.filter(({ status }) => status === 'open') ?? [];
      const isEmpty = shown?.work.kind === 'known' && shown.work.paths.length === 0;
      cli.report(
        submitted,
        ({ task, warning }) =>
          [
            `${task.id} is in review.${isEmpty ? ' It changes no code.' : ''}`,
            ...(warning === undefined ? [] : [warning]),
            ...findings.map(describeFinding),
          ].join('\n'),
        (changed) => ({
          ...changedJson(changed),
          findings,
          leftOut: changed.leftOut,
          warning: changed.warning,
        }),
      );
    });
};
