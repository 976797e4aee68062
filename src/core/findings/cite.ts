import { digest } from '../digest';
import { type Claim, type Finding, SEVERITIES } from './finding';

const MIN_PIECE = 6;

const squeeze = (text: string): string => text.replace(/\s+/g, '');

export function findingId(...identity: string[]): string {
  return `F-${digest(JSON.stringify(identity)).slice(0, 6)}`;
}

/** Where a quote starts and ends in a text, as line numbers, whatever its white space. */
function placesOf(quote: string, lines: string[]): { first: number; last: number }[] {
  const squeezed = lines.map(squeeze);
  const lineOfOffset = squeezed.flatMap((line, index) => new Array<number>(line.length).fill(index + 1));
  const [whole, places] = [squeezed.join(''), []] as [string, { first: number; last: number }[]];
  for (let at = whole.indexOf(quote); at >= 0; at = whole.indexOf(quote, at + quote.length)) {
    places.push({ first: lineOfOffset[at] ?? 1, last: lineOfOffset[at + quote.length - 1] ?? 1 });
  }
  return places;
}

function locate(
  { file, line, quote = '' }: Claim,
  text: string | undefined,
): Pick<Finding, 'citation' | 'line'> {
  if (file === undefined) return { citation: 'unanchored' };
  if (text === undefined) return { citation: 'missing', line };
  const lines = text.split('\n');
  if (squeeze(quote).length < 3)
    return { citation: (line ?? 1) > lines.length ? 'missing' : 'unanchored', line };
  // A quote that was shortened with an ellipsis is known by its longest piece.
  const [piece = ''] = squeeze(quote)
    .split(/\.{3}|…/)
    .sort((a, b) => b.length - a.length);
  const whole = placesOf(squeeze(quote), lines);
  const places = whole.length > 0 || piece.length < MIN_PIECE ? whole : placesOf(piece, lines);
  const cited = line ?? 0;
  if (places.some(({ first, last }) => first <= cited && cited <= last))
    return { citation: 'confirmed', line };
  const [nearest] = places.sort((a, b) => Math.abs(a.first - cited) - Math.abs(b.first - cited));
  return nearest ? { citation: 'drifted', line: nearest.first } : { citation: 'missing', line };
}

/** Checks a claim against the text of the file that it cites (`undefined` if there is none), and names it. */
export function cite(source: string, claim: Claim, text: string | undefined): Finding {
  const place = locate(claim, text);
  const isAnchored = place.citation === 'confirmed' || place.citation === 'drifted';
  const about = isAnchored ? squeeze(claim.quote ?? '') : squeeze(claim.message).toLowerCase();
  return { id: findingId(claim.file ?? '', about), source, ...claim, ...place };
}

/** Two findings about the same thing as one: the graver, saying what both said. */
export function merged(a: Finding, b: Finding): Finding {
  const [graver, other] = SEVERITIES.indexOf(b.severity) < SEVERITIES.indexOf(a.severity) ? [b, a] : [a, b];
  return graver.message.includes(other.message)
    ? graver
    : { ...graver, message: `${graver.message}\n${other.message}` };
}

export function withoutDuplicates(findings: readonly Finding[]): Finding[] {
  const byId = new Map<string, Finding>();
  for (const finding of findings) byId.set(finding.id, merged(byId.get(finding.id) ?? finding, finding));
  return [...byId.values()];
}
