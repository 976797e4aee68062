import { after, codeAt, SLASH_COMMENT } from '../tokens';
import { asSkip, calls, seek, type Dialect } from './dialect';

const ASSERTION =
  /^(?:(?:t|tb|f)\.(?:Errorf?|Fatalf?|Fail|FailNow)$|(?:assert|require|Expect)(?:[A-Z.]|$)(?!New$)|(?:s|suite)\.(?:Require|Assert|Equal|NoError|True|False))/;

export const go: Dialect = {
  testPath: /_test\.go$/,
  lexicon: { comment: SLASH_COMMENT, string: /`[^`]*(?:`|$)|"(?:\\.|[^\\"\n])*"|'(?:\\.|[^\\'\n])*'/y },
  tests: (tokens) =>
    tokens.flatMap((_, from) => {
      if (codeAt(tokens, from) !== 'func') return [];
      const at = codeAt(tokens, from + 1) === '(' ? after(tokens, from + 1) : from + 1;
      const name = codeAt(tokens, at);
      if (!/^(?:Test|Fuzz|Example)(?![a-z]|Main$)/.test(name) || codeAt(tokens, at + 1) !== '(') return [];
      const body = seek(tokens, at, '{');
      return [{ name, at, body, from, to: after(tokens, body) - 1 }];
    }),
  assertions: (_, chains) => calls(chains, ASSERTION),
  skips: (_, chains) => calls(chains, /^(?:t|tb|f|\w+\.T)\.(?:Skipf?|SkipNow)$/).map(asSkip),
};
