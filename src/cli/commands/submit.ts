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
      const all = submitted.ok ? (await showTask(cli.context, id)).findings : [];
      const findings = all.filter(({ status }) => status === 'open');
      cli.report(
        submitted,
        ({ task }) => [`${task.id} is in review.`, ...findings.map(describeFinding)].join('\n'),
        (changed) => ({ ...changedJson(changed), findings }),
      );
    });
};
