import { closeSync, constants, openSync, readdirSync, readSync } from 'node:fs';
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
  return folders.flatMap((folder) =>
    (ifExists(() => readdirSync(join(root, folder), { withFileTypes: true })) ?? []).flatMap((entry) => {
      const path = `${folder}/${entry.name}`;
      if (entry.isDirectory()) return taskPaths(root, [path]);
      // Editors and macOS leave hidden copies and lock files beside a file.
      return stateOfPath(path) && !entry.name.startsWith('.') ? path : [];
    }),
  );
}

const buffer = Buffer.allocUnsafe(MAX_TASK_SIZE + 1);

/** A task file's text, or why it cannot be had. Undefined if it is gone. Never reads past the size limit. */
export function readTaskText(root: string, path: string): string | Problem | undefined {
  let descriptor: number | undefined;
  try {
    descriptor = openSync(
      `${root}/${path}`,
      constants.O_RDONLY | constants.O_NOFOLLOW | constants.O_NONBLOCK,
    );
    const size = readSync(descriptor, buffer, 0, buffer.length, 0);
    return size > MAX_TASK_SIZE ? tooLarge() : buffer.toString('utf8', 0, size);
  } catch (error) {
    if (errorCode(error) === 'ENOENT') return undefined;
    const message =
      errorCode(error) === 'ELOOP'
        ? 'The file is a link. Put the task itself here.'
        : `The file cannot be read (${errorCode(error) ?? 'unknown error'}).`;
    return { code: 'unreadable', message, line: 1 };
  } finally {
    if (descriptor !== undefined) closeSync(descriptor);
  }
}

export function requireBoard(root: string): void {
  if (!hasBoard(root))
    throw new Fault('no-board', `There is no work/ board in ${root}.`, 'Create one with `workgate init`.');
}
