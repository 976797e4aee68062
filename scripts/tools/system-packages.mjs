import { announce, attempt, findOnPath } from './programs.mjs';

const MANAGERS = {
  'apt-get': (name) => [['update'], ['install', '-y', name]],
  dnf: (name) => [['install', '-y', name]],
  pacman: (name) => [['-S', '--needed', '--noconfirm', name]],
  apk: (name) => [['add', name]],
};

/** The words that run a command as root, or undefined where that cannot be done. */
function asRoot() {
  if (process.getuid?.() === 0) return [];
  const sudo = findOnPath('sudo');
  return sudo && (process.stdin.isTTY ? [sudo] : [sudo, '--non-interactive']);
}

/** Tries the system's package manager. The caller looks afterwards for the program it wanted. */
export function installSystemPackage(name) {
  const manager = Object.keys(MANAGERS).find((candidate) => findOnPath(candidate));
  const root = asRoot();
  if (!manager || !root) return;
  announce(`Installing ${name} with ${manager}`);
  const env = { ...process.env, DEBIAN_FRONTEND: 'noninteractive' };
  for (const args of MANAGERS[manager](name)) attempt([...root, manager, ...args], { env });
}
