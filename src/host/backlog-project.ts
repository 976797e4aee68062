import { existsSync } from 'node:fs';
import { basename, join, resolve } from 'node:path';
import { type BacklogTask, readBacklogTask } from '../core/import/backlog-task';
import { Fault } from '../core/outcome';
import { listOf, readFrontMatter } from '../core/task/front-matter';
import { sortedById } from '../core/task/ids';
import { namesIn, readText } from './files';
import { filesUnder } from './folder-files';

export interface BacklogProject {
  name: string;
  tasks: (BacklogTask & { done: boolean })[];
  unreadable: { file: string; why: string }[];
  archived: number;
}

const FOLDERS = ['tasks', 'completed', 'drafts'];
const TASK_FILE = /(?<!(?:^|\/)readme)\.md$/i;

function settingsIn(...files: string[]): (key: string) => string[] {
  const text = files.map(readText).find((each) => each !== undefined) ?? '';
  const { data } = readFrontMatter(`---\n${text.replace(/^---\s*$/m, '')}\n---\n`);
  return (key) => listOf(data.get(key)) ?? [];
}

/** Reads a Backlog.md project from its root or from its backlog folder. Writes nothing. */
export function readBacklogProject(given: string): BacklogProject {
  const rootConfig = (folder: string): string => join(folder, 'backlog.config.yml');
  const folder = [...settingsIn(rootConfig(given))('backlogdirectory'), 'backlog', '.backlog', '.']
    .map((name) => resolve(given, name))
    .find((candidate) => FOLDERS.some((name) => existsSync(join(candidate, name))));
  if (folder === undefined) {
    const fix = 'Give the folder that holds backlog/, or that backlog folder itself.';
    throw new Fault('no-backlog', `${given} is not a Backlog.md project.`, fix);
  }
  const setting = settingsIn(rootConfig(given), join(folder, 'config.yml'), rootConfig(join(folder, '..')));
  const finished = ['done', setting('statuses').at(-1)?.toLowerCase()];

  const tasks: BacklogProject['tasks'] = [];
  const unreadable: BacklogProject['unreadable'] = [];
  for (const name of FOLDERS) {
    for (const [file, text] of filesUnder(join(folder, name), TASK_FILE)) {
      const task = readBacklogTask(basename(file), text);
      if (typeof task === 'string') unreadable.push({ file: `${name}/${file}`, why: task });
      else
        tasks.push({ ...task, done: name === 'completed' || finished.includes(task.status.toLowerCase()) });
    }
  }
  return {
    name: setting('projectname').join(', '),
    tasks: sortedById(tasks),
    unreadable,
    archived: namesIn(join(folder, 'archive/tasks')).filter((file) => TASK_FILE.test(file)).length,
  };
}
