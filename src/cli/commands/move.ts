import { moveTask } from '../../actions/move';
import { type State, STATES } from '../../core/task/task';
import { ID_HELP, stateArgument } from '../arguments';
import type { Cli, Define } from '../cli';
import { changedJson } from '../describe';

async function land(cli: Cli, id: string): Promise<void> {
  const { landTask } = await import('../../actions/land');
  cli.report(
    await landTask(cli.cancellable, id),
    ({ task, commit, promoted, leftOver }) =>
      [
        commit === undefined
          ? `${task.id} is in done already.`
          : `${task.id} is done: landed as ${commit.slice(0, 7)}.`,
        ...promoted.map((next) => `${next.id} is unblocked, and now ready.`),
        ...leftOver,
      ].join('\n'),
    (landed) => ({
      ...changedJson(landed),
      promoted: landed.promoted.map((next) => next.id),
      leftOver: landed.leftOver,
    }),
  );
}

export const define: Define = (command, cli) => {
  command
    .description('move a task through its gate; into done, land it')
    .argument('<id>', ID_HELP)
    .argument('<state>', STATES.join(', '), stateArgument)
    .action(async (id: string, to: State) => {
      if (to === 'done') return land(cli, id);
      const moved = await moveTask(cli.cancellable, id, to);
      cli.report(
        moved,
        ({ task, commit }) => `${task.id} is in ${to}${commit === undefined ? ' already' : ''}.`,
        changedJson,
      );
    });
};
