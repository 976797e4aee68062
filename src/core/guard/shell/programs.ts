import { nameOf } from '../machine';
import { BUILTINS } from './builtins';
import { FILE_PROGRAMS } from './files';
import { find } from './find';
import { git } from './git';
import { INTERPRETERS } from './inline-script';
import { POWERSHELL } from './powershell';
import { named, record, unsetVariables, type Call, type Program } from './shell';
import { WRAPPERS } from './wrappers';

function workgate(call: Call): undefined {
  const { shell } = call;
  shell.trace.opaque = true;
  record(shell, { kind: 'workgate', args: call.args(), cwd: shell.cwd, unset: unsetVariables(shell) });
}

function hookManager(call: Call): undefined {
  const { name, shell } = call;
  if (call.args()[0] === 'uninstall')
    record(shell, { kind: 'hooks-off', what: `${name} uninstall`, cwd: shell.cwd });
}

function databaseClient(call: Call): undefined {
  const drops = [...call.args(), call.stdin()].some((text) =>
    /(^|;|=)\s*drop\s+(database|schema)\b/im.test(text),
  );
  if (drops) record(call.shell, { kind: 'destroy', what: 'Dropping a database' });
}

const PROGRAMS = new Map([
  ...BUILTINS,
  ...FILE_PROGRAMS,
  ...WRAPPERS,
  ...INTERPRETERS,
  ...POWERSHELL,
  ...named('git', git),
  ...named('find', find),
  ...named('workgate workgate.cjs', workgate),
  ...named('husky lefthook pre-commit', hookManager),
  ...named('psql mysql mariadb', databaseClient),
  ...named('mkfs wipefs', (call): undefined => {
    if (call.args().some((arg) => arg.startsWith('/dev/')))
      record(call.shell, { kind: 'destroy', what: 'Formatting a disk' });
  }),
]);

/** In lower case, without its folder or a Windows ending. */
export function programName(word: string): string {
  return nameOf(word.replaceAll('\\', '/'))
    .toLowerCase()
    .replace(/\.(exe|cmd|bat|ps1)$/, '');
}

/** Undefined for a program whose effects are not known. */
export function programFor(word: string): Program | undefined {
  return PROGRAMS.get(programName(word).replace(/^(python)[\d.]+$|^(mkfs)\..*/, '$1$2'));
}
