import type { Dialect, Skip } from './dialects/dialect';
import { go } from './dialects/go';
import { java } from './dialects/java';
import { javascript } from './dialects/javascript';
import { python } from './dialects/python';
import { rust } from './dialects/rust';
import { placesIn, type Place } from './place';
import { chainsOf, essence, tokenize, type Span, type Token } from './tokens';

export interface Assertion {
  /** The same however the assertion is laid out. */
  key: string;
  /** It asks next to nothing, such as only that a value exists. */
  loose: boolean;
  /** The names and values in it, without those of the assertion library. */
  subject: string[];
  /** For one outside any test: the other names in its file, among which is the function that holds it. */
  home?: ReadonlySet<string>;
  place: Place;
}

export interface Test {
  name: string;
  body: string[];
  /** Names of the functions that it calls. */
  callees: Set<string>;
  assertions: Assertion[];
  markers: Marker[];
  place: Place;
}

export interface Marker {
  kind: Skip['kind'];
  /** Identifies a marker that lies on no test. */
  key: string;
  tests: Test[];
  place: Place;
}

/** What one version of a file does to test the product. */
export interface Outline {
  tests: Test[];
  /** Assertions outside any test: in shared functions, or in a plain script. */
  shared: Assertion[];
  markers: Marker[];
}

const DIALECTS = [javascript, python, go, rust, java];
const NOT_RUN = /(?:^|\/)(?:node_modules|vendor|fixtures?|__fixtures__|testdata)\//;
const LOOSE =
  /\b(?:toBeDefined|toBeTruthy|not \. toBe(?:Null|Undefined)|assert(?:Is)?Not(?:None|Null)|isNotNull|NotNil|is not None|is_some|is_ok)\b/;
/** `assert.ok(x)` with nothing compared, an alternative that always holds, or any exception at all. */
const UNDEMANDING =
  /^(?:assert \. ok|self \. assertTrue) [^=<>!]*$|\b(?:or True|\| \| true)\b|[rR]aises (?:Base)?Exception\b/;
const CONSTANT = /^(?:[Tt]rue|[Ff]alse|\d+|self|t|expect|assert\w*|ok|to[A-Z]\w*|\w*[eE]quals?)$/;

export function dialectOf(path: string): Dialect | undefined {
  if (NOT_RUN.test(path)) return undefined;
  return DIALECTS.find(({ testPath, mixedPath }) => testPath.test(path) || mixedPath?.test(path));
}

export function outline(path: string, source: string, dialect: Dialect): Outline {
  const tokens = tokenize(source, dialect.lexicon);
  const chains = chainsOf(tokens);
  const placeOfLine = placesIn(path, source);
  const place = (index: number): Place => placeOfLine(tokens[index]?.line ?? 1);
  const words = (span: Span): string[] => essence(tokens, span).map((token) => token.text);

  const owners = new Array<Test | undefined>(tokens.length);
  const tests = outermost(dialect.tests(tokens, chains)).map(({ name, at, body, from, to }) => {
    const test: Test = {
      name,
      body: words({ from: body, to }),
      callees: new Set(),
      assertions: [],
      markers: [],
      place: place(at),
    };
    owners.fill(test, from, to + 1);
    return test;
  });
  for (const { from, path: callee, call } of chains) {
    if (call !== undefined) owners[from]?.callees.add(callee);
  }

  const shared: Assertion[] = [];
  const home = new Set<string>();
  const isAsserted = new Array<boolean>(tokens.length);
  for (const span of outermost(dialect.assertions(tokens, chains))) {
    isAsserted.fill(true, span.from, span.to + 1);
    const said = essence(tokens, span);
    if (isVacuous(said)) continue;
    const key = words(span).join(' ');
    const assertion = {
      key,
      loose: LOOSE.test(key) || UNDEMANDING.test(key),
      subject: said.flatMap(({ kind, text }) =>
        kind === 'mark' || CONSTANT.test(text) || LOOSE.test(text) ? [] : text,
      ),
      place: place(span.from),
    };
    const owner = owners[span.from];
    if (owner) owner.assertions.push(assertion);
    else shared.push({ ...assertion, home });
  }
  for (const [index, { kind, text }] of tokens.entries())
    if (kind === 'word' && !owners[index] && !isAsserted[index]) home.add(text);

  const markers = dialect.skips(tokens, chains).map(({ kind, from, to }) => {
    const covered = [...new Set(owners.slice(from, to + 1))].filter((test) => test !== undefined);
    const key = covered.length > 0 ? '' : words({ from, to }).join(' ');
    const marker = { kind, key, tests: covered, place: place(from) };
    for (const test of covered) test.markers.push(marker);
    return marker;
  });
  return { tests, shared, markers };
}

function outermost<S extends Span>(spans: S[]): S[] {
  let end = -1;
  return spans.filter(({ from, to }) => {
    if (from <= end) return false;
    end = to;
    return true;
  });
}

/** `expect(true).toBe(true)` and its kin compare constants, so they cannot stand in for a real assertion. */
function isVacuous(tokens: Token[]): boolean {
  const words = tokens.filter((token) => token.kind === 'word').map((token) => token.text);
  return words.some((word) => /^(?:true|\d+)$/i.test(word)) && words.every((word) => CONSTANT.test(word));
}
