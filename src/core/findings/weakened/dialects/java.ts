import { codeAt, SLASH_COMMENT, type Chain, type Token } from '../tokens';
import { asSkip, bracedFunction, calls, seek, type Dialect } from './dialect';

const TEST = /(?:^|\.)(?:Test|ParameterizedTest|RepeatedTest|TestFactory)$/;
const DISABLED = /(?:^|\.)(?:Ignore|Disabled\w*|Enabled(?:If|On|For|In)\w*)$/;
const ASSERTION = /(?:^|\.)(?:assert[A-Z]\w*|verify\w*|fail|andExpect)(?:\.|$)/;

export const java: Dialect = {
  testPath: /(?:(?:^|\/)(?:\w*[tT]ests?\/.*|Test[A-Z][^/]*)|(?:Tests?|IT|TestCase))\.java$/,
  lexicon: {
    comment: SLASH_COMMENT,
    string: /"""[^]*?(?:"""|$)|"(?:\\.|[^\\"\n])*"|'(?:\\.|[^\\'\n])*'/y,
  },
  tests: (tokens, chains) =>
    annotations(tokens, chains, TEST).flatMap(({ from }) => bracedFunction(tokens, from)),
  assertions: (tokens, chains) =>
    chains.flatMap(({ path, from, to, call }) => {
      if (path === 'assert') return [{ from, to: seek(tokens, from, ';', '}') }];
      return call !== undefined && ASSERTION.test(path) ? [{ from, to }] : [];
    }),
  skips: (tokens, chains) =>
    [
      ...annotations(tokens, chains, DISABLED),
      ...annotations(tokens, chains, TEST).filter((chain) => isSwitchedOff(tokens, chain)),
      ...calls(chains, /(?:^|\.)assume(?:True|False|That)(?:\.|$)/),
    ]
      .sort((a, b) => a.from - b.from)
      .map(asSkip),
};

function annotations(tokens: Token[], chains: Chain[], name: RegExp): Chain[] {
  return chains.filter(({ from, path }) => codeAt(tokens, from - 1) === '@' && name.test(path));
}

/** TestNG's `@Test(enabled = false)`. */
function isSwitchedOff(tokens: Token[], { from, to }: Chain): boolean {
  return tokens
    .slice(from, to)
    .some((token, offset) => token.text === 'enabled' && codeAt(tokens, from + offset + 2) === 'false');
}
