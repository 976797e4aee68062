import {
  forEachChild,
  type ParameterExpansionPart,
  type ParsedScript,
  type SyntaxNode,
  type Word,
  type WordPart,
} from 'unbash';
import { isKnown, UNKNOWN } from '../machine';
import { escapePattern, expandBraces, expandGlob, matcher } from './glob';
import { lazily, unknown, variable, type Shell, type Text } from './shell';

/** A shell, and the way to run a command substitution in it. */
export interface Expansion {
  shell: Shell;
  substitute(script: ParsedScript): Text;
}

/** Keeps an empty quoted word from vanishing when words are split. */
const QUOTED = '\uFFFE';
const MAX_TRIMMED = 1024;

/** Runs the substitutions anywhere below a node whose own value does not matter or cannot be told. */
export function runSubstitutions(node: SyntaxNode, expansion: Expansion): void {
  if (node.type === 'Script') expansion.substitute(node);
  else forEachChild(node, (child) => runSubstitutions(child, expansion));
}

function trimmed(value: string, operator: '#' | '##' | '%' | '%%', pattern: string): string {
  if (value.length > MAX_TRIMMED) return UNKNOWN;
  const matches = matcher(pattern, { slashes: true });
  const lengths = Array.from({ length: value.length }, (_, n) =>
    operator.length === 1 ? n + 1 : value.length - n,
  );
  if (operator.startsWith('#')) return value.slice(lengths.find((n) => matches(value.slice(0, n))) ?? 0);
  return value.slice(0, value.length - (lengths.find((n) => matches(value.slice(-n))) ?? 0));
}

function parameter(part: ParameterExpansionPart, expansion: Expansion): Text {
  const { operation } = part;
  const value = variable(expansion.shell, part.parameter);
  const plain = !part.prefix && !part.index;
  if (plain && !operation) return value;
  if (plain && operation?.type === 'Default' && !operation.operator.endsWith('+')) {
    const fallback = expandText(operation.operand, expansion);
    return () =>
      value() === '' || (value() === UNKNOWN && !operation.operator.endsWith('?')) ? fallback() : value();
  }
  if (plain && operation?.type === 'Remove') {
    const pattern = patternOf(operation.operand, expansion);
    return () =>
      isKnown(value()) ? trimmed(value(), operation.operator, pattern().replaceAll(QUOTED, '')) : UNKNOWN;
  }
  if (plain && operation?.type === 'Replace' && /^\/\/?$/.test(operation.operator)) {
    const [old, replacement] = [
      expandText(operation.pattern, expansion),
      expandText(operation.replacement, expansion),
    ];
    return () => value()[operation.operator === '/' ? 'replace' : 'replaceAll'](old(), replacement);
  }
  runSubstitutions(part, expansion);
  return unknown;
}

function valueOf(part: WordPart, expansion: Expansion): Text {
  switch (part.type) {
    case 'Literal':
    case 'SingleQuoted':
    case 'AnsiCQuoted':
      return () => part.value;
    case 'Glob':
    case 'ExtendedGlob':
    case 'BraceExpansion':
      runSubstitutions(part, expansion);
      return () => part.text;
    case 'DoubleQuoted':
    case 'LocaleString':
      return joined(part.parts.map((child) => valueOf(child, expansion)));
    case 'SimpleExpansion':
      return variable(expansion.shell, part.text.slice(1));
    case 'ParameterExpansion':
      return parameter(part, expansion);
    case 'CommandExpansion': {
      const output = part.script ? expansion.substitute(part.script) : unknown;
      return () => output().trimEnd();
    }
    default:
      runSubstitutions(part, expansion);
      return unknown;
  }
}

function joined(texts: Text[]): Text {
  return lazily(() => texts.map((text) => text()).join(''));
}

/** A pattern that splits into just these words. The variable `name[@]` holds an array in this form. */
export function listPattern(words: () => string[]): Text {
  return () =>
    words()
      .map((word) => `${escapePattern(word)} `)
      .join('');
}

function partPattern(part: WordPart, expansion: Expansion): Text {
  if (part.type === 'BraceExpansion' && part.parts) {
    const inner = part.parts.map((child) =>
      child.type === 'Literal' ? () => child.text : partPattern(child, expansion),
    );
    return joined([() => '{', ...inner, () => '}']);
  }
  const { parameters } = expansion.shell;
  if (part.text === '"$@"' && parameters) return listPattern(() => parameters.slice(1));
  const array = /^"?\$\{(\w+\[@\])\}"?$/.exec(part.text)?.[1];
  if (array !== undefined) return variable(expansion.shell, array);
  const value = valueOf(part, expansion);
  if (/Glob|Brace/.test(part.type)) return value;
  if (part.type.endsWith('Expansion')) return () => value().replace(/[\\{}]/g, '\\$&');
  return () => QUOTED + escapePattern(value());
}

function withHome(word: Word, { shell }: Expansion, text: string, escape = (home: string) => home): string {
  return /^~(\/|$)/.test(word.text) ? text.replace('~', () => escape(shell.trace.machine.home)) : text;
}

function patternOf(word: Word, expansion: Expansion): Text {
  const pattern = word.parts
    ? joined(word.parts.map((part) => partPattern(part, expansion)))
    : (): string => QUOTED + escapePattern(word.value);
  return () => withHome(word, expansion, pattern(), escapePattern);
}

export function expandParts(parts: readonly WordPart[], expansion: Expansion): Text {
  return joined(parts.map((part) => valueOf(part, expansion)));
}

/** A word where the shell neither splits nor globs, as in an assignment. Its substitutions run at once. */
export function expandText(word: Word, expansion: Expansion): Text {
  const text = word.parts ? expandParts(word.parts, expansion) : (): string => word.value;
  return () => withHome(word, expansion, text());
}

/** The arguments that words turn into. Their substitutions run at once; globs are expanded only on demand. */
export function expandWords(words: readonly Word[], expansion: Expansion): () => string[] {
  const { cwd, trace } = expansion.shell;
  const patterns = words.map((word) => patternOf(word, expansion));
  let fields: string[] | undefined;
  return () =>
    (fields ??= patterns
      .flatMap((pattern) => expandBraces(pattern()))
      .flatMap(splitFields)
      .flatMap((field) => expandGlob(field.replaceAll(QUOTED, ''), cwd, trace.machine)));
}

function splitFields(pattern: string): string[] {
  const blanked = pattern.replace(/\\./gs, '__');
  return [...blanked.matchAll(/\S+/g)].map(({ index, 0: { length } }) =>
    pattern.slice(index, index + length),
  );
}
