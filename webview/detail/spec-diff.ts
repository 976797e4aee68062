import { diffWordsWithSpace } from 'diff';

export interface Piece {
  kind: 'same' | 'added' | 'removed';
  text: string;
}

/** Past this many edits a word diff is slow to find and no help to read, so both versions show whole. */
const MAX_EDITS = 1000;
/** Lines kept on each side of an edit, the rest of its own line included. */
const CONTEXT = 3;

function folded(text: string, first: boolean, last: boolean): string {
  const lines = text.split('\n');
  const [head, tail] = [first ? 0 : CONTEXT, last ? 0 : CONTEXT];
  if (lines.length <= head + tail + 1) return text;
  return [...lines.slice(0, head), '⋯', ...lines.slice(lines.length - tail)].join('\n');
}

/** Word by word, with the text far from any edit folded away. */
export function diffSpec(approved: string, current: string): Piece[] {
  const changes = diffWordsWithSpace(approved, current, { maxEditLength: MAX_EDITS });
  if (!changes) {
    return [
      { kind: 'removed', text: `${approved}\n` },
      { kind: 'added', text: current },
    ];
  }
  return changes.map(({ value, added, removed }, index) =>
    added || removed
      ? { kind: added ? 'added' : 'removed', text: value }
      : { kind: 'same', text: folded(value, index === 0, index === changes.length - 1) },
  );
}
