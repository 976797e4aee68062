export function addTo<T>(groups: Map<string, T[]>, key: string, item: T): void {
  if (!groups.get(key)?.push(item)) groups.set(key, [item]);
}

/** Items whose key is undefined are left out. */
export function groupBy<T>(items: readonly T[], keyOf: (item: T) => string | undefined): Map<string, T[]> {
  const groups = new Map<string, T[]>();
  for (const item of items) {
    const key = keyOf(item);
    if (key !== undefined) addTo(groups, key, item);
  }
  return groups;
}
