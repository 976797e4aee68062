import type { SyntaxNode } from 'unbash';
import { STATES } from '../../task/task';
import type { Effect } from '../effect';
import { folderOf, isKnown, joinPath, pathWithin, resolvePath, UNKNOWN, type Machine } from '../machine';

/** Text that is worked out only when an effect depends on it, so that commands which only read cost nothing. */
export type Text = () => string;

export const unknown: Text = () => UNKNOWN;

const MAX_TEXT = 4_000_000;

export function lazily(compute: Text): Text {
  let value: string | undefined;
  return () => {
    value ??= compute();
    return value.length > MAX_TEXT ? UNKNOWN : value;
  };
}

/** What a whole command line has done so far. Its subshells share it. */
export interface Trace {
  machine: Machine;
  effects: Effect[];
  folders: Set<string>;
  links: Map<string, string>;
  files: Map<string, Text>;
  /** Where each task file that changed columns still is on disk. */
  moved: Map<string, string>;
  /** A program ran whose effects are not known, so a folder that is missing now may exist by then. */
  opaque: boolean;
  steps: number;
}

export interface Shell {
  trace: Trace;
  cwd: string;
  /** Folders that `cd -` and `popd` go back to, latest last. */
  earlier: string[];
  /** Only what the command line itself set. Null is unset. */
  variables: Map<string, Text | null>;
  functions: Map<string, SyntaxNode>;
  /** `$0` first. Undefined at the top, where they are not known. */
  parameters?: string[];
  depth: number;
}

/** One program being run. */
export interface Call {
  name: string;
  args(): string[];
  stdin: Text;
  shell: Shell;
  /** Whether running a program could have effects that the guard sees. */
  knows(program: string): boolean;
  /** Runs another program, by default in a subshell of this one's. */
  exec(argv: string[], shell?: Shell): Text;
  /** Runs shell source, by default in a subshell of this one's. */
  source(script: string, shell?: Shell): Text;
}

/** Records what a program would do, and gives its output where that can be told. */
export type Program = (call: Call) => Text | undefined;

/** One table row for each of several names. */
export function named(names: string, program: Program): [string, Program][] {
  return names.split(' ').map((name) => [name, program]);
}

export function subshell(shell: Shell): Shell {
  const { earlier, variables, functions } = shell;
  return { ...shell, earlier: [...earlier], variables: new Map(variables), functions: new Map(functions) };
}

export function record(shell: Shell, ...effects: Effect[]): void {
  shell.trace.effects.push(...effects);
}

export function variable(shell: Shell, name: string): Text {
  const { cwd, parameters, trace, variables } = shell;
  if (variables.has(name)) return variables.get(name) ?? (() => '');
  if (name === 'PWD') return () => cwd;
  if (name === 'HOME') return () => trace.machine.home;
  if (parameters && /^\d+$/.test(name)) return () => parameters[Number(name)] ?? '';
  if (parameters && (name === '@' || name === '*')) return () => parameters.slice(1).join(' ');
  return () => (Object.hasOwn(trace.machine.env, name) ? trace.machine.env[name] : undefined) ?? UNKNOWN;
}

export function unsetVariables(shell: Shell): string[] {
  return [...shell.variables].filter(([, value]) => !value?.()).map(([name]) => name);
}

/** Also follows links that the command line itself has made. */
export function locate({ cwd, trace }: Shell, word: string): string {
  let path = resolvePath(trace.machine, cwd, word);
  for (const [link, target] of trace.links) {
    const rest = pathWithin(trace.machine, link, path);
    if (rest !== undefined) path = resolvePath(trace.machine, target, rest);
  }
  return path;
}

/** A task file is judged from its text on disk, also after the command line has moved it. */
export function onDisk(shell: Shell, word: string): string {
  const path = locate(shell, word);
  return shell.trace.moved.get(path) ?? path;
}

const COLUMN = new RegExp(`/work/(${STATES.join('|')})$`, 'i');

export function isColumn(path: string): boolean {
  return COLUMN.test(path);
}

/** Git drops empty folders, so a column may be missing and still be meant as one. */
export function isFolder({ trace }: Shell, path: string): boolean {
  return trace.folders.has(path) || isColumn(path) || trace.machine.kind(path) === 'folder';
}

export function readFile(shell: Shell, word: string): string {
  const path = onDisk(shell, word);
  return shell.trace.files.get(path)?.() ?? shell.trace.machine.read(path) ?? UNKNOWN;
}

export function writeFile(shell: Shell, word: string, content: Text = unknown, append = false): void {
  if (word === '' || /^(\/dev\/(null|std|fd\/|tty)|nul$|\$null$)/i.test(word)) return;
  const path = onDisk(shell, word);
  if (/^\/dev\/(sd|hd|vd|xvd|nvme|r?disk|mmcblk)/.test(path))
    record(shell, { kind: 'destroy', what: `Writing to ${path}` });
  const earlier = shell.trace.files.get(path);
  const after = (before = ''): string => (append ? (earlier?.() ?? before) : '') + content();
  shell.trace.files.set(
    path,
    lazily(() => after(append ? shell.trace.machine.read(path) : '')),
  );
  record(shell, { kind: 'write', path, text: (before) => [after(before)].find(isKnown) });
}

/** The nearest folder, from the shell's own upwards, that holds `.git`. */
export function repositoryTop({ cwd, trace }: Shell): string {
  for (let folder = cwd; ; folder = folderOf(folder)) {
    if (trace.machine.kind(joinPath(folder, '.git'))) return folder;
    if (folder === '/' || !folder.includes('/')) return UNKNOWN;
  }
}
