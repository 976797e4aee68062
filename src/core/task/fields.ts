import { normalKey, readFrontMatter } from './front-matter';

/** Offsets into a file's text. `end` is exclusive. */
export interface Stretch {
  start: number;
  end: number;
}

/** A key of the front matter with its value, found by layout alone, so also while the YAML is half typed. */
export interface Field extends Stretch {
  /** As `normalKey` gives it. */
  key: string;
  valueStart: number;
}

const DEPENDENCY_KEYS = ['dependson', 'dependencies'];

export function fieldsOf(text: string): Field[] {
  const { span } = readFrontMatter(text);
  if (!span) return [];
  const matches = text.slice(span.start, span.end).matchAll(/^(([\w-]+)[ \t]*:).*(?:\r?\n[ \t-].*)*/gm);
  return Array.from(matches, ({ index, 0: whole, 1: opening = '', 2: key = '' }) => ({
    key: normalKey(key),
    start: span.start + index,
    valueStart: span.start + index + opening.length,
    end: span.start + index + whole.length,
  }));
}

export function isDependencies({ key }: Field): boolean {
  return DEPENDENCY_KEYS.includes(key);
}

/** The words of a field's value, without quotes, brackets or bullets. */
export function wordsOf(text: string, { valueStart, end }: Field): (Stretch & { word: string })[] {
  const matches = text.slice(valueStart, end).matchAll(/(?<=\s)#.*|[^\s,[\]"'-][^\s,[\]"']*/g);
  return Array.from(matches, ({ index, 0: word }) => ({
    word,
    start: valueStart + index,
    end: valueStart + index + word.length,
  })).filter(({ word }) => !word.startsWith('#'));
}

/** The field whose value holds the offset. */
export function fieldAt(text: string, offset: number): Field | undefined {
  return fieldsOf(text).find(({ valueStart, end }) => valueStart <= offset && offset <= end);
}

/** What a field's value names. */
export function namedBy(field: Field | undefined): 'task' | 'role' | undefined {
  if (field?.key === 'agent') return 'role';
  return field && (field.key === 'parent' || isDependencies(field)) ? 'task' : undefined;
}

/** The one stretch of `before` to replace, and with what, to get `after`. */
export function smallestEdit(before: string, after: string): Stretch & { text: string } {
  const most = Math.min(before.length, after.length);
  let [start, tail] = [0, 0];
  while (start < most && before[start] === after[start]) start++;
  while (tail < most - start && before.at(-1 - tail) === after.at(-1 - tail)) tail++;
  return { start, end: before.length - tail, text: after.slice(start, after.length - tail) };
}
