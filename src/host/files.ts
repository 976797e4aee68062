import {
  existsSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  realpathSync,
  renameSync,
  rmSync,
  writeFileSync,
} from 'node:fs';
import { homedir } from 'node:os';
import { basename, dirname, isAbsolute, join, relative, resolve, sep } from 'node:path';
import { Fault } from '../core/outcome';

export function errorCode(error: unknown): string | undefined {
  return (error as NodeJS.ErrnoException | undefined)?.code;
}

/** Undefined if what it reads does not exist. Any other failure is thrown. */
export function ifExists<T>(read: () => T): T | undefined {
  try {
    return read();
  } catch (error) {
    if (errorCode(error) === 'ENOENT' || errorCode(error) === 'ENOTDIR') return undefined;
    throw error;
  }
}

export function readText(file: string): string | undefined {
  return ifExists(() => readFileSync(file, 'utf8'));
}

export function namesIn(folder: string): string[] {
  return ifExists(() => readdirSync(folder)) ?? [];
}

/** Whether two paths lead to the same thing, which exists. */
export function isSamePlace(a: string, b: string): boolean {
  return ifExists(() => realpathSync.native(a) === realpathSync.native(b)) ?? false;
}

/** A folder as a config names it, where no shell has expanded a leading `~`. */
export function namedFolder(from: string, path: string): string {
  return resolve(from, path.replace(/^~(?=$|[/\\])/, homedir));
}

/** The absolute form of a path that is to be written. Throws if a link or a `..` leads it out of `root`. */
export function inside(root: string, path: string): string {
  const file = join(root, path);
  let existing = dirname(file);
  while (!existsSync(existing)) existing = dirname(existing);
  const route = relative(realpathSync(root), realpathSync(existing));
  if (route.split(sep)[0] !== '..' && !isAbsolute(route)) return file;
  throw new Fault(
    'outside-repository',
    `${path} leads out of the repository, so it was not written.`,
    'Replace the link on that path with a real folder.',
  );
}

/**
 * Readers see the old file or the new one, never a part. A link in its place is replaced, not followed. Writers
 * that hold a lock share one `writer` name, so that each clears away what a killed one left.
 */
export function writeAtomically(file: string, data: string | Uint8Array, writer = String(process.pid)): void {
  const temporary = join(dirname(file), `.${basename(file).slice(0, 40)}.${writer}.tmp`);
  mkdirSync(dirname(file), { recursive: true });
  try {
    rmSync(temporary, { force: true });
    writeFileSync(temporary, data);
    renameSync(temporary, file);
  } catch (error) {
    rmSync(temporary, { force: true });
    throw error;
  }
}

export function remove(path: string): void {
  rmSync(path, { recursive: true, force: true });
}
