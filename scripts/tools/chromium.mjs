import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { announce, findOnPath, projectRoot, run } from './programs.mjs';
import { installSystemPackage } from './system-packages.mjs';

const onPath = () => findOnPath('chromium', 'chromium-browser', 'google-chrome', 'google-chrome-stable');

/** The path of a Chromium: from PATH, else the system's package manager, else Playwright's download. */
export async function ensureChromium() {
  const { chromium } = await import('playwright-core');
  const downloaded = chromium.executablePath();
  const find = () => onPath() ?? (existsSync(downloaded) ? downloaded : undefined);

  if (!find()) installSystemPackage('chromium');
  if (!find()) {
    announce('Downloading Chromium');
    const playwright = join(projectRoot, 'node_modules', 'playwright-core', 'cli.js');
    run([process.execPath, playwright, 'install', '--no-shell', 'chromium']);
  }
  return find();
}
