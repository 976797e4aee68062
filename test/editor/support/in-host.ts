import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { runTests } from '@vscode/test-electron';
import { build } from 'esbuild';
import { profileFlags, serve } from '../../../scripts/tools/code-server.mjs';
import { editorForTests } from '../../../scripts/tools/editors.mjs';
import { projectRoot } from '../../../scripts/tools/programs.mjs';
import { createProfile, openPage } from './launch.ts';

export interface Result {
  title: string;
  error?: string;
}

const suite = join(projectRoot, 'out', 'in-host.cjs');

/** Runs test/editor/in-host inside the extension host of whichever editor this machine has. */
export async function runInHost(folder: string): Promise<Result[]> {
  await build({
    entryPoints: [join(projectRoot, 'test/editor/in-host/index.ts')],
    outfile: suite,
    bundle: true,
    platform: 'node',
    external: ['vscode', 'mocha'],
  });
  const editor = await editorForTests();
  const profile = createProfile();
  const results = join(profile.dir, 'results.json');
  const env = { ...profile.env, WORKGATE_TEST_RESULTS: results };
  try {
    await (editor.kind === 'desktop' ? underElectron : underCodeServer)(editor, profile.dir, env, folder);
    return JSON.parse(readFileSync(results, 'utf8'));
  } finally {
    await profile.remove();
  }
}

async function underElectron(editor, profile: string, env, folder: string) {
  // test-electron lays these over its own environment, so every other variable is unset by name.
  const unset = Object.fromEntries(Object.keys(process.env).map((name) => [name, undefined]));
  await runTests({
    vscodeExecutablePath: editor.executable,
    extensionDevelopmentPath: projectRoot,
    extensionTestsPath: suite,
    extensionTestsEnv: { ...unset, ...env },
    launchArgs: [folder, ...profileFlags(profile), '--disable-workspace-trust'],
  });
}

async function underCodeServer(editor, profile: string, env, folder: string) {
  const server = await serve(editor, { profile, env, args: ['--disable-workspace-trust'] });
  const { page, close } = await openPage();
  try {
    const remote = (path) => `vscode-remote://${new URL(server.url).host}${pathToFileURL(path).pathname}`;
    const payload = JSON.stringify([
      ['extensionDevelopmentPath', remote(projectRoot)],
      ['extensionTestsPath', remote(suite)],
      ['skipWelcome', 'true'],
    ]);
    await page.addInitScript('window.codeAutomationExit = () => (window.suiteEnded = true)');
    await page.exposeFunction(
      'codeAutomationLog',
      (level, args) => level === 'error' && console.error(...args),
    );
    await page.goto(`${server.urlOf(folder)}&payload=${encodeURIComponent(payload)}`);
    await page.waitForFunction(() => 'suiteEnded' in window, null, { timeout: 240_000, polling: 200 });
  } finally {
    await close();
    await server.stop();
  }
}
