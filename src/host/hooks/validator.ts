import { Fault } from '../../core/outcome';
import { self } from '../agents/self';
import { inside } from '../files';
import { VENDORED_CLI } from '../hook-formats';
import { readScript, writeScript } from './files';

export { VENDORED_CLI };

/** The text of the one-file CLI that belongs to this very build. */
export function runningBuild(): string {
  const path = self().cli;
  const build = readScript(path);
  if (build === undefined) throw new Fault('no-build', `${path} is missing.`, 'Install Workgate again.');
  return build;
}

/** Git may have checked the copy out with other line ends. */
export function isRunningBuild(path: string): boolean {
  const [copy, build] = [readScript(path), runningBuild()];
  return copy === build || copy?.replaceAll('\r\n', '\n') === build;
}

/** Copies the running build into the repository, for CI and for people without the editor. */
export function vendorCli(root: string): string {
  writeScript(inside(root, VENDORED_CLI), runningBuild());
  return VENDORED_CLI;
}
