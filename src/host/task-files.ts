import { constants, existsSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { Fault } from '../core/outcome';
import { stateOfPath, WORK_DIR } from '../core/paths';
import { MAX_TASK_SIZE, tooLarge } from '../core/task/limits';
import { type Problem, STATES } from '../core/task/task';
import { errorCode, ifExists } from './files';
import { hasBoard } from './place';

/** Every file under a folder of the checkout that may hold a task. Linked folders are not followed. */
export function taskPaths(
  root: string,
  folders: readonly string[] = STATES.map((state) => `${WORK_DIR}/${state}`),
): string[] {
  const paths: string[] = [];
  const visit = (folder: string): void => {
    for (const entry of ifExists(() => readdirSync(join(root, folder), { withFileTypes: true })) ?? []) {
      const path = `${folder}/${entry.name}`;
      if (entry.isDirectory()) visit(path);
      // Editors and macOS leave hidden copies and lock files beside a file.
      else if (!entry.name.startsWith('.') && stateOfPath(path)) paths.push(path);
    }
  };
  folders.forEach(visit);
  return paths;
}

const PLAIN_FILE = {
  encoding: 'utf8',
  flag: (constants.O_RDONLY | constants.O_NOFOLLOW | constants.O_NONBLOCK) as unknown as string,
} as const;

/** A task file's text, or why it cannot be had. Undefined if it is gone. */
export function readTaskText(root: string, path: string): string | Problem | undefined {
  try {
    const text = readFileSync(`${root}/${path}`, PLAIN_FILE);
    return text.length > MAX_TASK_SIZE ? tooLarge() : text;
  } catch (error) {
    if (errorCode(error) === 'ENOENT') return undefined;
    const message =
      errorCode(error) === 'ELOOP'
        ? 'The file is a link. Put the task itself here.'
        : `The file cannot be read (${errorCode(error) ?? 'unknown error'}).`;
    return { code: 'unreadable', message, line: 1 };
  }
}

export function requireBoard(root: string): void {
  if (!existsSync(root))
    throw new Fault(
      'no-board',
      `${root} does not exist.`,
      'Correct the path, on the command line or under "repositories" in the config.',
    );
  if (!hasBoard(root))
    throw new Fault(
      'no-board',
      `There is no work/ board in ${root}.`,
      'Run `workgate init`. It creates one, or joins the one that the remote has on a branch of its own. If work/ was deleted, `git restore work` brings it back.',
    );
}
