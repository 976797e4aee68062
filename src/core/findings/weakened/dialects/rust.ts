import { after, codeAt, SLASH_COMMENT, type Span, type Token } from '../tokens';
import { asSkip, bracedFunction, calls, type Dialect } from './dialect';

export const rust: Dialect = {
  testPath: /(?:^|\/)(?:tests\/.*|(?:[^/]*_)?tests?)\.rs$/,
  mixedPath: /\.rs$/,
  lexicon: {
    comment: SLASH_COMMENT,
    string: /b?r(#*)"[^]*?(?:"\1|$)|"(?:\\[^]|[^\\"])*(?:"|$)|'(?:\\.[^'\n]{0,8}|[^\\'\n])'/uy,
  },
  tests: (tokens) =>
    attributes(tokens, /^(?:(?:\w+::)*(?:test|rstest|test_case|wasm_bindgen_test))(?:\(|$)/).flatMap(
      ({ from }) => bracedFunction(tokens, from),
    ),
  assertions: (_, chains) => calls(chains, /^(?:prop_)?assert(?:_|$)/),
  skips: (tokens) => attributes(tokens, /^ignore\b|^cfg_attr\(.*,ignore\b|^cfg\(any\(\)\)$/).map(asSkip),
};

function attributes(tokens: Token[], pattern: RegExp): Span[] {
  return tokens.flatMap((_, from) => {
    if (codeAt(tokens, from) !== '#' || codeAt(tokens, from + 1) !== '[') return [];
    const to = after(tokens, from + 1) - 1;
    const inside = tokens.slice(from + 2, to).map((token) => (token.kind === 'string' ? '' : token.text));
    return pattern.test(inside.join('')) ? [{ from, to }] : [];
  });
}
