import { tickTodo } from '../../actions/note';
import { countArgument, ID_HELP } from '../arguments';
import type { Define } from '../cli';

export const define: Define = (command, cli) => {
  command
    .description("tick one of a task's todos")
    .argument('<id>', ID_HELP)
    .argument('<n>', 'its number, from 1', countArgument)
    .option('--undo', 'untick it')
    .action(async (id: string, n: number, { undo = false }: { undo?: boolean }) => {
      cli.report(
        await tickTodo(cli.context, id, n, !undo),
        ({ task, waits }) =>
          task?.todos
            .map(({ text, checked }, index) => `${index + 1}. [${checked ? 'x' : ' '}] ${text}`)
            .join('\n') ?? `Kept for later. ${waits ?? ''}`,
        ({ id, task, waits }) => ({ id, todos: task?.todos, waits }),
      );
    });
};
