export type Tone = 'neutral' | 'info' | 'good' | 'warning' | 'bad';

const UNITS = [
  ['day', 86_400_000],
  ['hour', 3_600_000],
  ['minute', 60_000],
] as const;

export const capitalised = (text: string): string => text.charAt(0).toUpperCase() + text.slice(1);

/** Not by `Intl`, whose first use would hold up the first frame. */
export const numeral = (count: number): string => String(count).replace(/\B(?=(\d{3})+$)/g, ',');

/** In the largest unit that fits, such as `3h`. */
export function duration(ms: number): string {
  const [unit, size] = UNITS.find(([, length]) => ms >= length) ?? ['second', 1000];
  return `${Math.max(0, Math.round(ms / size))}${unit.charAt(0)}`;
}
