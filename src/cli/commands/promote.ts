import { promote } from '../../actions/promote';
import type { Define } from '../cli';

export const define: Define = (command, cli) => {
  command.description('move approved, unblocked tasks from backlog to ready').action(async () => {
    cli.report(
      await promote(cli.context),
      ({ promoted }) =>
        promoted.map(({ id }) => `${id} is ready.`).join('\n') ||
        'No backlog task is both approved and unblocked.',
      ({ promoted }) => ({ promoted: promoted.map(({ id }) => id) }),
    );
  });
};
