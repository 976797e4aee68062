/* eslint-disable @typescript-eslint/no-require-imports -- the loader runs as CommonJS */
import { build, transform } from 'esbuild';
import { basename } from 'node:path';

const HEADER = `#!/usr/bin/env node
// The Workgate command line, bundled. MIT licence. \`workgate init\` refreshes this file: do not edit it.
/* eslint-disable */`;

/** Runs in the bundle, where each chunk is one comment line: its name, then its source as a JSON string. */
function loader(entry) {
  const file = require('node:fs').readFileSync(__filename);
  const modules = new Map();
  const load = (name) => {
    if (!name.startsWith('./')) return require(name);
    if (!modules.has(name)) {
      const start = file.indexOf(`\n//${name} `) + `\n//${name} `.length;
      const source = JSON.parse(file.toString('utf8', start, file.indexOf('\n', start)));
      const names = ['module', 'require', '__filename', '__dirname'];
      const run = require('node:vm').compileFunction(source, names, {
        filename: `${__filename}${name.slice(1)}`,
      });
      modules.set(name, { exports: {} });
      run(modules.get(name), load, __filename, __dirname);
    }
    return modules.get(name).exports;
  };
  load(entry);
}

/**
 * The CLI as one file, so that it can be vendored, yet quick to start: the engine skips comments, so a command
 * pays to compile only the chunks that it imports.
 */
export async function oneFile(entry, options) {
  const { outputFiles } = await build({
    ...options,
    entryPoints: { main: entry },
    format: 'esm',
    splitting: true,
    chunkNames: '[hash]',
  });
  const chunks = await Promise.all(
    outputFiles.map(async ({ path, text }) => {
      const { code } = await transform(text, {
        format: 'cjs',
        minify: true,
        target: options.target,
        supported: { 'dynamic-import': false },
      });
      return { name: `./${basename(path)}`, source: JSON.stringify(`"use strict";${code}`) };
    }),
  );
  const lines = chunks
    .sort((a, b) => a.source.length - b.source.length)
    .map(({ name, source }) => `//${name} ${source}`);
  return `${HEADER}\n(${loader})('./main.js');\n${lines.join('\n')}\n`;
}
