import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { ifExists } from './files';

/**
 * The text of the wanted files under a folder, by their path in it, in order. Links are not followed: what is
 * read here ends up in prompts and commits.
 */
export function filesUnder(folder: string, wanted: RegExp): Map<string, string> {
  const walk = (prefix: string): string[] =>
    (ifExists(() => readdirSync(join(folder, prefix), { withFileTypes: true })) ?? []).flatMap((entry) => {
      const path = prefix + entry.name;
      if (entry.isDirectory()) return entry.name === '.git' ? [] : walk(`${path}/`);
      return entry.isFile() && wanted.test(path) ? path : [];
    });
  return new Map(
    walk('')
      .sort()
      .map((path) => [path, readFileSync(join(folder, path), 'utf8')]),
  );
}
