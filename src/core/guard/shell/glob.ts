import picomatch from 'picomatch/posix.js';
import { isKnown, joinPath, resolvePath, type Machine } from '../machine';

// In a pattern, a backslash marks the next character as plain text.

const MAX_ALTERNATIVES = 512;
const MAX_PATTERN = 1024;

export function escapePattern(text: string): string {
  return text.replace(/[\\*?[\]{}(),|\s]/g, '\\$&');
}

export function unescapePattern(pattern: string): string {
  return pattern.replace(/\\(.)/gs, '$1');
}

export function isGlob(pattern: string): boolean {
  return /[*?]|\[.+\]|[@+!]\(/.test(pattern.slice(0, MAX_PATTERN).replace(/\\./gs, '_'));
}

/** The first innermost `{a,b}` or `{1..3}`, with escaped characters blanked so that they cannot match. */
function firstBraces(pattern: string): { start: number; end: number; choices: string[] } | undefined {
  const match = /\{(?:(\d{1,3})\.\.(\d{1,3})|[^{},]*,[^{}]*)\}/.exec(pattern.replace(/\\./gs, '__'));
  if (!match) return undefined;
  const [{ length }, first, last] = match;
  const [start, end] = [match.index, match.index + length];
  const choices = first
    ? Array.from({ length: Math.abs(Number(last) - Number(first)) + 1 }, (_, n) =>
        String(Math.min(Number(first), Number(last)) + n).padStart(first.length, '0'),
      )
    : pattern.slice(start + 1, end - 1).split(/(?<!\\),/);
  return { start, end, choices };
}

export function expandBraces(pattern: string): string[] {
  const finished = new Set<string>();
  const waiting = [pattern];
  for (let next = waiting.pop(), steps = 0; next !== undefined; next = waiting.pop(), steps++) {
    const word = next;
    const braces = steps < MAX_ALTERNATIVES && word.length < MAX_PATTERN ? firstBraces(word) : undefined;
    if (!braces) finished.add(word);
    else
      waiting.push(
        ...braces.choices.reverse().map((it) => word.slice(0, braces.start) + it + word.slice(braces.end)),
      );
  }
  return [...finished];
}

/** With `slashes`, a `*` also matches `/`, as in `find -path`, git's pathspecs and `${name#pattern}`. */
export function matcher(
  pattern: string,
  { nocase = false, dot = true, slashes = false } = {},
): (text: string) => boolean {
  if (pattern === '' || pattern.length > MAX_PATTERN) return () => false;
  const flatten = (text: string): string => (slashes ? text.replaceAll('/', '\uFFFF') : text);
  const matches = picomatch(flatten(pattern), { nocase, dot, nobrace: true, nonegate: true, posix: true });
  return (text) => matches(flatten(text));
}

/** The paths that a shell would put in the pattern's place: the pattern itself when nothing matches. */
export function expandGlob(pattern: string, cwd: string, machine: Machine): string[] {
  if (!isGlob(pattern) || !isKnown(pattern)) return [unescapePattern(pattern)];
  const absolute = (path: string): string => resolvePath(machine, cwd, path);
  let found = [pattern.startsWith('/') ? '/' : ''];
  const names = pattern.split('/').filter((name) => name !== '');
  for (const name of names) {
    const matches = isGlob(name) ? matcher(name, { nocase: machine.foldsCase, dot: false }) : undefined;
    found = found.flatMap((folder) =>
      (matches ? machine.list(absolute(folder)).filter(matches) : [unescapePattern(name)]).map((entry) =>
        folder === '' ? entry : joinPath(folder, entry),
      ),
    );
  }
  if (pattern.endsWith('/'))
    found = found.filter((path) => machine.kind(absolute(path)) === 'folder').map((path) => `${path}/`);
  else if (!isGlob(names.at(-1) ?? '')) found = found.filter((path) => machine.kind(absolute(path)));
  return found.length > 0 ? found : [unescapePattern(pattern)];
}
