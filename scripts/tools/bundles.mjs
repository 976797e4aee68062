import { join } from 'node:path';
import { ensureDependencies } from './dependencies.mjs';
import { projectRoot, run } from './programs.mjs';

export const vsixPath = join(projectRoot, 'workgate.vsix');

export function build() {
  ensureDependencies();
  run([process.execPath, 'esbuild.mjs']);
}

/** Packs what `build` left in dist/. */
export async function packVsix() {
  const { createVSIX } = await import('@vscode/vsce');
  await createVSIX({
    cwd: projectRoot,
    packagePath: vsixPath,
    dependencies: false,
    allowMissingRepository: true,
    rewriteRelativeLinks: false,
  });
}
