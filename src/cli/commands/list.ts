import { type Filter, listTasks } from '../../actions/list';
import type { TaskJson } from '../../core/task/json';
import { oneLine } from '../../core/words';
import { stateArgument } from '../arguments';
import type { Define } from '../cli';
import { table } from '../describe';

function row({ id, state, criteria, title, problems }: TaskJson): string[] {
  const met = `${criteria.filter(({ checked }) => checked).length}/${criteria.length}`;
  return [
    id,
    state,
    met,
    oneLine(title) + (problems[0] ? `  [line ${problems[0].line}: ${problems[0].message}]` : ''),
  ];
}

export const define: Define = (command, cli) => {
  command
    .description('list the tasks: id, state, criteria met, title')
    .option('--state <state>', 'only this column', stateArgument)
    .option('--search <text>', 'only tasks whose file holds all these words')
    .action(async (filter: Filter) => {
      const tasks = await listTasks(cli.context, filter);
      cli.print(tasks, () => table(tasks.map(row)) || 'No tasks.');
    });
};
