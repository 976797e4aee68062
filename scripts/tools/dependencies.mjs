import { existsSync, lstatSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { announce, npm, projectRoot, run } from './programs.mjs';

const packagesIn = (lockFile) => JSON.parse(readFileSync(lockFile, 'utf8')).packages;

/** Whether `root`/node_modules holds what the lock file names, going by npm's own record of the install. */
export function dependenciesAreCurrent(root) {
  const record = join(root, 'node_modules', '.package-lock.json');
  if (!existsSync(record)) return false;
  const installed = packagesIn(record);
  return Object.entries(packagesIn(join(root, 'package-lock.json'))).every(([path, wanted]) =>
    path in installed ? installed[path].version === wanted.version : path === '' || wanted.optional,
  );
}

export function ensureDependencies(root = projectRoot) {
  if (dependenciesAreCurrent(root)) return;
  // `npm ci` empties node_modules first, which through a link would wreck another checkout's install.
  if (lstatSync(join(root, 'node_modules'), { throwIfNoEntry: false })?.isSymbolicLink()) {
    throw new Error(
      'node_modules is a link to an outdated install. Run npm ci where it points, or remove it.',
    );
  }
  announce('Installing dependencies');
  // The outer npm passes its flags on in the environment, and --global or --dry-run must not reach this one.
  const flags = ['--ignore-scripts', '--include=dev', '--no-global', '--no-dry-run'];
  run(npm('ci', ...flags), { cwd: root, stdio: ['ignore', 2, 2] });
}
