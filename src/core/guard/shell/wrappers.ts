import { isKnown, UNKNOWN } from '../machine';
import { readOptions } from './options';
import { locate, named, subshell, unknown, type Call, type Program, type Shell, type Text } from './shell';

const MAX_ITEMS = 500;

/** A program that runs its operands as a command, after `skipped` operands of its own. */
function wrapper(valued = '', skipped = 0): Program {
  return (call) => call.exec(readOptions(call.args(), valued, 'wrapper').operands.slice(skipped));
}

function env(call: Call): Text {
  const options = readOptions(call.args(), '-u --unset -C --chdir -S --split-string -g --user', 'wrapper');
  const shell = subshell(call.shell);
  const cleared = options.has('-i --ignore-environment') ? Object.keys(shell.trace.machine.env) : [];
  for (const name of [...cleared, ...options.values('-u --unset')]) shell.variables.set(name, null);
  for (const folder of options.values('-C --chdir')) shell.cwd = locate(shell, folder);
  const argv = [...options.values('-S --split-string').flatMap((it) => it.split(/\s+/)), ...options.operands];
  for (let match; (match = /^(\w+)=(.*)$/s.exec(argv[0] ?? '')); argv.shift()) {
    const [, name = '', value = ''] = match;
    shell.variables.set(name, () => value);
  }
  return call.exec(argv, shell);
}

/** A script on disk is the project's own business; one that this command line wrote is part of it. */
export function writtenScript(shell: Shell, word: string): string | undefined {
  return shell.trace.files.get(locate(shell, word))?.();
}

function sh(call: Call): Text {
  const options = readOptions(call.args(), '-o -O --rcfile', 'wrapper');
  if (options.has('-n')) return unknown;
  const [first, ...rest] = options.operands;
  const run = (script: string | undefined, parameters: string[]): Text =>
    call.source(script ?? UNKNOWN, { ...subshell(call.shell), parameters });
  if (options.has('-c')) return run(first, rest);
  if (first === undefined || first === '-' || options.has('-s'))
    return run(call.stdin(), [call.name, ...options.operands]);
  return run(writtenScript(call.shell, first), options.operands);
}

function xargs(call: Call): Text {
  const args = call.args().map((arg) => (arg === '-i' || arg === '--replace' ? '-I{}' : arg));
  const options = readOptions(
    args,
    '-I -J -n -P -L -d -s -E -a --max-args --max-procs --delimiter',
    'wrapper',
  );
  const [program = 'echo'] = options.operands;
  if (!call.knows(program)) return call.exec(options.operands);
  const [placeholder] = options.values('-I -J --replace');
  const input = options.has('-a') ? UNKNOWN : call.stdin();
  const all = input
    .split(placeholder || options.has('-0 --null -d') ? '\n' : /\s+/)
    .filter((item) => item !== '');
  const items = all.length > MAX_ITEMS ? [...all.slice(0, MAX_ITEMS), UNKNOWN] : all;
  if (!placeholder) return call.exec([...options.operands, ...items]);
  for (const item of items) call.exec(options.operands.map((arg) => arg.replaceAll(placeholder, () => item)));
  return unknown;
}

/** Runs a package's program, or the shell source given with `-c`. */
function packageRunner(args: string[], call: Call): Text {
  const options = readOptions(args, '-p --package -c --call --with --from', 'wrapper');
  const [script] = options.values('-c --call');
  const [program = '', ...rest] = options.operands;
  if (script !== undefined) return call.source(script);
  return call.exec([program.replace(/(?<=.)@[^/]*$/, ''), ...rest.slice(rest[0] === '--' ? 1 : 0)]);
}

function packageManager(call: Call): Text {
  const args = readOptions(call.args(), '-C --dir --prefix --cwd --filter -F -w', 'wrapper').operands;
  const [verb = ''] = args;
  call.shell.trace.opaque = true;
  const runs =
    /^(exec|x|dlx)$/.test(verb) ||
    (verb === 'run' && (/^(uv|poetry)$/.test(call.name) || args[1] === 'workgate'));
  if (runs) return packageRunner(args.slice(1), call);
  return verb === 'workgate' ? call.exec(args) : unknown;
}

/** A program that lends its command a terminal, a lock or another user. */
function lender(valued: string): Program {
  return (call) => {
    const [script] = readOptions(call.args(), valued).values('-c --command');
    const [, ...command] = readOptions(call.args(), valued, 'wrapper').operands;
    return command.length > 0 && !command[0]?.startsWith('-')
      ? call.exec(command)
      : call.source(script ?? '');
  };
}

export const WRAPPERS = [
  ...named('env cross-env', env),
  ...named('sudo doas', (call) =>
    call.exec(['env', ...readOptions(call.args(), '-u -g -C -D -h -p', 'wrapper').operands]),
  ),
  ...named('command builtin', (call) => {
    const options = readOptions(call.args(), '', 'wrapper');
    if (options.has('-v -V')) return () => options.operands.join('\n');
    return call.exec(options.operands, call.shell);
  }),
  ...named('exec nohup setsid time busybox unbuffer caffeinate shx', wrapper()),
  ...named('nice ionice stdbuf', wrapper('-n -c -i -o -e')),
  ...named('timeout gtimeout', wrapper('-k -s --kill-after --signal', 1)),
  ...named('script flock su', lender('-c --command -w -E')),
  ...named('sh bash zsh dash ksh ash', sh),
  ...named('eval', (call) => call.source(call.args().join(' '), call.shell)),
  ...named('source .', (call) => {
    const [word = ''] = call.args();
    return call.source((isKnown(word) && writtenScript(call.shell, word)) || UNKNOWN, call.shell);
  }),
  ...named('xargs', xargs),
  ...named('npx pnpx bunx uvx', (call) => packageRunner(call.args(), call)),
  ...named('npm pnpm yarn bun uv poetry', packageManager),
];
