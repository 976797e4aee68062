import { join } from 'node:path';
import { ensureChromium } from './tools/chromium.mjs';
import { ensureDependencies } from './tools/dependencies.mjs';
import { editorForTests } from './tools/editors.mjs';
import { findOnPath, main, npm, run } from './tools/programs.mjs';
import { installSystemPackage } from './tools/system-packages.mjs';

/** The words to put before a command that opens a desktop window. */
function display() {
  if (process.platform !== 'linux' || process.env.DISPLAY || process.env.WAYLAND_DISPLAY) return [];
  if (!findOnPath('xvfb-run')) installSystemPackage('xvfb');
  const xvfb = findOnPath('xvfb-run');
  if (!xvfb) throw new Error('Desktop VS Code needs a display. Install xvfb, or put micromamba on PATH.');
  return [xvfb, '--auto-servernum', '--server-args=-screen 0 1920x1200x24'];
}

await main(async (filters) => {
  ensureDependencies();
  const editor = await editorForTests();
  if (editor.kind === 'code-server') await ensureChromium();
  const screen = editor.kind === 'desktop' ? display() : [];
  if (filters.length === 0) {
    run(npm('run', 'lint'));
    run(npm('run', 'typecheck'));
  }
  run([...screen, process.execPath, join('node_modules', 'vitest', 'vitest.mjs'), 'run', ...filters]);
});
