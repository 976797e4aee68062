import { readdirSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';

const FOLDERS = ['roles', 'rules', 'packs', 'skills', 'templates', 'prompts'];
const media = join(import.meta.dirname, '../../media');

/** The source of the module `workgate:media`: the text of each file that the CLI needs, by its path under media/. */
export function mediaModule() {
  const paths = FOLDERS.flatMap((folder) =>
    readdirSync(join(media, folder), { recursive: true }).map(
      (path) => `${folder}/${path.replaceAll('\\', '/')}`,
    ),
  );
  const files = paths.filter((path) => statSync(join(media, path)).isFile()).sort();
  return `export default ${JSON.stringify(Object.fromEntries(files.map((path) => [path, readFileSync(join(media, path), 'utf8')])))};`;
}

export const mediaPlugin = {
  name: 'media',
  setup(build) {
    build.onResolve({ filter: /^workgate:media$/ }, ({ path }) => ({ path, namespace: 'media' }));
    build.onLoad({ filter: /./, namespace: 'media' }, () => ({ contents: mediaModule() }));
  },
};
