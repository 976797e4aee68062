import { build, transform } from 'esbuild';
import { createHash } from 'node:crypto';
import { basename } from 'node:path';
import { cachingCompiler, loadChunks } from './loader.mjs';

const HEADER = `#!/usr/bin/env node
// The Workgate command line, bundled. MIT licence. \`workgate init\` refreshes this file: do not edit it.
/* eslint-disable */`;

/** One character beyond ASCII would make the engine hold, and scan, the whole file at two bytes a character. */
function asciiJson(text) {
  const escape = (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`;
  return JSON.stringify(text).replace(/[^ -~]/g, escape);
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
      const source = `(function(module,require,__filename,__dirname){"use strict";${code}\n})`;
      return { name: `./${basename(path)}`, source: asciiJson(source) };
    }),
  );
  const lines = chunks
    .sort((a, b) => a.source.length - b.source.length)
    .map(({ name, source }) => `//${name} ${source}`);
  const body = lines.join('\n');
  const id = createHash('sha256').update(body).digest('hex').slice(0, 16);
  return `${HEADER}\n(${loadChunks})('./main.js', (${cachingCompiler})('${id}'));\n${body}\n`;
}
