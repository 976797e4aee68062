// Runs the real agent CLIs against a mock model. Arguments go to vitest.
import { spawnSync } from 'node:child_process';
import { fileURLToPath } from 'node:url';
import { installAgentClis } from './install.mjs';

const inRepository = (path) => fileURLToPath(new URL(`../../${path}`, import.meta.url));

/** Makes a network namespace with only loopback in it. Without root that takes a user namespace too. */
const isolated = [
  'unshare',
  ...(process.getuid?.() === 0 ? [] : ['--map-root-user']),
  '--net',
  'sh',
  '-c',
  'PATH="$PATH:/usr/sbin:/sbin" ip link set lo up && exec "$@"',
  'sh',
];

const run = ([program, ...args]) =>
  spawnSync(program, args, { cwd: inRepository(''), stdio: 'inherit' }).status ?? 1;

if (run([...isolated, 'true']) !== 0) {
  console.error(
    'These tests run only in a network namespace of their own, and none could be made.\n' +
      'They need Linux with unshare (util-linux), ip (iproute2), and root or user namespaces.',
  );
  process.exit(1);
}

installAgentClis();
process.exitCode = run([
  ...isolated,
  process.execPath,
  inRepository('node_modules/vitest/vitest.mjs'),
  'run',
  '--config',
  inRepository('test/agents/vitest.config.mjs'),
  ...process.argv.slice(2),
]);
