import { Option } from 'commander';
import { newTask } from '../../actions/new';
import type { NewTask } from '../../core/task/create';
import { PRIORITIES } from '../../core/task/task';
import { repeated } from '../arguments';
import type { Define } from '../cli';
import { changedJson } from '../describe';

type Options = Omit<NewTask, 'title' | 'criteria' | 'todos' | 'labels'> &
  Partial<Record<'criterion' | 'todo' | 'label', string[]>>;

export const define: Define = (command, cli) => {
  command
    .description('create a task in backlog, and print its id')
    .argument('<title>', 'what changes, in one line')
    .option('--criterion <text>', 'an acceptance criterion (repeatable)', repeated)
    .option('--scope <glob>', 'paths that it may change (repeatable)', repeated)
    .option('--depends-on <id>', 'a task that must be done first (repeatable)', repeated)
    .option('--spec <text>', 'what and why, for the Spec section')
    .option('--todo <text>', 'a step for the implementer (repeatable)', repeated)
    .option('--must-not-touch <glob>', 'paths that it must leave alone (repeatable)', repeated)
    .option('--label <name>', 'a label (repeatable)', repeated)
    .option('--role <name>', 'the role that implements it')
    .option('--tool <name>', 'the agent CLI that implements it')
    .option('--parent <id>', 'the phase that it is part of')
    .option('--risk <level>', '"high" wakes more specialist reviewers')
    .addOption(new Option('--priority <level>', 'its place in the queue').choices(PRIORITIES))
    .action(async (title: string, { criterion, todo, label, ...rest }: Options) => {
      const created = await newTask(cli.context, {
        ...rest,
        title,
        criteria: criterion,
        todos: todo,
        labels: label,
      });
      cli.report(created, ({ task }) => `${task.id} ${task.path}`, changedJson);
    });
};
