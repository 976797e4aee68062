import { sync, type Synced } from '../../actions/sync';
import { some } from '../../core/words';
import type { Define } from '../cli';

function describe({ remote, received, sent, unsent, landed, held }: Synced): string {
  const changes = [...(received ? [`took in changes from ${remote}`] : []), ...(sent ? ['pushed'] : [])];
  return [
    `The board is in step with ${remote}${changes.length > 0 ? `: ${changes.join(', and ')}` : ''}.`,
    ...(unsent.length > 0 ? [`Not committed, and so not sent: ${some(unsent)}.`] : []),
    ...landed.map(({ id }) => `${id} was merged, and is done.`),
    ...held.map(({ task, reasons }) => `${task.id} was merged, but is held: ${reasons[0]?.message ?? ''}`),
  ].join('\n');
}

export const define: Define = (command, cli) => {
  command
    .description('with a protected main: pull and push the board, and complete merged tasks')
    .action(async () => {
      cli.report(
        await sync(cli.cancellable),
        describe,
        ({ remote, received, sent, unsent, landed, held }) => ({
          remote,
          received,
          sent,
          unsent,
          landed: landed.map(({ id }) => id),
          held: held.map(({ task, reasons }) => ({
            id: task.id,
            why: reasons.map(({ message }) => message),
          })),
        }),
      );
    });
};
