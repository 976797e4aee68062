import { dependenciesOf, graphOf } from '../../core/graph';
import { mermaidOf } from '../../core/mermaid';
import { loadBoard } from '../../host/board-files';
import type { Define } from '../cli';

export const define: Define = (command, cli) => {
  command.description('print the dependency graph as Mermaid').action(() => {
    const board = loadBoard(cli.context.ws);
    const { cycles, criticalPath } = graphOf(board);
    const tasks = board.tasks().map((task) => ({
      id: task.id,
      title: task.title,
      state: task.state,
      dependsOn: dependenciesOf(board, task).map(({ id }) => id),
    }));
    cli.print({ tasks, criticalPath, cycles }, () => mermaidOf(board));
  });
};
