import { after, codeAt, SLASH_COMMENT, type Chain, type Token } from '../tokens';
import { calls, seek, type Declaration, type Dialect, type Skip } from './dialect';

const MODIFIERS = 'skip|only|each|for|concurrent|sequential|serial|skipIf|runIf|fails?|failing|fixme|ignore';
const TEST = new RegExp(`^(?:[xf]?it|x?test|specify|Deno\\.test)(?:\\.(?:${MODIFIERS}))*$`);
const BLOCK = /^(?:[xf]?(?:it|describe)|x?(?:test|context)|specify|suite|Deno\.test|t\.test)(?:\.|$)/;
const SKIPPED = /^x|\.(?:skip|skipIf|runIf|fails?|failing|fixme|ignore)(?:\.|$)/;
const FOCUSED = /^f|\.only(?:\.|$)/;
const SKIP_CALL = /^(?:(?:this|t|ctx|context|testInfo)\.(?:skip|todo)|pending|skip)$/;
const OPTIONS: Partial<Record<string, Skip['kind']>> = { skip: 'skip', todo: 'skip', only: 'only' };
const TAP =
  'is|not|ok|true|false|truthy|falsy|like|regex|match|same|\\w*[eE]qual|throws\\w*|rejects|snapshot';
const ASSERTION = new RegExp(
  `^(?:(?:t\\.|chai\\.|sinon\\.|fc\\.)?assert|expect(?!\\.(?:any|anything|extend|\\w+Containing|\\w+Matching))` +
    `(?:[A-Z.]|$)|t\\.(?:${TAP})$|(?:deep|strict|deepStrict)Equal$)|\\.(?:should|expect)(?:\\.|$)`,
);

const BY_NAME = /[._-](?:test|spec|cy)\.\w+$|(?:^|\/)__tests__\//;
const folderOf = (path: string): string => path.replace(/[^/]*$/, '');

const SUBSTITUTION = /\$\{(?:[^{}`]|`(?:\\[^]|[^\\`])*`|\{[^{}`]*\})*\}/.source;
const TEMPLATE = `\`(?:\\\\[^]|${SUBSTITUTION}|[^\\\\\`])*(?:\`|$)`;

export const javascript: Dialect = {
  testPath:
    /(?:(?:^|[/._-])(?:tests?|spec|cy)|(?:^|\/)test[-_][^/]*|(?:^|\/)(?:tests?|__tests__|specs?|e2e)\/.*)\.[cm]?[jt]sx?$/,
  // Some runners take every file of a folder, so only a new name in the same folder tells.
  hides: (from, to) => BY_NAME.test(from) && !BY_NAME.test(to) && folderOf(from) === folderOf(to),
  lexicon: {
    comment: SLASH_COMMENT,
    string: new RegExp(`${/"(?:\\[^]|[^\\"\n])*"|'(?:\\[^]|[^\\'\n])*'/.source}|${TEMPLATE}`, 'y'),
    pattern: /\/(?!>)(?:\\.|\[(?:\\.|[^\\\]\n])*\]|[^\\/[\n])+\//y,
  },
  tests: (tokens, chains) => calls(chains, TEST).flatMap((chain) => declaration(tokens, chain)),
  assertions: (_, chains) => calls(chains, ASSERTION),
  skips: (tokens, chains) =>
    chains.flatMap((chain) => {
      const kind = skipKind(tokens, chain);
      return kind ? [{ kind, from: chain.from, to: chain.to }] : [];
    }),
};

function declaration(tokens: Token[], { from, to, call = to }: Chain): Declaration[] {
  const inside = tokens.slice(call + 1, to);
  const hasFunction = inside.some((token) => token.text === '>' || token.text === 'function');
  if (inside[0]?.kind !== 'string' && !hasFunction) return [];
  const body = Math.min(seek(tokens, call + 1, ',', ')'), to);
  const name = tokens.slice(call + 1, body).map((token) => token.text);
  return [{ name: name.join(''), at: from, body, from, to }];
}

function skipKind(tokens: Token[], { path, call, to }: Chain): Skip['kind'] | undefined {
  if (call !== undefined && SKIP_CALL.test(path)) return 'skip';
  if (!BLOCK.test(path)) return undefined;
  const isTitled = call !== undefined && tokens[call + 1]?.kind === 'string';
  if (!path.includes('.') && !isTitled) return undefined;
  if (SKIPPED.test(path)) return 'skip';
  if (FOCUSED.test(path)) return 'only';
  return isTitled ? optionKind(tokens, call + 3, to) : undefined;
}

/** Reads the options object that follows a title, as in `test('x', { skip: true }, …)`. */
function optionKind(tokens: Token[], open: number, limit: number): Skip['kind'] | undefined {
  if (codeAt(tokens, open) !== '{') return undefined;
  const end = Math.min(after(tokens, open), limit);
  for (let index = open + 1; index < end; index = after(tokens, index)) {
    const word = codeAt(tokens, index);
    if (Object.hasOwn(OPTIONS, word) && codeAt(tokens, index + 2) !== 'false') return OPTIONS[word];
  }
  return undefined;
}
