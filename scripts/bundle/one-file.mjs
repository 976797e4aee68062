import { build, transform } from 'esbuild';
import { createHash } from 'node:crypto';
import { basename } from 'node:path';
import { cachingCompiler, loadChunks } from './loader.mjs';

/** One character beyond ASCII would make the engine hold, and scan, the whole file at two bytes a character. */
function asciiJson(text) {
  const escape = (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`;
  return JSON.stringify(text).replace(/[^ -~]/g, escape);
}

/** The package decodes its table of entity names as it loads, and few task files hold an entity. */
const lazyEntities = {
  name: 'lazy-entities',
  setup({ onResolve, onLoad }) {
    onResolve({ filter: /^entities$/, namespace: 'file' }, ({ resolveDir }) => ({
      path: 'entities',
      namespace: 'lazy',
      pluginData: resolveDir,
    }));
    onLoad({ filter: /^entities$/, namespace: 'lazy' }, ({ pluginData }) => ({
      contents:
        "export const decodeHTMLStrict = (text) => require('entities/decode').decodeHTMLStrict(text);",
      resolveDir: pluginData,
    }));
  },
};

/** Minified output ends with its one list of exports, and then only licence comments. */
const EXPORT_LIST = /export\{([\w$ ,]*)\};(?=\s*(\/\*![^]*)?$)/;

/** One literal of getters keeps exports live, and costs far less to set up than esbuild's CommonJS helpers. */
function withPlainExports(text) {
  return text.replace(EXPORT_LIST, (_, list) => {
    const getters = list.split(',').map((item) => {
      const [local, name = local] = item.split(' as ');
      return `get ${name}(){return ${local}}`;
    });
    return `chunk__.exports={__esModule:true,${getters.join(',')}};`;
  });
}

async function asFunction(text, target) {
  const settings = { format: 'cjs', minify: true, target, supported: { 'dynamic-import': false } };
  const { code } = await transform(withPlainExports(text), settings);
  return `(function(chunk__,require,__filename,__dirname){"use strict";${code}\n})`;
}

/**
 * A program as one file, so that it can be vendored, yet quick to start: the engine skips comments, so a run
 * pays to compile only the chunks that it imports.
 */
export async function oneFile(entry, options) {
  const { outputFiles } = await build({
    ...options,
    plugins: [...options.plugins, lazyEntities],
    entryPoints: { main: entry },
    format: 'esm',
    splitting: true,
    chunkNames: '[hash]',
  });
  const sources = await Promise.all(outputFiles.map(({ text }) => asFunction(text, options.target)));
  const lines = sources.map((source) => `//${asciiJson(source)}\n`);
  let offset = 0;
  const index = lines.map(({ length }, line) => {
    offset += length;
    return [`./${basename(outputFiles[line].path)}`, [line, offset - length, length]];
  });
  const body = lines.join('');
  const id = createHash('sha256').update(body).digest('hex').slice(0, 16);
  const compile = `(${cachingCompiler})('${id}')`;
  return `(${loadChunks})('./main.js', ${JSON.stringify(Object.fromEntries(index))}, ${compile});\n${body}`;
}
