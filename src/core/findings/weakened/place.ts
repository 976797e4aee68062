import type { Claim } from '../finding';

/** A line of one version of a file. What was removed is cited in the old version. */
export interface Place {
  file: string;
  line: number;
  quote: string;
}

const MAX_QUOTE = 200;

export function placesIn(file: string, source: string): (line: number) => Place {
  const lines = source.split('\n');
  return (line) => ({ file, line, quote: (lines[line - 1] ?? '').trim().slice(0, MAX_QUOTE) });
}

/** The line that holds a character. */
export function placeAt(file: string, source: string, offset: number): Place {
  return placesIn(file, source)(source.slice(0, Math.max(offset, 0)).split('\n').length);
}

export function claim(place: Place, message: string): Claim {
  return { severity: 'major', message, ...place };
}
