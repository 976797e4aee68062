import { after, codeAt, type Chain, type Lexicon, type Span, type Token } from '../tokens';

/** A test, from its first annotation to its end. */
export interface Declaration extends Span {
  name: string;
  /** The token to cite. */
  at: number;
  /** The first token after the name. */
  body: number;
}

/** A marker that keeps tests from running or failing. Its span overlaps the tests that it applies to. */
export interface Skip extends Span {
  kind: 'skip' | 'only';
}

/** What the tests of one language look like. Spans come in source order. */
export interface Dialect {
  /** Files that hold tests and what supports them. */
  testPath: RegExp;
  /** Files of the product that may hold tests too. */
  mixedPath?: RegExp;
  /** Whether a runner that finds tests in the one file would pass over the other, though it is a `testPath`. */
  hides?(from: string, to: string): boolean;
  lexicon: Lexicon;
  tests(tokens: Token[], chains: Chain[]): Declaration[];
  assertions(tokens: Token[], chains: Chain[]): Span[];
  skips(tokens: Token[], chains: Chain[]): Skip[];
}

export function calls(chains: Chain[], path: RegExp): Chain[] {
  return chains.filter((chain) => chain.call !== undefined && path.test(chain.path));
}

export function asSkip({ from, to }: Span): Skip {
  return { kind: 'skip', from, to };
}

/** No signature or statement has more parts than this. The limit keeps broken source from costing quadratic time. */
const REACH = 200;

/** The first of `marks` at or after an index, outside any group that opens on the way. */
export function seek(tokens: Token[], from: number, ...marks: string[]): number {
  let index = from;
  for (
    let steps = 0;
    steps < REACH && index < tokens.length && !marks.includes(codeAt(tokens, index));
    steps++
  )
    index = after(tokens, index);
  return index;
}

/** The braced function whose annotations or signature hold `marker`. */
export function bracedFunction(tokens: Token[], marker: number): Declaration[] {
  const open = seek(tokens, marker, '{', ';');
  if (codeAt(tokens, open) !== '{') return [];
  let from = marker;
  while (from > 0 && !['{', '}', ';'].includes(codeAt(tokens, from - 1))) {
    from = Math.min(tokens[from - 1]?.partner ?? from, from - 1);
  }
  let at = marker;
  for (let index = marker; index < open; index = after(tokens, index)) {
    if (codeAt(tokens, index) === '(' && tokens[index - 1]?.kind === 'word') at = index - 1;
  }
  return [{ name: codeAt(tokens, at), at, body: open, from, to: after(tokens, open) - 1 }];
}
