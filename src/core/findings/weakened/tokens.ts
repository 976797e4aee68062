export interface Token {
  kind: 'word' | 'string' | 'mark';
  /** A string's text has no quotes or escapes, so a formatter's choice of either changes nothing. */
  text: string;
  line: number;
  column: number;
  /** For a bracket, the index of its partner. */
  partner?: number;
}

/** Sticky patterns for the parts of a language inside which code does not count. */
export interface Lexicon {
  comment: RegExp;
  string: RegExp;
  /** A literal that opens with a mark that is an operator after a value. */
  pattern?: RegExp;
}

/** Token indexes, both ends included. */
export interface Span {
  from: number;
  to: number;
}

export const SLASH_COMMENT = /\/\/.*|\/\*[^]*?(?:\*\/|$)/y;

const SPACE = /\s+/y;
const WORD = /[\p{L}\p{N}_$]+/uy;
const OPENERS: Partial<Record<string, string>> = { ')': '(', ']': '[', '}': '{' };
const LAYOUT = new Set(['(', ')', ',', ';', '\\']);

/** Never fails: source that does not compile still gives tokens. */
export function tokenize(source: string, lexicon: Lexicon): Token[] {
  const tokens: Token[] = [];
  let at = 0;
  let line = 1;
  let lineStart = 0;
  const match = (pattern: RegExp | undefined): string | undefined => {
    if (!pattern) return undefined;
    pattern.lastIndex = at;
    return pattern.exec(source)?.[0];
  };
  const emit = (kind: Token['kind'], raw: string | undefined): string | undefined => {
    if (raw === undefined) return undefined;
    const text = kind === 'string' ? raw.replace(/["'`\\]/g, '').replace(/\s+/g, ' ') : raw;
    tokens.push({ kind, text, line, column: at - lineStart });
    return raw;
  };

  while (at < source.length) {
    const raw =
      match(SPACE) ??
      match(lexicon.comment) ??
      emit('string', match(lexicon.string)) ??
      emit('word', match(WORD)) ??
      emit('string', endsValue(tokens.at(-1)) ? undefined : match(lexicon.pattern)) ??
      emit('mark', source.charAt(at)) ??
      '';
    for (let i = raw.indexOf('\n'); i >= 0; i = raw.indexOf('\n', i + 1)) {
      line += 1;
      lineStart = at + i + 1;
    }
    at += raw.length;
  }
  pairBrackets(tokens);
  return tokens;
}

function endsValue(token: Token | undefined): boolean {
  if (!token) return false;
  return token.kind === 'mark' ? ')]}<'.includes(token.text) : token.text !== 'return';
}

function pairBrackets(tokens: Token[]): void {
  const open: { token: Token; index: number }[] = [];
  tokens.forEach((token, index) => {
    if (token.kind !== 'mark') return;
    if ('([{'.includes(token.text)) open.push({ token, index });
    const last = open.at(-1);
    if (!last || last.token.text !== OPENERS[token.text]) return;
    open.pop();
    last.token.partner = index;
    token.partner = last.index;
  });
}

/** The word or mark at an index. Empty for a string, whose text must never be taken for code. */
export function codeAt(tokens: Token[], index: number): string {
  const token = tokens[index];
  return token && token.kind !== 'string' ? token.text : '';
}

/** The index after a token, or after the whole group that it opens. */
export function after(tokens: Token[], index: number): number {
  return Math.max(tokens[index]?.partner ?? index, index) + 1;
}

/** A run of names and calls, such as `expect(a).not.toBe(b)` or `assert_eq!(a, b)`. */
export interface Chain extends Span {
  /** Its names, joined by dots. */
  path: string;
  /** Where the arguments of its last call open. */
  call?: number;
}

/** Every chain, those inside another's arguments included, in order of their first token. */
export function chainsOf(tokens: Token[]): Chain[] {
  return tokens.flatMap((token, from) => {
    if (token.kind !== 'word' || codeAt(tokens, from - 1) === '.') return [];
    const chain: Chain = { from, to: from, path: token.text };
    for (;;) {
      const next = chain.to + 1;
      const mark = codeAt(tokens, next);
      if (mark === '.' && tokens[next + 1]?.kind === 'word') {
        chain.path += `.${codeAt(tokens, next + 1)}`;
        chain.to = next + 1;
      } else if (mark === '(' || (mark === '!' && codeAt(tokens, next + 1) === '(')) {
        chain.call = mark === '(' ? next : next + 1;
        chain.to = after(tokens, chain.call) - 1;
      } else if (tokens[next]?.kind === 'string' && chain.path.endsWith('.each')) {
        chain.to = next;
      } else return [chain];
    }
  });
}

/** A span's tokens without the punctuation that formatters add and remove. */
export function essence(tokens: Token[], { from, to }: Span): Token[] {
  return tokens.slice(from, to + 1).filter((token) => token.kind !== 'mark' || !LAYOUT.has(token.text));
}
