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
      if (!submitted.ok) return cli.refuse(submitted.reasons);
      const findings = (await showTask(cli.context, id)).findings.filter(({ status }) => status === 'open');
      cli.print({ ok: true, ...changedJson(submitted), findings }, () =>
        [`${submitted.task.id} is in review.`, ...findings.map(describeFinding)].join('\n'),
      );
    });
};
