import { randomBytes } from 'node:crypto';
import { existsSync, mkdirSync, mkdtempSync, realpathSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { agentlessPath } from './tools/agentless-path.mjs';
import { build, packVsix, vsixPath } from './tools/bundles.mjs';
import { editorCommand, serve } from './tools/code-server.mjs';
import { editorForPeople } from './tools/editors.mjs';
import { announce, main, projectRoot, run } from './tools/programs.mjs';

const QUIET_START = {
  'workbench.secondarySideBar.defaultVisibility': 'hidden',
  'chat.disableAIFeatures': true,
  'telemetry.telemetryLevel': 'off',
};

function ownFolder(argument) {
  const folder = resolve(process.env.INIT_CWD ?? '.', argument);
  if (!existsSync(folder)) throw new Error(`There is no folder ${folder}.`);
  return { folder, env: process.env, args: [], opensOn: 'none' };
}

function demo(scratch) {
  const folder = join(scratch, 'demo');
  const env = { ...process.env, PATH: agentlessPath(scratch) };
  announce(`Creating a demo repository in ${folder}`);
  run([process.execPath, join('scripts', 'demo', 'create.mjs'), folder], { env });
  return { folder, env, args: ['--disable-workspace-trust'], opensOn: 'readme' };
}

function openDesktop(editor, profile, { folder, env, args }) {
  const opening = ['--new-window', `--extensionDevelopmentPath=${projectRoot}`, ...args, folder];
  run(editorCommand(editor, profile, ...opening), { env });
  console.log(`\nVS Code is opening ${folder}. Press F1 and run "Workgate: Open Board".`);
}

async function openInBrowser(editor, profile, { folder, env, args }) {
  await packVsix();
  run(editorCommand(editor, profile, '--install-extension', vsixPath), { env });
  const password = randomBytes(12).toString('hex');
  const server = await serve(editor, { profile, env, password, args });
  for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP']) process.once(signal, server.stop);
  console.log(`
VS Code is running, for this machine only.

  Open      ${server.urlOf(folder)}
  Password  ${password}

Then press F1 and run "Workgate: Open Board". Ctrl+C here stops it.`);
  await server.exited;
}

await main(async ([argument]) => {
  const own = argument && ownFolder(argument);
  build();
  const editor = await editorForPeople();
  const scratch = realpathSync(mkdtempSync(join(tmpdir(), 'workgate-')));
  const profile = join(scratch, 'editor');
  const target = own || demo(scratch);
  const settings = { ...QUIET_START, 'workbench.startupEditor': target.opensOn };
  mkdirSync(join(profile, 'data', 'User'), { recursive: true });
  writeFileSync(join(profile, 'data', 'User', 'settings.json'), JSON.stringify(settings, null, 2));
  const open = editor.kind === 'desktop' ? openDesktop : openInBrowser;
  await open(editor, profile, target);
});
