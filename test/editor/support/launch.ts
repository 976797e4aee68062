import { mkdirSync, mkdtempSync, realpathSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { _electron, chromium, type Page } from 'playwright-core';
import { agentlessPath } from '../../../scripts/tools/agentless-path.mjs';
import { vsixPath } from '../../../scripts/tools/bundles.mjs';
import { ensureChromium } from '../../../scripts/tools/chromium.mjs';
import { editorCommand, profileFlags, serve } from '../../../scripts/tools/code-server.mjs';
import { editorForTests } from '../../../scripts/tools/editors.mjs';
import { run } from '../../../scripts/tools/programs.mjs';
import { removeFolder } from '../../support/remove.ts';
import { THEMES, type Theme, Workbench } from './workbench.ts';

export interface EditorOptions {
  /** Several folders make a multi-root workspace. */
  folder: string | string[];
  /** High contrast cannot be chosen by its label in the settings: use `setTheme`. */
  theme?: Exclude<Theme, 'contrast'>;
  settings?: Record<string, unknown>;
  keybindings?: { key: string; command: string }[];
  env?: Record<string, string>;
  /** With `ask`, the editor opens on its workspace trust dialog. */
  trust?: 'granted' | 'ask';
  /** More .vsix files to install beside Workgate's. */
  extensions?: string[];
  viewport?: { width: number; height: number };
}

const SETTINGS = {
  'workbench.startupEditor': 'none',
  'workbench.secondarySideBar.defaultVisibility': 'hidden',
  'workbench.enableExperiments': false,
  'workbench.tips.enabled': false,
  // A terminal that opens or closes takes the focus, at a moment that no test can foresee.
  'workbench.quickOpen.closeOnFocusLost': false,
  'workbench.welcomePage.walkthroughs.openOnInstall': false,
  'chat.disableAIFeatures': true,
  'telemetry.telemetryLevel': 'off',
  'extensions.autoCheckUpdates': false,
  'extensions.autoUpdate': false,
  'extensions.ignoreRecommendations': true,
  'update.mode': 'none',
  'files.autoSave': 'off',
  'git.openRepositoryInParentFolders': 'never',
  'security.workspace.trust.startupPrompt': 'always',
  // A canvas terminal has no text to read, and native dialogs and menus cannot be clicked.
  'terminal.integrated.gpuAcceleration': 'off',
  'window.dialogStyle': 'custom',
  'window.menuStyle': 'custom',
  'window.titleBarStyle': 'custom',
};

const INHERITED =
  /^(LANG|LC_ALL|TMPDIR|TEMP|TMP|DISPLAY|WAYLAND_DISPLAY|XAUTHORITY|XDG_RUNTIME_DIR|SystemRoot|ComSpec|PATHEXT)$/i;

const BROWSER_FLAGS = [
  ...['--disable-gpu', '--disable-quic', '--no-first-run', '--disable-background-networking'],
  ...[
    '--disable-component-update',
    '--disable-sync',
    '--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1',
  ],
];

const LAPTOP = { width: 1440, height: 900 };

/** A new editor profile, with a home of its own and no agent CLI or credential in its environment. */
export function createProfile(options: Omit<EditorOptions, 'folder'> = {}) {
  const dir = realpathSync(mkdtempSync(join(tmpdir(), 'workgate-editor-')));
  const home = join(dir, 'home');
  mkdirSync(home);
  mkdirSync(join(dir, 'data', 'User'), { recursive: true });
  const settings = {
    ...SETTINGS,
    'workbench.colorTheme': THEMES[options.theme ?? 'dark'],
    ...options.settings,
  };
  writeFileSync(join(dir, 'data', 'User', 'settings.json'), JSON.stringify(settings));
  writeFileSync(join(dir, 'data', 'User', 'keybindings.json'), JSON.stringify(options.keybindings ?? []));
  const env = {
    ...Object.fromEntries(Object.entries(process.env).filter(([name]) => INHERITED.test(name))),
    PATH: agentlessPath(dir),
    HOME: home,
    USERPROFILE: home,
    GIT_CONFIG_NOSYSTEM: '1',
    VSCODE_CLI: '1',
    ...options.env,
  } as Record<string, string>;
  return { dir, env, remove: () => removeFolder(dir) };
}

/** A page in a new Chromium that can reach nothing but loopback. */
export async function openPage(viewport = LAPTOP) {
  const browser = await chromium.launch({ executablePath: await ensureChromium(), args: BROWSER_FLAGS });
  return { page: await browser.newPage({ viewport }), close: () => browser.close() };
}

/** Starts real VS Code with the packaged extension installed. The caller closes it. */
export async function openEditor(options: EditorOptions): Promise<Workbench> {
  const editor = await editorForTests();
  const { dir: profile, env, remove } = createProfile(options);
  const closers: (() => unknown)[] = [remove];
  const close = async () => {
    for (const closer of closers.splice(0).reverse()) await closer();
  };

  try {
    const installs = [vsixPath, ...(options.extensions ?? [])].flatMap((vsix) => [
      '--install-extension',
      vsix,
    ]);
    run(editorCommand(editor, profile, ...installs), {
      env,
      stdio: ['ignore', 'ignore', 2],
    });
    const target = Array.isArray(options.folder) ? writeWorkspace(profile, options.folder) : options.folder;
    const args = options.trust === 'ask' ? [] : ['--disable-workspace-trust'];
    let page: Page;
    if (editor.kind === 'desktop') {
      const app = await _electron.launch({
        executablePath: editor.executable,
        args: [...profileFlags(profile), '--no-sandbox', '--skip-release-notes', ...args, target],
        env,
      });
      closers.push(() => app.close());
      page = await app.firstWindow();
      await page.setViewportSize(options.viewport ?? LAPTOP);
    } else {
      const [server, browser] = await Promise.all([
        serve(editor, { profile, env, args }),
        openPage(options.viewport),
      ]);
      closers.push(server.stop, browser.close);
      page = browser.page;
      await page.goto(server.urlOf(target));
    }
    const workbench = new Workbench(page, profile, close);
    await workbench.loaded();
    return workbench;
  } catch (error) {
    await close();
    throw error;
  }
}

function writeWorkspace(profile: string, folders: string[]) {
  const file = join(profile, 'boards.code-workspace');
  writeFileSync(file, JSON.stringify({ folders: folders.map((path) => ({ path })) }));
  return file;
}
