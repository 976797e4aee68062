import { resolve } from 'node:path';
import { importBacklog, type Imported } from '../../actions/import';
import { plural, some } from '../../core/words';
import type { Define } from '../cli';

function describe({ tasks, known, archived, unreadable }: Imported): string {
  const done = tasks.filter(({ task }) => task.state === 'done').length;
  const renamed = tasks.filter(({ task, sourceId }) => task.id !== sourceId);
  const where =
    tasks.length > 0 ? `: ${tasks.length - done} in backlog, and ${done} in done as unverified` : '';
  return [
    `Imported ${plural(tasks.length, 'task')}${where}.`,
    renamed.length > 0 &&
      `New ids: ${some(
        renamed.map(({ task, sourceId }) => `${sourceId} is ${task.id}`),
        10,
      )}.`,
    known > 0 && `${known} came with an earlier import.`,
    archived > 0 && `Left out ${plural(archived, 'archived task')}.`,
    ...tasks.map(
      ({ task, unlinked }) =>
        unlinked.length > 0 && `! ${task.id} loses its link to ${some(unlinked)}, which was not imported.`,
    ),
    ...unreadable.map(({ file, why }) => `✗ ${file} was not imported. ${why}`),
    unreadable.length > 0 && 'Mend those files and import again: only what is new is added.',
  ]
    .filter(Boolean)
    .join('\n');
}

export const define: Define = (command, cli) => {
  command
    .description('convert a Backlog.md project, leaving it untouched')
    .argument('<dir>', 'the project, or its backlog folder')
    .action(async (folder: string) => {
      const imported = await importBacklog(cli.context, resolve(folder));
      cli.report(imported, describe, ({ tasks, known, archived, unreadable }) => ({
        tasks: tasks.map(({ task: { id, state, path }, sourceId, unlinked }) => ({
          id,
          state,
          path,
          sourceId,
          unlinked,
        })),
        known,
        archived,
        unreadable,
      }));
    });
};
