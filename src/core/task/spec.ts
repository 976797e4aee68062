import { digest } from '../digest';
import { BOX } from './boxes';
import { readFrontMatter } from './front-matter';
import { type Block, markdown, type Outline, outlineOf, type Section, type SectionKind } from './outline';
import type { TaskHead } from './task';

const SPEC_KINDS: SectionKind[] = ['spec', 'criteria', 'out-of-scope', 'questions'];

function specSections(outline: Outline): Section[] {
  return outline.sections.filter((section) => SPEC_KINDS.includes(section.kind));
}

/** What a reader takes from a block: its words and links, without ticks, emphasis, escapes or wrapping. */
function wordsOf(block: Block): string {
  let text = block.kind === 'item' ? block.text.replace(BOX, '').trimStart() : block.text;
  if (block.kind !== 'literal' && /[*_\\&<[`]/.test(text)) {
    const pieces = markdown.parseInline(text, {})[0]?.children ?? [];
    text = pieces
      .map((piece) => {
        if (piece.type.endsWith('break')) return ' ';
        return (
          piece.content +
          String(piece.attrGet('href') ?? piece.attrGet('src') ?? (piece.tag === 's' ? '~~' : ''))
        );
      })
      .join('');
  }
  return text
    .replace(/\s{2,}|[^\S ]/g, ' ')
    .trim()
    .normalize('NFC');
}

export function specDigestOf(head: TaskHead, outline: Outline): string {
  const sections = specSections(outline).map((section) => [
    section.kind,
    section.blocks.map(wordsOf).filter(Boolean),
  ]);
  return digest(JSON.stringify([sections, head.scope.toSorted(), head.mustNotTouch.toSorted()]));
}

/** A task file without its front matter. */
export function bodyOf(text: string): string {
  return text.slice(readFrontMatter(text).bodyStart);
}

/** The markdown that a spec approval covers, unticked, for showing what changed since. */
export function specTextOf(head: TaskHead, text: string): string {
  const body = bodyOf(text);
  const lines = body.split(/\r\n?|\n/);
  const covered = new Set<number>();
  for (const section of specSections(outlineOf(body))) {
    for (let line = section.line; line <= section.end; line++) covered.add(line);
  }
  const spec = lines.filter(
    (line, index) => covered.has(index) && (covered.has(index + 1) || line.trim() === ''),
  );
  const limits = [`scope: ${head.scope.join(', ')}`, `must_not_touch: ${head.mustNotTouch.join(', ')}`];
  return (
    [...limits, '', ...spec]
      .join('\n')
      .replace(/^(\s*(?:[-*+]|\d+[.)])\s+)\[[xX]\]/gm, '$1[ ]')
      .trimEnd() + '\n'
  );
}
