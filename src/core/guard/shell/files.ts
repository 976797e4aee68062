import { folderOf, isKnown, joinPath, nameOf, resolvePath, UNKNOWN } from '../machine';
import { diffEffects, patchEffects } from '../patch';
import { readOptions } from './options';
import {
  isColumn,
  isFolder,
  onDisk,
  lazily,
  locate,
  named,
  readFile,
  record,
  writeFile,
  type Call,
  type Program,
  type Shell,
} from './shell';

/** Where each source ends up: inside the last operand if that is a folder, else under its name. */
function destinations(args: string[], shell: Shell, valued = ''): { source: string; to: string }[] {
  const options = readOptions(args, `-t --target-directory -S --suffix ${valued}`);
  const [folder] = options.values('-t --target-directory');
  const sources = folder === undefined ? options.operands.slice(0, -1) : options.operands;
  const word = folder ?? options.operands.at(-1) ?? '';
  const target = locate(shell, word);
  const into =
    !options.has('-T --no-target-directory') &&
    (folder !== undefined || sources.length > 1 || word.endsWith('/') || isFolder(shell, target));
  return sources.map((source) => {
    const name = options.has('--parents') ? source : nameOf(source);
    return { source, to: into ? resolvePath(shell.trace.machine, '/', joinPath(target, name)) : target };
  });
}

export function transfer(shell: Shell, kind: 'move' | 'copy', args: string[], valued?: string): undefined {
  for (const { source, to } of destinations(args, shell, valued)) {
    const { files, folders, moved } = shell.trace;
    const from = onDisk(shell, source);
    const written = files.get(from);
    record(shell, { kind, from, to, text: written && (() => [written()].find(isKnown)) });
    if (written) files.set(to, written);
    if (isFolder(shell, from)) folders.add(to);
    if (kind === 'move' && [from, to].map(folderOf).every(isColumn)) moved.set(to, from);
  }
}

function rsync(call: Call): undefined {
  if (readOptions(call.args()).has('-n --dry-run')) return;
  const args = call.args().map((arg) => arg.replace(/\/$/, '/.'));
  if (/^[^/]{2,}:/.test(args.at(-1) ?? '')) return;
  const valued = '-e --rsh --exclude --include --filter -f --exclude-from --files-from';
  // Its -t keeps times, and names no target.
  const { operands } = readOptions(args, valued);
  transfer(call.shell, args.includes('--remove-source-files') ? 'move' : 'copy', ['--', ...operands]);
}

function link(call: Call): undefined {
  const { shell } = call;
  const options = readOptions(call.args());
  const args = options.operands.length === 1 ? [...call.args(), '.'] : call.args();
  for (const { source, to } of destinations(args, shell)) {
    record(shell, { kind: 'write', path: to });
    const besideLink = options.has('-s --symbolic') && !options.has('-r --relative');
    shell.trace.links.set(to, locate(besideLink ? { ...shell, cwd: folderOf(to) } : shell, source));
  }
}

function eachOperand(valued: string, act: (shell: Shell, word: string) => void): Program {
  return (call): undefined => {
    for (const word of readOptions(call.args(), valued).operands) if (word !== '') act(call.shell, word);
  };
}

function makeFolder(shell: Shell, word: string): void {
  const { folders } = shell.trace;
  for (let path = locate(shell, word); !folders.has(path); path = folderOf(path)) folders.add(path);
}

export function remove(shell: Shell, word: string): void {
  const path = resolvePath(shell.trace.machine, shell.cwd, word);
  record(shell, { kind: 'remove', path: shell.trace.links.delete(path) ? path : locate(shell, word) });
}

function tee(call: Call): ReturnType<Program> {
  const options = readOptions(call.args());
  for (const word of options.operands) writeFile(call.shell, word, call.stdin, options.has('-a --append'));
  return call.stdin;
}

function sed(call: Call): undefined {
  // BSD sed takes the backup suffix as a word of its own, and GNU sed attached to the -i.
  const args = call
    .args()
    .filter((arg, at, all) => !(all[at - 1] === '-i' && /^(\.\w+)?$/.test(arg)))
    .map((arg) => arg.replace(/^(-[nrEsuz]*i).*/s, '$1'));
  const options = readOptions(args, '-e --expression -f --file -l');
  if (!options.has('-i --in-place')) return;
  const files = options.operands.slice(options.has('-e --expression -f --file') ? 0 : 1);
  for (const word of files) writeFile(call.shell, word);
}

function awk(call: Call): undefined {
  const options = readOptions(call.args(), '-i -v -F -f');
  if (!options.values('-i').includes('inplace')) return;
  for (const word of options.operands.slice(options.has('-f') ? 0 : 1)) writeFile(call.shell, word);
}

