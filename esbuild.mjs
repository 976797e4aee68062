import { build } from 'esbuild';
import { mkdirSync, renameSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { configJsonSchema } from './scripts/bundle/config-schema.mjs';
import { mediaPlugin } from './scripts/bundle/media.mjs';
import { oneFile } from './scripts/bundle/one-file.mjs';

const common = {
  absWorkingDir: import.meta.dirname,
  bundle: true,
  minify: true,
  write: false,
  outdir: 'dist',
  logLevel: 'warning',
};

const forNode = {
  ...common,
  platform: 'node',
  target: 'node20',
  mainFields: ['module', 'main'],
  loader: { '.md': 'text', '.sh': 'text', '.yml': 'text' },
  plugins: [mediaPlugin],
};

const forWebview = {
  ...common,
  format: 'iife',
  target: 'chrome120',
  jsx: 'automatic',
  define: { 'process.env.NODE_ENV': '"production"' },
  loader: { '.ttf': 'dataurl' },
};

const CLI_HEADER = `#!/usr/bin/env node
// The Workgate command line, bundled. MIT licence. \`workgate init\` refreshes this file: do not edit it.
/* eslint-disable */`;

const dist = join(import.meta.dirname, 'dist');

/** A CLI that is running from dist/ never sees half a file. */
function emit(file, contents, mode) {
  writeFileSync(`${file}.tmp`, contents, { mode });
  renameSync(`${file}.tmp`, file);
}

async function bundle(entryPoints, options) {
  const { outputFiles } = await build({ ...options, entryPoints });
  for (const { path, contents } of outputFiles) emit(path, contents);
}

mkdirSync(dist, { recursive: true });
const program = async (name, entry, header) =>
  emit(join(dist, name), `${header}\n${await oneFile(entry, forNode)}`, 0o755);
const cli = () => program('workgate.cjs', 'src/cli/bin.ts', CLI_HEADER);
const rest = () => [
  bundle(
    { extension: 'src/extension/main.ts', 'extension-worker': 'src/extension/worker/main.ts' },
    { ...forNode, external: ['vscode'], outExtension: { '.js': '.cjs' } },
  ),
  program(
    'extension-runner.cjs',
    'src/extension/runner/main.ts',
    '// Runs the actions of the Workgate extension.',
  ),
  bundle({ webview: 'webview/main.tsx', hello: 'webview/hello.ts' }, forWebview),
  configJsonSchema(forNode).then((schema) => emit(join(dist, 'config.schema.json'), schema)),
];
await Promise.all([cli(), ...(process.argv.includes('--cli') ? [] : rest())]);
