import { groupBy } from '../../group';
import type { Test } from './outline';

/** How much of two bodies must agree for one to be the other, renamed and edited. */
const SIMILAR = 0.6;
/** Comparing bodies is quadratic, so past this many comparisons only names and equal bodies pair. */
const MAX_COMPARISONS = 250_000;

/** The items for which `others` has no equal. Each of `others` answers for one item. */
export function without<T>(items: T[], others: T[], keyOf: (item: T) => string): T[] {
  const spare = groupBy(others, keyOf);
  return items.filter((item) => spare.get(keyOf(item))?.pop() === undefined);
}

const IDENTITIES: ((test: Test) => unknown[])[] = [
  (test) => [test.place.file, test.name, test.body],
  (test) => [test.name, test.body],
  (test) => [test.place.file, test.name],
  (test) => [test.body],
  (test) => [test.name],
];

/** Maps each old test to what it became, in whichever file and under whichever name. */
export function pairTests(before: Test[], after: Test[]): Map<Test, Test> {
  const pairs = new Map<Test, Test>();
  const free = new Set(after);
  const unpaired = (): Test[] => before.filter((test) => !pairs.has(test));
  const pair = (old: Test, now: Test | undefined): void => {
    if (!now) return;
    pairs.set(old, now);
    free.delete(now);
  };

  for (const identity of IDENTITIES) {
    const keyOf = (test: Test): string => JSON.stringify(identity(test));
    const candidates = groupBy([...free].reverse(), keyOf);
    for (const old of unpaired()) pair(old, candidates.get(keyOf(old))?.pop());
  }

  if (unpaired().length * free.size > MAX_COMPARISONS) return pairs;
  const candidates = [...free].map((test) => ({ test, phrases: phrasesOf(test) }));
  for (const old of unpaired()) {
    const phrases = phrasesOf(old);
    const [best] = candidates
      .filter(({ test }) => free.has(test))
      .map(({ test, phrases: other }) => ({ test, score: likeness(phrases, other) }))
      .filter(({ score }) => score >= SIMILAR)
      .sort((a, b) => b.score - a.score);
    pair(old, best?.test);
  }
  return pairs;
}

/** Neighbouring pairs of words. Marks are left out, because every test of a language shares them. */
function phrasesOf({ body }: Test): Set<string> {
  const words = body.filter((word) => /[\p{L}\p{N}-]/u.test(word));
  return new Set(words.slice(1).map((word, index) => `${words[index] ?? ''} ${word}`));
}

function likeness(a: Set<string>, b: Set<string>): number {
  let common = 0;
  for (const phrase of a) if (b.has(phrase)) common += 1;
  return (2 * common) / (a.size + b.size || 1);
}
