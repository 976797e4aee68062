import {
  parse,
  type Assignment,
  type Command,
  type For,
  type Redirection,
  type SyntaxNode,
  type Word,
  forEachChild,
} from 'unbash';
import type { Effect } from '../effect';
import { isKnown, UNKNOWN, type Machine } from '../machine';
import { programFor, programName } from './programs';
import {
  isFolder,
  lazily,
  locate,
  readFile,
  subshell,
  unknown,
  variable,
  writeFile,
  type Shell,
  type Text,
  type Trace,
} from './shell';
import { expandParts, expandText, expandWords, listPattern, runSubstitutions, type Expansion } from './words';

const MAX_STEPS = 20_000;
const MAX_DEPTH = 100;
const MAX_LOOP_TURNS = 500;

class TooComplex extends Error {}

/** Follows a command line without running it. Every branch counts as taken. */
export function shellEffects(script: string, cwd: string, machine: Machine): Effect[] {
  const shell: Shell = {
    trace: {
      machine,
      effects: [],
      folders: new Set(),
      links: new Map(),
      moved: new Map(),
      files: new Map(),
      opaque: false,
      steps: 0,
    },
    cwd,
    earlier: [],
    variables: new Map(),
    functions: new Map(),
    depth: 0,
  };
  try {
    run(parse(script), shell, unknown);
    return shell.trace.effects;
  } catch (error) {
    if (error instanceof TooComplex) return [{ kind: 'too-complex' }];
    throw error;
  }
}

function expansionIn(shell: Shell, stdin: Text): Expansion {
  return { shell, substitute: (script) => run(script, subshell(shell), stdin) };
}

function nested(shell: Shell, work: () => Text): Text {
  if (++shell.trace.steps > MAX_STEPS || ++shell.depth > MAX_DEPTH) throw new TooComplex();
  const output = work();
  shell.depth--;
  return output;
}

function together(outputs: Text[]): Text {
  return lazily(() => outputs.map((output) => output()).join(''));
}

function runAll(nodes: readonly SyntaxNode[], shell: Shell, stdin: Text): Text {
  return together(nodes.map((node) => run(node, shell, stdin)));
}

function run(node: SyntaxNode, shell: Shell, stdin: Text): Text {
  switch (node.type) {
    case 'Script':
      if (node.errors?.some(({ message }) => message.includes('depth'))) throw new TooComplex();
      return nested(shell, () => runAll(node.commands, shell, stdin));
    case 'CompoundList':
      return nested(shell, () => runAll(node.commands, shell, stdin));
    case 'AndOr':
      return runAll(node.commands, shell, stdin);
    case 'Statement':
      return runStatement(node.command, node.background ? subshell(shell) : shell, stdin);
    case 'Pipeline':
      if (node.commands.length > MAX_DEPTH) throw new TooComplex();
      return node.commands.reduce(
        (input, it) => run(it, node.operators.length > 0 ? subshell(shell) : shell, input),
        stdin,
      );
    case 'Command':
      return runCommand(node, shell, stdin);
    case 'Redirected':
      return redirected(node.redirects, shell, stdin, (input) => run(node.command, shell, input));
    case 'Subshell':
      return run(node.body, subshell(shell), stdin);
    case 'BraceGroup':
      return run(node.body, shell, stdin);
    case 'For':
      return runLoop(node, shell, stdin);
    case 'Function':
      shell.functions.set(node.name.value, node.body);
      return () => '';
    case 'If':
    case 'Elif':
      run(node.clause, shell, stdin);
      runBranch(node.then, shell, stdin);
      if (node.type === 'If') runAll([...node.elif, ...(node.else ? [node.else] : [])], shell, stdin);
      return unknown;
    case 'CaseItem':
      return runBranch(node.body, shell, stdin);
    case 'While':
    case 'Case':
    case 'Select':
    case 'Coproc':
    case 'ArithmeticFor':
      forEachChild(node, (child) => run(child, shell, stdin));
      return unknown;
    default:
      runSubstitutions(node, expansionIn(shell, stdin));
      return unknown;
  }
}

/** A branch may not be taken, so what follows it is judged from the folder before it. */
function runBranch(body: SyntaxNode, shell: Shell, stdin: Text): Text {
  const { cwd } = shell;
  run(body, shell, stdin);
  shell.cwd = cwd;
  return unknown;
}

/** After a lone `cd` that fails, the next statement runs where the shell was. */
function runStatement(node: SyntaxNode, shell: Shell, stdin: Text): Text {
  const { cwd, trace } = shell;
  const output = run(node, shell, stdin);
  const failed =
    node.type === 'Command' &&
    !trace.opaque &&
    isKnown(shell.cwd) &&
    shell.cwd !== cwd &&
    !isFolder(shell, shell.cwd);
  if (failed) shell.cwd = cwd;
  return output;
}

