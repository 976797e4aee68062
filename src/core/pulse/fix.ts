import type { NewTask } from '../task/create';
import { oneLine, shellWord } from '../words';

/** A check, or a CI workflow, that is red on the base. */
export interface Red {
  kind: 'check' | 'workflow';
  name: string;
}

export type Fix = Required<Pick<NewTask, 'title' | 'criteria' | 'labels' | 'priority'>>;

/** Also the label of the task that mends it, by which that task is known after its title is edited. */
export function keyOf({ kind, name }: Red): string {
  return `red-${kind}:${oneLine(name).replace(/[ ,]+/g, '-')}`;
}

export function fixFor(red: Red): Fix {
  const what = `${red.kind} "${oneLine(red.name)}"`;
  return {
    title: `Fix the red ${what}`,
    criteria: [`The ${what} passes on the base branch, with no test skipped or loosened`],
    labels: [keyOf(red)],
    priority: 'high',
  };
}

/** The command line that files the same task, to be run in its repository. */
export function commandFor({ title, criteria, labels, priority }: Fix): string {
  const words = [
    title,
    ...criteria.flatMap((criterion) => ['--criterion', criterion]),
    ...labels.flatMap((label) => ['--label', label]),
    '--priority',
    priority,
  ];
  return `workgate new ${words.map(shellWord).join(' ')}`;
}
