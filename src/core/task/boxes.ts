import type { Block, Outline, SectionKind, Span } from './outline';
import type { Box } from './task';

/** Brackets round at most one character, unless they open a link. */
export const BOX = /^\[([^\]]?)\](?![([])/u;

export interface PlacedBox extends Box, Span {
  /** False for a plain list item that stands in for a box. */
  boxed: boolean;
}

export function boxOf(block: Block): PlacedBox {
  const box = block.kind === 'item' ? BOX.exec(block.text) : null;
  return {
    text: block.text
      .slice(box?.[0].length ?? 0)
      .replace(/\s{2,}|[^\S ]/g, ' ')
      .trim(),
    checked: box?.[1]?.toLowerCase() === 'x',
    boxed: box !== null,
    line: block.line,
    end: block.end,
  };
}

/** Every box in the sections of a kind. A section with no boxes gives its top-level list items. */
export function boxesOf(outline: Outline, kind: SectionKind): PlacedBox[] {
  return outline.sections
    .filter((section) => section.kind === kind)
    .flatMap((section) => {
      const items = section.blocks.filter((block) => block.kind === 'item');
      const boxed = items.filter((item) => BOX.test(item.text));
      return (boxed.length > 0 ? boxed : items.filter((item) => item.depth === 1)).map(boxOf);
    });
}

/** Text that a template left for its user to replace. */
export function isPlaceholder(text: string): boolean {
  return /^[*_]*(<[^<>]*>|\{\{.*\}\}|todo|tbd|criterion \d+|\.{3}|…)?[*_.]*$/i.test(text);
}
