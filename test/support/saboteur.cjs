// Loaded with --require. Counts the steps at which the CLI changes something, and strikes at SABOTAGE_STEP:
// `kill` is SIGKILL before that step, and `full` fails that write and all later ones as a full disk does.
const fs = process.getBuiltinModule('node:fs');
const childProcess = process.getBuiltinModule('node:child_process');

const { SABOTAGE: how, SABOTAGE_STEP, SABOTAGE_MARK } = process.env;
const { writeFileSync } = fs;
let steps = 0;

function strikes() {
  if (++steps < Number(SABOTAGE_STEP)) return false;
  writeFileSync(SABOTAGE_MARK, '');
  if (how === 'kill') process.kill(process.pid, 'SIGKILL');
  return true;
}

for (const name of ['writeFileSync', 'copyFileSync', ...(how === 'kill' ? ['renameSync'] : [])]) {
  const real = fs[name];
  fs[name] = (...args) => {
    if (!strikes()) return real(...args);
    writeFileSync(name === 'copyFileSync' ? args[1] : args[0], '');
    throw Object.assign(new Error('ENOSPC: no space left on device, write'), { code: 'ENOSPC' });
  };
}

const WRITING = ['update-ref', 'update-index', 'read-tree', 'commit-tree', 'worktree', 'branch', 'checkout'];
const { spawn } = childProcess;
childProcess.spawn = (program, args, options) => {
  if (program !== 'git' || !args.some((arg) => WRITING.includes(arg)) || !strikes())
    return spawn(program, args, options);
  return spawn('sh', ['-c', 'echo "fatal: No space left on device" >&2; exit 128'], options);
};
