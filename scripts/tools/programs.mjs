import { spawnSync } from 'node:child_process';
import { accessSync, constants, statSync } from 'node:fs';
import { homedir } from 'node:os';
import { delimiter, join } from 'node:path';
import { fileURLToPath } from 'node:url';

export const projectRoot = fileURLToPath(new URL('../..', import.meta.url));

const windows = process.platform === 'win32';

const userCache = {
  darwin: join(homedir(), 'Library', 'Caches'),
  win32: process.env.LOCALAPPDATA,
}[process.platform];

/** Holds what the scripts download. All checkouts of one user share it. */
export const cacheDir =
  process.env.WORKGATE_DEV_CACHE ??
  join(process.env.XDG_CACHE_HOME ?? userCache ?? join(homedir(), '.cache'), 'workgate-dev');

export const pathFolders = () => (process.env.PATH ?? '').split(delimiter).filter(Boolean);

/** The files in `folder` that a shell would try for the command `name`. */
export const candidates = (folder, name) =>
  (windows ? ['.exe', '.cmd', '.bat'] : ['']).map((suffix) => join(folder, name + suffix));

export function isProgram(file) {
  try {
    accessSync(file, constants.X_OK);
    return statSync(file).isFile();
  } catch {
    return false;
  }
}

/** The first of `names` that is on PATH; undefined when none is. */
export function findOnPath(...names) {
  return names.flatMap((name) => pathFolders().flatMap((folder) => candidates(folder, name))).find(isProgram);
}

/** Runs a command in the project's root, on this terminal, and tells whether it succeeded. */
export function attempt([program, ...args], options = {}) {
  const shim = /\.(cmd|bat)$/i.test(program);
  const [file, ...words] = [program, ...args].map((word) => (shim ? `"${word}"` : word));
  return spawnSync(file, words, { cwd: projectRoot, stdio: 'inherit', shell: shim, ...options }).status === 0;
}

export function run(command, options) {
  if (!attempt(command, options)) throw new Error(`This command failed: ${command.join(' ')}`);
}

export const npm = (...args) => [findOnPath('npm') ?? 'npm', ...args];

/** Progress goes to stderr, so that `npm pack --json` and the like keep a clean stdout. */
export const announce = (text) => console.error(`> ${text}`);

/** Runs a script's body, and reports a failure as one line. */
export async function main(body) {
  try {
    await body(process.argv.slice(2));
  } catch (error) {
    console.error(`\n${error.message}`);
    process.exitCode = 1;
  }
}
