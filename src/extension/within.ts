import { isAbsolute, relative, sep } from 'node:path';

/** A path from `root`, with forward slashes. Undefined if it lies outside. */
export function within(root: string, path: string): string | undefined {
  const route = relative(root, path);
  return isAbsolute(route) || route.split(sep)[0] === '..' ? undefined : route.replaceAll(sep, '/');
}
