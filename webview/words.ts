export type Tone = 'neutral' | 'info' | 'good' | 'warning' | 'bad';

const UNITS = [
  ['day', 86_400_000],
  ['hour', 3_600_000],
  ['minute', 60_000],
] as const;

export const capitalised = (text: string): string => text.charAt(0).toUpperCase() + text.slice(1);

export const numeral = (count: number): string => count.toLocaleString('en');

export function counted(count: number, noun: string): string {
  return `${numeral(count)} ${noun}${count === 1 ? '' : 's'}`;
}

/** In the largest unit that fits, such as `3h`. */
export function duration(ms: number): string {
  const [unit, size] = UNITS.find(([, length]) => ms >= length) ?? ['second', 1000];
  return `${Math.max(0, Math.round(ms / size))}${unit.charAt(0)}`;
}

/** The first few of a list, and how many more there are. */
export function someOf(items: readonly string[], limit = 3): string {
  const rest = items.length - limit;
  return items.slice(0, limit).join(', ') + (rest > 0 ? ` and ${numeral(rest)} more` : '');
}
