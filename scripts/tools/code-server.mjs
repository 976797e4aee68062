import { spawn } from 'node:child_process';
import { createHash } from 'node:crypto';
import { once } from 'node:events';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';

const FLAGS = [
  ...['--bind-addr', '127.0.0.1:0', '--disable-proxy', '--disable-telemetry', '--disable-update-check'],
  ...['--disable-getting-started-override', '--ignore-last-opened'],
];

/** The flags that keep an editor's settings and extensions in `profile`, away from the user's own. */
export const profileFlags = (profile) => [
  ...['--user-data-dir', join(profile, 'data')],
  ...['--extensions-dir', join(profile, 'extensions')],
];

export function editorCommand(editor, profile, ...args) {
  const config = editor.kind === 'code-server' ? ['--config', join(profile, 'config.yaml')] : [];
  return [...editor.cli, ...profileFlags(profile), ...config, ...args];
}

/**
 * Starts code-server on a free loopback port. `stop` ends it with all its terminals and extension hosts.
 * With no `password` anyone on this machine can get in, which only tests may allow.
 */
export async function serve(editor, { profile, env, password, args = [] }) {
  const auth = ['--auth', password ? 'password' : 'none'];
  const [program, ...words] = editorCommand(editor, profile, ...FLAGS, ...auth, ...args);
  const server = spawn(program, words, {
    // VSCODE_CLI stops the server from replacing PATH with a login shell's.
    env: {
      ...env,
      VSCODE_CLI: '1',
      EXTENSIONS_GALLERY: '{}',
      PASSWORD: undefined,
      // Given the password itself, it runs Argon2 for every request. This one is random, so SHA-256 is enough.
      HASHED_PASSWORD: password && createHash('sha256').update(password).digest('hex'),
    },
    detached: true,
    stdio: ['ignore', 'pipe', 'pipe'],
  });
  const exited = once(server, 'exit');
  const kill = () => {
    if (server.exitCode === null && server.signalCode === null) process.kill(-server.pid, 'SIGKILL');
  };
  process.once('exit', kill);

  let output = '';
  const url = await new Promise((resolve, reject) => {
    const read = (chunk) => {
      output = (output + chunk).slice(-100_000);
      const listening = /HTTP server listening on (http:\S+)/.exec(output);
      if (listening) resolve(listening[1]);
    };
    server.stdout.on('data', read);
    server.stderr.on('data', read);
    exited.then(() => reject(new Error(`code-server stopped before it listened:\n${output}`)), reject);
  });

  return {
    url,
    exited,
    /** The address that opens a folder or a .code-workspace file. */
    urlOf(path) {
      const key = path.endsWith('.code-workspace') ? 'workspace' : 'folder';
      return `${url}?${key}=${pathToFileURL(path).pathname.replace(/[&+]/g, encodeURIComponent)}`;
    },
    async stop() {
      process.off('exit', kill);
      kill();
      await exited;
    },
  };
}
