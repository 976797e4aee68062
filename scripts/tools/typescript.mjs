import { basename, join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { build } from 'esbuild';
import { projectRoot } from './programs.mjs';

/** Scripts find the project from where they lie, so they stay out of the bundle. */
const scriptsInPlace = {
  name: 'scripts-in-place',
  setup: ({ onResolve }) =>
    onResolve({ filter: /\.mjs$/ }, ({ path, resolveDir }) => ({
      path: pathToFileURL(join(resolveDir, path)).href,
      external: true,
    })),
};

/** Imports a TypeScript file of this project, which Node 20 cannot do by itself. */
export async function importTypeScript(path) {
  const outfile = join(projectRoot, '.cache', `${basename(path, '.ts')}.mjs`);
  await build({
    entryPoints: [join(projectRoot, path)],
    outfile,
    bundle: true,
    platform: 'node',
    format: 'esm',
    packages: 'external',
    plugins: [scriptsInPlace],
  });
  return import(pathToFileURL(outfile).href);
}
