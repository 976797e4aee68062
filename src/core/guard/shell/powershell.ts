import { joinPath } from '../machine';
import { remove, transfer } from './files';
import { expandGlob } from './glob';
import { named, writeFile, type Call, type Program } from './shell';

const SWITCH = /^(-(force|recurse|append|nonewline|passthru|whatif|verbose|noclobber|confirm.*)|\/[a-z])$/i;

/** A cmdlet's parameters, by name in lower case. Unnamed ones take the `positions` that are still free. */
function parameters(call: Call, positions: string[]): Map<string, string> {
  const found = new Map<string, string>();
  const unnamed: string[] = [];
  const args = call.args().filter((arg) => !SWITCH.test(arg));
  for (let arg = args.shift(); arg !== undefined; arg = args.shift()) {
    if (!arg.startsWith('-')) unnamed.push(arg);
    else
      found.set(
        arg
          .slice(1)
          .toLowerCase()
          .replace(/^(literal|file)path$/, 'path'),
        args.shift() ?? '',
      );
  }
  for (const name of positions) if (!found.has(name)) found.set(name, unnamed.shift() ?? '');
  return found;
}

function cmdlet(act: (paths: string[], given: Map<string, string>, call: Call) => void): Program {
  return (call): undefined => {
    const { cwd, trace } = call.shell;
    const given = parameters(call, ['path', 'destination']);
    const words = (given.get('path') ?? '').split(',').filter((word) => word !== '');
    act(
      words.flatMap((word) => expandGlob(word, cwd, trace.machine)),
      given,
      call,
    );
  };
}

function transferring(kind: 'move' | 'copy'): Program {
  return cmdlet((paths, given, { shell }) =>
    transfer(shell, kind, ['--', ...paths, given.get('destination') || '.']),
  );
}

/** Simple PowerShell and cmd.exe lines read as shell words once their backslashes are slashes. */
function foreignShell(call: Call): ReturnType<Program> {
  const args = call.args();
  const start = args.findIndex((arg) => /^(-c|-command|\/\/?c)$/i.test(arg));
  const script = start < 0 ? '' : args.slice(start + 1).join(' ');
  return call.source(
    script
      .replaceAll('\\', '/')
      .replaceAll('`', '\\')
      .replace(/\$env:(\w+)\s*=\s*/gi, '$1=')
      .replace(/\$(\w+)\s*=\s*/g, '$1=')
      .replace(/\$env:/gi, '$')
      .replaceAll('$null', '/dev/null'),
  );
}

export const POWERSHELL = [
  ...named('pwsh powershell cmd', foreignShell),
  ...named('move-item move mi', transferring('move')),
  ...named('copy-item copy cpi', transferring('copy')),
  ...named(
    'remove-item del erase rd ri',
    cmdlet((paths, _, { shell }) => paths.forEach((word) => remove(shell, word))),
  ),
  ...named(
    'set-content add-content clear-content out-file tee-object',
    cmdlet((paths, _, { shell }) => paths.forEach((word) => writeFile(shell, word))),
  ),
  ...named(
    'new-item ni',
    cmdlet(([folder = '.'], given, { shell }) => {
      if (/^dir/i.test(given.get('itemtype') ?? given.get('type') ?? '')) return;
      writeFile(shell, joinPath(folder, given.get('name') ?? ''));
    }),
  ),
];
