import { folderOf, isKnown, nameOf, UNKNOWN } from '../machine';
import { matcher } from './glob';
import { readOptions } from './options';
import {
  isFolder,
  lazily,
  locate,
  named,
  readFile,
  subshell,
  type Call,
  type Program,
  type Shell,
} from './shell';

function goBack({ shell }: Call): undefined {
  shell.cwd = shell.earlier.pop() ?? UNKNOWN;
}

function changeFolder(call: Call): undefined {
  const { shell } = call;
  const [target = shell.trace.machine.home] = readOptions(call.args()).operands;
  const { cwd } = shell;
  if (target === '-') goBack(call);
  else shell.cwd = locate(shell, target);
  shell.earlier.push(cwd);
}

function interpretEscapes(text: string): string {
  const plain: Record<string, string> = { n: '\n', t: '\t', r: '\r', '\\': '\\' };
  return text.replace(/\\(.)/g, (_, letter: string) => plain[letter] ?? UNKNOWN);
}

function echo(args: string[]): string {
  const start = args.findIndex((arg) => !/^-[neE]+$/.test(arg));
  const flags = (start < 0 ? args : args.slice(0, start)).join('');
  const text = start < 0 ? '' : args.slice(start).join(' ');
  return (flags.includes('e') ? interpretEscapes(text) : text) + (flags.includes('n') ? '' : '\n');
}

function printf(args: string[]): string {
  const [format = '', ...values] = args[0] === '--' ? args.slice(1) : args;
  let output = '';
  do {
    output += interpretEscapes(format).replace(/%./g, (code) => {
      if (code === '%%') return '%';
      const value = values.shift() ?? '';
      return code === '%s' ? value : UNKNOWN;
    });
  } while (values.length > 0 && /%[^%]/.test(format.replaceAll('%%', '')));
  return output;
}

function lines(items: string[]): string {
  return items.map((item) => `${item}\n`).join('');
}

function ls(args: string[], shell: Shell): string {
  const options = readOptions(args);
  if (options.has('-l -R')) return UNKNOWN;
  return lines(
    (options.operands.length > 0 ? options.operands : ['.']).flatMap((word) => {
      const path = locate(shell, word);
      if (options.has('-d') || !isFolder(shell, path)) return [word];
      return shell.trace.machine.list(path).filter(matcher('*', { dot: options.has('-a -A') }));
    }),
  );
}

/** A program that only prints. It is worked out later, if at all, in the shell as it is now. */
function printing(print: (args: string[], shell: Shell, call: Call) => string): Program {
  return (call) => {
    const shell = subshell(call.shell);
    return lazily(() => print(call.args(), shell, call));
  };
}

export const BUILTINS = [
  ...named('cd pushd chdir set-location push-location', changeFolder),
  ...named('popd pop-location', goBack),
  ...named('unset', (call): undefined => {
    for (const name of readOptions(call.args()).operands) call.shell.variables.set(name, null);
  }),
  ...named('read', (call): undefined => {
    const names = readOptions(call.args(), '-d -n -p -t -u').operands;
    for (const name of names) call.shell.variables.set(name, () => UNKNOWN);
  }),
  ...named('set', (call): undefined => {
    const { operands, beforeDashes } = readOptions(call.args(), '-o');
    if (beforeDashes !== undefined) call.shell.parameters = [UNKNOWN, ...operands.slice(beforeDashes)];
  }),
  ...named('shift', (call): undefined => {
    call.shell.parameters = call.shell.parameters?.toSpliced(1, Number(call.args()[0] ?? 1));
  }),
  ...named('true false : test [ export local declare readonly exit return', () => () => ''),
  ...named('echo write-output', printing(echo)),
  ...named('printf', printing(printf)),
  ...named('ls', printing(ls)),
  ...named(
    'pwd',
    printing((_, shell) => shell.cwd),
  ),
  ...named(
    'mktemp',
    printing(() => `/tmp/${UNKNOWN}`),
  ),
  ...named(
    'which',
    printing(([name = '']) => name),
  ),
  ...named(
    'dirname',
    printing(([path = '']) => folderOf(path)),
  ),
  ...named(
    'realpath readlink',
    printing((args, shell) => lines(readOptions(args).operands.map((word) => locate(shell, word)))),
  ),
  ...named(
    'basename',
    printing(([path = '', ending]) => {
      const name = nameOf(path);
      return ending && isKnown(ending) && name.endsWith(ending) ? name.slice(0, -ending.length) : name;
    }),
  ),
  ...named(
    'cat',
    printing((args, shell, { stdin }) =>
      (args.length > 0 ? args : ['-'])
        .map((word) => (word === '-' ? stdin() : readFile(shell, word)))
        .join(''),
    ),
  ),
];
