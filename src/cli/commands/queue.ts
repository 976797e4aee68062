import { basename } from 'node:path';
import { allWorkspaces, queueOf } from '../../actions/queue';
import { publicReason } from '../../core/gate/reason';
import { priorityRank } from '../../core/graph';
import { taskJson } from '../../core/task/json';
import { oneLine } from '../../core/words';
import type { Define } from '../cli';
import { table } from '../describe';

export const define: Define = (command, cli) => {
  command
    .description('list the ready tasks in the order to start them, and why any must wait')
    .option('--all', 'span the repositories listed in the config')
    .action(({ all = false }: { all?: boolean }) => {
      const { ws, caller } = cli.context;
      const queue = (all ? allWorkspaces(ws) : [ws])
        .flatMap((each) =>
          queueOf({ ws: each, caller }).map((queued) => ({ ...queued, repository: each.root })),
        )
        .sort((a, b) => priorityRank(a.task) - priorityRank(b.task) || b.chain - a.chain);
      const rows = queue.map(({ task, waits, repository }) => [
        ...(all ? [basename(repository)] : []),
        task.id,
        task.priority ?? '-',
        oneLine(task.title) + waits.map(({ message }) => `\n    waits: ${message}`).join(''),
      ]);
      const json = queue.map(({ task, waits, repository }) => ({
        ...taskJson(task),
        repository,
        canStart: waits.length === 0,
        waits: waits.map(publicReason),
      }));
      cli.print(
        json,
        () => table(rows) || 'No task is ready. `workgate promote` moves approved, unblocked tasks there.',
      );
    });
};
