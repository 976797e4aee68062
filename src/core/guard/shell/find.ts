import { isKnown, joinPath, nameOf, UNKNOWN } from '../machine';
import { remove } from './files';
import { matcher } from './glob';
import { lazily, locate, subshell, type Call, type Shell, type Text } from './shell';

const MAX_VISITS = 20_000;
const MAX_MATCHES = 500;
const ACTION = /^-(exec|ok)(dir)?$/;

interface Entry {
  word: string;
  kind: () => 'file' | 'folder' | undefined;
}

type Test = (entry: Entry) => boolean;

function testFor(name: string, value: string): Test | undefined {
  const options = { nocase: name.startsWith('-i'), slashes: true };
  if (name === '-type') return (entry) => entry.kind() === { f: 'file', d: 'folder' }[value];
  if (!/^-i?(name|path|wholename)$/.test(name)) return undefined;
  const matches = matcher(value, options);
  return (entry) => !isKnown(value) || matches(/^-i?name$/.test(name) ? nameOf(entry.word) : entry.word);
}

/** Undefined for an expression that tests anything but names, paths and types. */
function selection(expression: string[]): Test | undefined {
  const alternatives: Test[][] = [[]];
  let negated = false;
  for (let at = 0; at < expression.length; at++) {
    const word = expression[at] ?? '';
    if (word === '-o' || word === '-or') alternatives.push([]);
    else if (word === '!' || word === '-not') negated = !negated;
    else if (word === '-prune') alternatives.at(-1)?.push(() => false);
    else if (/^-m(ax|in)depth$/.test(word)) at++;
    else if (!/^([()]|-(a|and|print0?|delete|depth|xdev))$/.test(word)) {
      const test = testFor(word, expression[++at] ?? '');
      if (!test) return undefined;
      const wanted = !negated;
      alternatives.at(-1)?.push((entry) => test(entry) === wanted);
      negated = false;
    }
  }
  return (entry) => alternatives.some((tests) => tests.every((test) => test(entry)));
}

/** Does not descend into git's or npm's own folders. What it cannot list stands as one unknown name in each root. */
function matchesOf(roots: string[], expression: string[], shell: Shell): string[] {
  const { machine } = shell.trace;
  const anything = roots.map((root) => joinPath(root, UNKNOWN));
  const selected = selection(expression);
  if (!selected || !roots.every(isKnown)) return anything;
  const depthFor = (name: string): number => Number(expression[expression.indexOf(name) + 1]);
  const [min, max] = ['-mindepth', '-maxdepth'].map((name) =>
    expression.includes(name) ? depthFor(name) : undefined,
  );
  const found: string[] = [];
  const visits = roots.map((word) => ({ word, depth: 0 }));
  for (const [visited, { word, depth }] of visits.entries()) {
    if (found.length >= MAX_MATCHES || visited >= MAX_VISITS) return [...found, ...anything];
    const path = locate(shell, word);
    if (depth >= (min ?? 0) && selected({ word, kind: () => machine.kind(path) })) found.push(word);
    if (depth >= (max ?? Infinity) || (depth > 0 && /^(\.git|node_modules)$/.test(nameOf(word)))) continue;
    for (const name of machine.list(path)) visits.push({ word: joinPath(word, name), depth: depth + 1 });
  }
  return found;
}

export function find(call: Call): Text {
  const shell = subshell(call.shell);
  const args = call.args().filter((arg, at) => at > 0 || !/^-[HLP]$/.test(arg));
  const firstTest = args.findIndex((arg) => /^[-(!]/.test(arg));
  const roots = firstTest < 0 ? args : args.slice(0, firstTest);
  const expression = args.slice(roots.length);
  const commands: string[][] = [];
  for (let at; (at = expression.findIndex((arg) => ACTION.test(arg))) >= 0;) {
    const end = expression.findIndex((arg, index) => index > at && (arg === ';' || arg === '+'));
    commands.push(expression.splice(at, end < 0 ? Infinity : end - at + 1).slice(1, -1));
  }
  let found: string[] | undefined;
  const matches = (): string[] => (found ??= matchesOf(roots.length > 0 ? roots : ['.'], expression, shell));

  // -delete leaves a folder that still has something in it.
  const deletes = expression.includes('-delete') ? matches() : [];
  for (const word of deletes)
    if (shell.trace.machine.kind(locate(shell, word)) !== 'folder') remove(shell, word);
  for (const command of commands.filter(([program = '']) => call.knows(program))) {
    for (const word of matches()) call.exec(command.map((arg) => arg.replaceAll('{}', () => word)));
  }
  return lazily(() =>
    commands.length > 0
      ? UNKNOWN
      : matches()
          .map((word) => `${word}\n`)
          .join(''),
  );
}
