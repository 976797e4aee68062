import MarkdownIt, { type Token } from 'markdown-it';
import { asTyped } from './front-matter';

export type SectionKind =
  'spec' | 'criteria' | 'out-of-scope' | 'questions' | 'plan' | 'todo' | 'verdict' | 'log';

/** Lines count from 0 at the start of the body, and `end` is exclusive. */
export interface Span {
  line: number;
  end: number;
}

/** A run of text: a paragraph, a list item's opening paragraph, a table cell, a subheading or a code block. */
export interface Block extends Span {
  kind: 'text' | 'item' | 'heading' | 'literal';
  text: string;
  /** How many lists it is inside. */
  depth: number;
}

export interface Section extends Span {
  kind: SectionKind;
  level: number;
  /** What follows the section's name in its heading. */
  suffix: string;
  /** The line after the heading. */
  contentLine: number;
  blocks: Block[];
}

export interface Outline {
  /** The first heading, unless that opens a section. */
  title: string | undefined;
  sections: Section[];
  /** A line nested so deeply that the parser gave up on it. */
  tooDeep: number | undefined;
}

const MAX_NESTING = 100;

/** With HTML on, a comment is a block of its own, as in the editor's preview. */
export const markdown = new MarkdownIt({ html: true });

const NAMES: [SectionKind, RegExp][] = [
  ['criteria', /^(?:(?:acceptance|success)[\s-]+criteri(?:a|on)\b|criteria\b(?!\s+\w)|acceptance$)/i],
  ['out-of-scope', /^out[\s-]+of[\s-]+scope\b/i],
  ['questions', /^open\s+questions?\b/i],
  ['spec', /^spec(?:ification)?\b/i],
  ['plan', /^(?:implementation\s+)?plan\b/i],
  ['todo', /^to[\s-]?dos?\b/i],
  ['verdict', /^verdict\b/i],
  ['log', /^log\b/i],
];
const EVERYDAY_WORDS: SectionKind[] = ['spec', 'plan', 'todo', 'log'];

function sectionNamed(
  heading: string,
  level: number,
  isFirst: boolean,
): Pick<Section, 'kind' | 'suffix'> | undefined {
  const name = heading.replace(/^[^\p{L}]+/u, '').replace(/[*_]/g, '');
  if (level === 2 && /^(description|goal)$/i.test(name)) return { kind: 'spec', suffix: '' };
  for (const [kind, pattern] of NAMES) {
    const match = pattern.exec(name);
    if (!match) continue;
    const suffix = name.slice(match[0].length);
    // "# Plan the move" is a title, and "#### Log output" groups criteria.
    const isProse = /^(\s+|-)[\p{L}\p{N}]/u.test(suffix);
    if (isProse && ((level === 1 && isFirst) || (level > 2 && EVERYDAY_WORDS.includes(kind))))
      return undefined;
    return { kind, suffix };
  }
  return undefined;
}

function withoutComments(text: string): string {
  if (!text.includes('<!--')) return text;
  return text.replace(/(`[^`]*`|\\<)|<!--[\s\S]*?(?:-->|$)/g, '$1').trim();
}

/** Finds the known sections of a task's body. Headings in code, quotes, lists and comments do not count. */
export function outlineOf(body: string): Outline {
  const tokens: Token[] = [];
  markdown.block.parse(asTyped(body), markdown, {}, tokens);

  const outline: Outline = { title: undefined, sections: [], tooDeep: undefined };
  let current: Section | undefined;
  let spec: Section | undefined;
  let [headings, quotes, depth, line, end] = [0, 0, 0, 0, 0];

  const add = (kind: Block['kind'], text: string): void => {
    current?.blocks.push({ kind, text, depth, line, end });
  };
  const onHeading = (text: string, level: number): void => {
    const named = sectionNamed(text, level, headings++ === 0);
    if (headings === 1 && !named) outline.title = text;
    if (spec && level <= spec.level) spec = undefined;
    if (named) {
      const { kind, suffix } = named;
      outline.sections.push((current = { kind, suffix, level, line, end, contentLine: end, blocks: [] }));
      if (named.kind === 'spec') spec = current;
      return;
    }
    // A subheading of Spec that follows the criteria is part of Spec again.
    if (current && level <= current.level) current = spec;
    add('heading', text);
  };

  tokens.forEach((token, index) => {
    if (token.map) {
      line = token.map[0];
      end = token.map[1];
    }
    if (token.level >= MAX_NESTING - 1) outline.tooDeep ??= line;
    if (token.type === 'blockquote_open' || token.type === 'blockquote_close') quotes += token.nesting;
    else if (token.type === 'list_item_open' || token.type === 'list_item_close') depth += token.nesting;
    else if (token.type === 'fence' || token.type === 'code_block') add('literal', token.content);
    else if (token.type === 'html_block') add('literal', withoutComments(token.content));
    else if (token.type === 'inline') {
      const opener = tokens[index - 1];
      const text = withoutComments(token.content);
      if (opener?.type === 'heading_open' && opener.level === 0) {
        end = opener.map?.[1] ?? end;
        onHeading(text, Number(opener.tag.slice(1)));
      } else if (quotes > 0) add('literal', text);
      else add(tokens[index - 2]?.type === 'list_item_open' ? 'item' : 'text', text);
    }
    if (current && token.map && token.type !== 'heading_open') current.end = Math.max(current.end, end);
  });
  return outline;
}

export function blocksOf(outline: Outline, kind: SectionKind): Block[] {
  return outline.sections.filter((section) => section.kind === kind).flatMap(({ blocks }) => blocks);
}