/** A program that edits its operands after the first when given one of `flags`. */
function editsWith(flags: string): Program {
  return (call): undefined => {
    const options = readOptions(call.args());
    if (!options.has(flags)) return;
    const files = options.operands.filter(
      (word) => call.shell.trace.machine.kind(locate(call.shell, word)) === 'file',
    );
    for (const word of files) writeFile(call.shell, word);
  };
}

function writesOption(names: string, otherValued = ''): Program {
  return (call): undefined => {
    const words = readOptions(call.args(), `${names} ${otherValued}`).values(names);
    for (const word of words) if (word !== '-') writeFile(call.shell, word);
  };
}

export function applyDiff(call: Call, files: string[], shell = call.shell): undefined {
  const diffs = (files.length > 0 ? files : ['-']).map((word) =>
    word === '-' ? call.stdin() : readFile(shell, word),
  );
  record(shell, ...diffs.flatMap((diff) => diffEffects(diff, (path) => locate(shell, path))));
}

function patch(call: Call): undefined {
  const options = readOptions(call.args(), '-p -i --input -d --directory');
  if (options.has('--dry-run -C --check')) return;
  const shell = { ...call.shell, cwd: locate(call.shell, options.values('-d --directory')[0] ?? '.') };
  const [file] = options.operands;
  if (file === undefined) applyDiff(call, options.values('-i --input'), shell);
  else writeFile(shell, file);
}

/** What an archive holds is not known, only the folder that it lands in. */
function unpacks(folderOptions: string, isUnpacking: (args: string[]) => boolean): Program {
  return (call): undefined => {
    const [folder = '.'] = readOptions(call.args(), folderOptions).values(folderOptions);
    call.shell.trace.opaque = true;
    if (isUnpacking(call.args())) writeFile(call.shell, joinPath(folder, UNKNOWN));
  };
}

/** Both the Perl and the util-linux program, where the pattern is plain text. */
function rename(call: Call): undefined {
  const options = readOptions(call.args());
  const [first = '', ...rest] = options.operands;
  const perl = /^s([^\w\s])(.*?)\1(.*?)\1\w*$/.exec(first.replace(/\\(?=\.)/g, ''));
  const [old = '', replacement = ''] = perl ? perl.slice(2) : [first, rest.shift()];
  for (const word of options.has('-n') ? [] : rest.filter((it) => it.includes(old))) {
    transfer(call.shell, 'move', ['-T', '--', word, word.replace(old, () => replacement)]);
  }
}

export const FILE_PROGRAMS = [
  ...named('mv', (call) => transfer(call.shell, 'move', call.args())),
  ...named('cp', (call) => transfer(call.shell, 'copy', call.args())),
  ...named('install', (call) =>
    call.args().includes('-d') ? undefined : transfer(call.shell, 'copy', call.args(), '-m -o -g'),
  ),
  ...named('rsync', rsync),
  ...named('ln link', link),
  ...named('rm unlink shred rimraf trash', eachOperand('', remove)),
  ...named('mkdir', eachOperand('-m', makeFolder)),
  ...named(
    'touch',
    eachOperand('-d -r -t', (shell, word) => {
      if (!shell.trace.machine.kind(locate(shell, word))) writeFile(shell, word, () => '', true);
    }),
  ),
  ...named('truncate', eachOperand('-s --size -r', writeFile)),
  ...named('ed ex sponge', eachOperand('-c -p', writeFile)),
  ...named(
    'chmod chown chattr',
    eachOperand('', (shell, word) => record(shell, { kind: 'alter', path: locate(shell, word) })),
  ),
  ...named('tee', tee),
  ...named('rename', rename),
  ...named(
    'tar',
    unpacks(
      '-C --directory',
      (args) => /^-?[a-z]*x/i.test(args[0] ?? '') || readOptions(args).has('-x --extract'),
    ),
  ),
  ...named(
    'unzip',
    unpacks('-d', (args) => !readOptions(args).has('-l -p -t -v')),
  ),
  ...named('vi vim nvim', editsWith('-c -e -s')),
  ...named('sed gsed', sed),
  ...named('awk gawk', awk),
  ...named('yq', editsWith('-i --inplace')),
  ...named('sort', writesOption('-o --output', '-k -t')),
  ...named('curl', writesOption('-o --output', '-H -d -X -u -w -A -F')),
  ...named('wget', writesOption('-O --output-document')),
  ...named('dd', (call): undefined => {
    const value = (key: string): string | undefined =>
      call
        .args()
        .find((arg) => arg.startsWith(key))
        ?.slice(key.length);
    const input = value('if=');
    writeFile(call.shell, value('of=') ?? '', input ? lazily(() => readFile(call.shell, input)) : call.stdin);
  }),
  ...named('patch', patch),
  ...named('apply_patch applypatch', (call): undefined => {
    record(call.shell, ...patchEffects(call.args()[0] ?? call.stdin(), (path) => locate(call.shell, path)));
  }),
];
