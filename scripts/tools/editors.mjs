import { existsSync, mkdirSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { announce, attempt, cacheDir, findOnPath } from './programs.mjs';

/*
 * An editor is `{ kind: 'desktop' | 'code-server', cli }`, where `cli` is the start of a command line.
 * A downloaded desktop editor also has `executable`, the Electron binary that tests drive.
 */

// The tests use workbench selectors and test hooks that are internal to VS Code, so both are pinned.
const CODE_SERVER_VERSION = '4.114.0';
const DESKTOP_VERSION = '1.114.0';

function desktopOnPath() {
  const code = findOnPath('code');
  return code && { kind: 'desktop', cli: [code] };
}

function codeServerOnPath() {
  const codeServer = findOnPath('code-server');
  return codeServer && { kind: 'code-server', cli: [codeServer] };
}

function codeServerFromConda() {
  const prefix = join(cacheDir, `code-server-${CODE_SERVER_VERSION}`);
  const complete = join(prefix, '.complete');
  if (!existsSync(complete)) {
    const conda = findOnPath('micromamba', 'mamba', 'conda');
    if (!conda) return undefined;
    announce(`Installing code-server ${CODE_SERVER_VERSION} from conda-forge into ${prefix}`);
    rmSync(prefix, { recursive: true, force: true });
    mkdirSync(cacheDir, { recursive: true });
    const wanted = ['--override-channels', '-c', 'conda-forge', `code-server=${CODE_SERVER_VERSION}`];
    if (!attempt([conda, 'create', '--yes', '--quiet', '--prefix', prefix, ...wanted])) return undefined;
    writeFileSync(complete, '');
  }
  // The package's own launcher splits arguments at spaces, and runs whichever Node is on PATH.
  const entry = join(prefix, 'share', 'code-server', 'out', 'node', 'entry.js');
  return { kind: 'code-server', cli: [join(prefix, 'bin', 'node'), entry] };
}

async function downloadedDesktop() {
  const { downloadAndUnzipVSCode, resolveCliPathFromVSCodeExecutablePath } =
    await import('@vscode/test-electron');
  const cachePath = join(cacheDir, 'vscode');
  const executable = await downloadAndUnzipVSCode({ version: DESKTOP_VERSION, cachePath });
  return { kind: 'desktop', cli: [resolveCliPathFromVSCodeExecutablePath(executable)], executable };
}

async function firstOf(desktop) {
  switch (process.env.WORKGATE_EDITOR) {
    case undefined:
    case '':
      return desktop ?? codeServerOnPath() ?? codeServerFromConda() ?? downloadedDesktop();
    case 'desktop':
      return desktop ?? downloadedDesktop();
    case 'code-server': {
      const editor = codeServerOnPath() ?? codeServerFromConda();
      if (editor) return editor;
      throw new Error('No code-server. Put code-server, micromamba or conda on PATH.');
    }
    default:
      throw new Error('WORKGATE_EDITOR is either desktop or code-server.');
  }
}

export const editorForPeople = () => firstOf(desktopOnPath());

/** Never the user's own `code`: it hands over to a running window, and its version is not pinned. */
export const editorForTests = () => firstOf(undefined);
