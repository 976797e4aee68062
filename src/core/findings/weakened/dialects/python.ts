import { after, codeAt, type Span, type Token } from '../tokens';
import { asSkip, calls, type Declaration, type Dialect } from './dialect';

const ASSERTION = /(?:^|\.)assert(?:[A-Z_]|$)|^(?:pytest\.)?(?:raises|warns)$|^(?:self|pytest)\.fail$/;
const SKIP =
  /^(?:(?:pytest\.)?mark\.(?:skip|skipif|xfail)|pytest\.(?:skip|xfail|importorskip)|self\.skipTest|(?:unittest\.)?(?:skipIf|skipUnless|expectedFailure|SkipTest)|unittest\.skip)$/;

const BY_NAME = /(?:^|\/)(?:test[^/]*|[^/]*_test)\.py$/;
/** A class that a runner collects, or that one which it collects may inherit from. */
const COLLECTED = /^Test|Base|Mixin/;

export const python: Dialect = {
  testPath: /(?:^|\/)(?:test_[^/]*|[^/]*_tests?|tests?|conftest|tests?\/.*)\.py$/,
  hides: (from, to) => BY_NAME.test(from) && !BY_NAME.test(to),
  lexicon: {
    comment: /#.*/y,
    string: /("""|''')(?:\\[^]|[^\\])*?(?:\1|$)|"(?:\\[^]|[^\\"\n])*"|'(?:\\[^]|[^\\'\n])*'/y,
  },
  tests,
  assertions: (tokens, chains) =>
    [
      ...statements(tokens).filter(({ from }) => codeAt(tokens, from) === 'assert'),
      ...calls(chains, ASSERTION).filter(({ from }) => !/^(?:assert|def)$/.test(lead(tokens, from))),
    ].sort((a, b) => a.from - b.from),
  skips: (tokens, chains) =>
    chains
      .filter(({ path, from }) => SKIP.test(path) || (path === 'skip' && codeAt(tokens, from - 1) === '@'))
      .filter(
        ({ from }) => !/^(?:import|,)$/.test(codeAt(tokens, from - 1)) || codeAt(tokens, from + 1) === '.',
      )
      .map(asSkip),
};

/** The keyword that a chain is, or directly follows. */
function lead(tokens: Token[], from: number): string {
  return codeAt(tokens, from) === 'assert' ? 'assert' : codeAt(tokens, from - 1);
}

/** Logical lines: brackets and backslashes join physical ones. */
function statements(tokens: Token[]): Span[] {
  const spans: Span[] = [];
  for (let index = 0; index < tokens.length; index = after(tokens, index)) {
    const current = spans.at(-1);
    const to = after(tokens, index) - 1;
    const continues = tokens[index]?.line === tokens[index - 1]?.line || codeAt(tokens, index - 1) === '\\';
    if (current && continues) current.to = to;
    else spans.push({ from: index, to });
  }
  return spans;
}

function tests(tokens: Token[]): Declaration[] {
  const found: Declaration[] = [];
  let open: { test: Declaration; column: number } | undefined;
  let decorators: number | undefined;
  let isCollected = true;
  for (const { from, to } of statements(tokens)) {
    const column = tokens[from]?.column ?? 0;
    if (open && column > open.column) {
      open.test.to = to;
      continue;
    }
    open = undefined;
    const at = from + (codeAt(tokens, from) === 'async' ? 2 : 1);
    const name = codeAt(tokens, at);
    if (column === 0)
      isCollected =
        codeAt(tokens, from) !== 'class' || COLLECTED.test(name) || codeAt(tokens, at + 1) === '(';
    if (isCollected && codeAt(tokens, at - 1) === 'def' && name.startsWith('test')) {
      open = { test: { name, at, body: at + 1, from: decorators ?? from, to }, column };
      found.push(open.test);
    }
    decorators = codeAt(tokens, from) === '@' ? (decorators ?? from) : undefined;
  }
  return found;
}
