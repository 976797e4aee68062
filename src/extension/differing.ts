import { isDeepStrictEqual } from 'node:util';

/** The keys that only one of two maps has, or that have different values. */
export function differing<T>(a = new Map<string, T>(), b = new Map<string, T>()): string[] {
  return [...new Set([...a.keys(), ...b.keys()])].filter((key) => !isDeepStrictEqual(a.get(key), b.get(key)));
}
