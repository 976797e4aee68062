import picomatch from 'picomatch/posix.js';

const WILD = /[*?[{]/;

/** A glob as people type it: with `./`, a leading or trailing slash, or backslashes. */
function tidy(glob: string): string {
  return glob
    .trim()
    .replaceAll('\\', '/')
    .replace(/^\.?\/+/, '')
    .replace(/\/+$/, '')
    .replace(/^\.?$/, '**');
}

const compiled = new Map<string, (path: string) => boolean>();

/** Most paths are ruled out by the glob's fixed start, before a pattern has to be built. */
function compile(glob: string): (path: string) => boolean {
  const prefix = /^[\w./-]*?(?=\/?(?:[^\w./-]|$))/.exec(glob)?.[0] ?? '';
  return (path) => {
    if (!path.startsWith(prefix)) return false;
    let test = compiled.get(glob);
    if (!test) {
      // Route groups such as `app/(auth)` are folder names, not alternatives.
      const pattern = glob.replace(/(?<![?*+@!])\(([^()|]*)\)/g, '\\($1\\)');
      compiled.set(
        glob,
        (test = picomatch(glob.includes('*') ? pattern : [pattern, `${pattern}/**`], {
          dot: true,
          flags: 's',
        })),
      );
    }
    return test(path);
  };
}

/** Matches paths against globs. A folder stands for all that is in it, and `!glob` takes paths out again. */
export function matcher(globs: readonly string[]): (path: string) => boolean {
  const include = globs.filter((glob) => !glob.startsWith('!')).map((glob) => compile(tidy(glob)));
  const exclude = globs.filter((glob) => glob.startsWith('!')).map((glob) => compile(tidy(glob.slice(1))));
  return (path) => include.some((test) => test(path)) && !exclude.some((test) => test(path));
}

/** The part of a glob before its first wildcard. */
export function fixedPrefix(glob: string): string {
  return tidy(glob).split(WILD, 1)[0] ?? '';
}

/** Plain paths at or under which every match lies, so that git can skip the rest. Empty means anywhere. */
export function placesOf(globs: readonly string[]): string[] {
  const places = globs
    .filter((glob) => !glob.startsWith('!'))
    .map((glob) => /^(?:\.?\w[\w.-]*(?:\/|$))*/.exec(tidy(glob))?.[0].replace(/\/$/, '') ?? '');
  return places.includes('') ? [] : places;
}

/** Whether some path could match both lists. Errs towards yes. */
export function overlaps(a: readonly string[], b: readonly string[]): boolean {
  return a.some((x) => b.some((y) => shapesOf(x).some((p) => shapesOf(y).some((q) => meet(p, q)))));
}

const shapes = new Map<string, string[][]>();

/** A glob's alternatives, each as path segments. */
function shapesOf(glob: string): string[][] {
  let known = shapes.get(glob);
  if (!known) {
    known = glob.startsWith('!') ? [] : alternatives(tidy(glob)).map(segments);
    shapes.set(glob, known);
  }
  return known;
}

function alternatives(glob: string, budget = 6): string[] {
  const group = /\{([^{}]*)\}/.exec(glob);
  if (!group) return [glob];
  if (budget === 0) return [`${glob.slice(0, glob.indexOf('{'))}*/**`];
  const options = (group[1] ?? '').split(',');
  return options.flatMap((option) =>
    alternatives(
      glob.replace(group[0], () => option),
      budget - 1,
    ),
  );
}

function segments(glob: string): string[] {
  const namesFolder = !/[*?]|[^/]\.[^/]*$/.test(glob);
  return (namesFolder ? `${glob}/**` : glob).split('/');
}

function meet(a: readonly string[], b: readonly string[]): boolean {
  let start = 0;
  for (; a[start] !== '**' && b[start] !== '**'; start++) {
    if (start === a.length || start === b.length) return a.length === b.length;
    if (!segmentsMeet(a[start], b[start])) return false;
  }
  // Between two `**`, or against one, anything can be made to fit: only the ends still decide.
  for (let i = a.length - 1, j = b.length - 1; a[i] !== '**' && b[j] !== '**'; i--, j--) {
    if (i < start || j < start || !segmentsMeet(a[i], b[j])) return false;
  }
  return true;
}

function segmentsMeet(a = '', b = ''): boolean {
  if (a === b) return true;
  if (!WILD.test(a)) return WILD.test(b) && compile(b)(a);
  if (!WILD.test(b)) return compile(a)(b);
  const [headA, headB] = [fixedPrefix(a), fixedPrefix(b)];
  const [tailA = '', tailB = ''] = [a, b].map((segment) => segment.split(/[*?\]]/).at(-1));
  return (
    (headA.startsWith(headB) || headB.startsWith(headA)) && (tailA.endsWith(tailB) || tailB.endsWith(tailA))
  );
}