function runLoop({ name, wordlist, body }: For, shell: Shell, stdin: Text): Text {
  const values = wordlist
    ? expandWords(wordlist, expansionIn(shell, stdin))
    : (): string[] => shell.parameters?.slice(1) ?? [UNKNOWN];
  const turn = (value: string, where: Shell): Text => {
    where.variables.set(name.value, () => value);
    return run(body, where, stdin);
  };
  if (wordlist?.some((word) => word.parts)) {
    // A loop that only reads is followed once, however many files it visits.
    const trace: Trace = {
      ...shell.trace,
      effects: [],
      files: new Map(),
      links: new Map(),
      moved: new Map(),
    };
    turn(UNKNOWN, { ...subshell(shell), trace });
    Object.assign(shell.trace, { steps: trace.steps, opaque: trace.opaque });
    if (trace.effects.length === 0) return unknown;
  }
  const turns = values().length > MAX_LOOP_TURNS ? [...values().slice(0, MAX_LOOP_TURNS), UNKNOWN] : values();
  return together(turns.map((value) => turn(value, shell)));
}

function redirected(
  redirects: readonly Redirection[],
  shell: Shell,
  stdin: Text,
  work: (stdin: Text) => Text,
): Text {
  const expansion = expansionIn(shell, stdin);
  const writes: { path: string; append: boolean; stdout: boolean }[] = [];
  let input = stdin;
  for (const redirect of redirects) {
    if (redirect.type === 'HereDoc') {
      const { parts, text } = redirect.body;
      const body = parts ? expandParts(parts, expansion) : (): string => text;
      input = redirect.operator === '<<-' ? () => body().replace(/^\t+/gm, '') : body;
    } else if (redirect.type === 'HereString' && redirect.target) {
      input = together([expandText(redirect.target, expansion), () => '\n']);
    } else if (redirect.target) {
      const { operator, descriptor, target } = redirect;
      const [word = ''] = expandWords([target], expansion)();
      const path = locate(shell, word);
      const stdout =
        operator !== '<>' && (descriptor?.type === 'FileDescriptor' ? descriptor.value === 1 : true);
      if (operator === '<') input = lazily(() => readFile(shell, path));
      else if (!(operator.endsWith('&') && /^(\d*-?)$/.test(word)))
        writes.push({ path, append: operator.endsWith('>>'), stdout });
    }
  }
  const output = work(input);
  for (const { path, append, stdout } of writes) writeFile(shell, path, stdout ? output : unknown, append);
  return writes.some(({ stdout }) => stdout) ? () => '' : output;
}

function assign({ name, value, append }: Assignment, shell: Shell, stdin: Text): void {
  const expansion = expansionIn(shell, stdin);
  const key = value.type === 'Word' ? name : `${name}[@]`;
  const text =
    value.type === 'Word'
      ? expandText(value, expansion)
      : listPattern(expandWords(value.elements, expansion));
  shell.variables.set(key, together(append ? [variable(shell, key), text] : [text]));
}

function runCommand(command: Command, outer: Shell, stdin: Text): Text {
  const assignments = command.prefix.filter((it) => it.type === 'Assignment');
  const expansion = expansionIn(outer, stdin);
  const first = expandWords(command.name ? [command.name] : [], expansion)();
  const rest = expandWords(
    command.args.filter((it): it is Word => it.type === 'Word'),
    expansion,
  );
  const shell = command.name && assignments.length > 0 ? subshell(outer) : outer;
  for (const it of [...assignments, ...command.args]) if (it.type === 'Assignment') assign(it, shell, stdin);
  const [program, ...leading] = first;
  return redirected(command.redirects, shell, stdin, (input) =>
    program === undefined ? () => '' : execute(program, () => [...leading, ...rest()], shell, input),
  );
}

function execute(program: string, args: () => string[], shell: Shell, stdin: Text): Text {
  const source = (script: string, where = subshell(shell)): Text => run(parse(script), where, stdin);
  const exec = ([next, ...rest]: string[], where = subshell(shell)): Text =>
    next === undefined ? unknown : execute(next, () => rest, where, stdin);
  const knows = (word: string): boolean => programFor(word) !== undefined;

  return nested(shell, () => {
    const body = shell.functions.get(program);
    if (body) {
      const inner = { ...shell, parameters: [program, ...args()], functions: new Map(shell.functions) };
      inner.functions.delete(program);
      const output = run(body, inner, stdin);
      shell.cwd = inner.cwd;
      return output;
    }
    const written = program.includes('/') && shell.trace.files.has(locate(shell, program));
    if (written) return exec(['sh', program, ...args()]);
    const known = programFor(program);
    if (!known) shell.trace.opaque = true;
    return known?.({ name: programName(program), args, stdin, shell, knows, exec, source }) ?? unknown;
  });
}
