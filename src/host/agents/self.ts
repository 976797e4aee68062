import { mkdirSync, writeFileSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { shellWord } from '../../core/words';
import { findProgram } from './programs';

export interface Self {
  node: string;
  cli: string;
  env: Record<string, string>;
}

/** How to run this very build of the CLI. Every bundle has the one-file copy beside it. */
export function self(): Self {
  const cli = join(__dirname, 'workgate.cjs');
  if (!process.versions.electron) return { node: process.execPath, cli, env: {} };
  // On Windows the editor's runtime has no console for an interactive agent to inherit.
  const [node = process.execPath] = findProgram('node', __dirname) ?? [];
  return { node, cli, env: { ELECTRON_RUN_AS_NODE: '1' } };
}

/** Writes a `workgate` command into `folder`, and returns a PATH that finds it first. */
export function pathWithWorkgate(folder: string): string {
  const { node, cli } = self();
  const script = `#!/bin/sh\nELECTRON_RUN_AS_NODE=1 exec ${shellWord(node)} ${shellWord(cli)} "$@"\n`;
  const batch = `@setlocal\r\n@set ELECTRON_RUN_AS_NODE=1\r\n@${`"${node}" "${cli}"`.replaceAll('%', '%%')} %*\r\n`;
  mkdirSync(folder, { recursive: true });
  writeFileSync(join(folder, 'workgate'), script, { mode: 0o755 });
  writeFileSync(join(folder, 'workgate.cmd'), batch);
  return folder + delimiter + (process.env.PATH ?? '');
}
