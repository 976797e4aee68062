const ID_IN_NAME =
  /^(?!\d{4}-\d\d-\d\d)(?:(?:[A-Z]+[-_]){2,3}|[A-Za-z]+[-_]?)?\d+(?:\.\d+)*[a-z]?(?=[-_ ]|$)/;

export function stemOf(path: string): string {
  return path.slice(path.lastIndexOf('/') + 1, -'.md'.length);
}

/** The id at the start of a file's name, if it has one. */
export function idInName(path: string): string | undefined {
  return ID_IN_NAME.exec(stemOf(path))?.[0];
}

/** Equal for ids that differ only in case or leading zeros. */
export function looseId(id: string): string {
  return id.toLowerCase().replace(/(?<!\d)0+(?=\d)/g, '');
}

/** The 7 of TASK-007. Undefined for an id with no prefix or no number. */
export function numberOf(id: string): string | undefined {
  return /^\D+(\d.*)$/.exec(looseId(id))?.[1];
}

/** A string that sorts naturally under `<`: TASK-9 before TASK-10. */
export function sortKey(id: string): string {
  return id
    .toLowerCase()
    .replace(/0*(\d+)/g, (_run, digits: string) => String.fromCharCode(48 + digits.length) + digits);
}

export function compareIds(a: string, b: string): number {
  const [x, y] = [sortKey(a), sortKey(b)];
  return x < y ? -1 : Number(x > y);
}

export function sortedById<T extends { id: string }>(items: readonly T[]): T[] {
  return items
    .map((item) => ({ item, key: sortKey(item.id) }))
    .sort((a, b) => (a.key < b.key ? -1 : Number(a.key > b.key)))
    .map(({ item }) => item);
}

/** The id after the highest one, in the style that most of the board uses. */
export function nextId(taken: Iterable<string>): string {
  const styles = new Map<string, { prefix: string; count: number; highest: bigint; width: number }>();
  for (const id of taken) {
    const [, prefix, digits] = /^([A-Za-z_-]*)(\d+)(?:\.\d+)*[a-z]?$/.exec(id) ?? [];
    if (prefix === undefined || digits === undefined) continue;
    const style = styles.get(prefix.toLowerCase()) ?? { prefix, count: 0, highest: -1n, width: 0 };
    if (BigInt(digits) > style.highest)
      Object.assign(style, { highest: BigInt(digits), width: digits.length });
    style.count++;
    styles.set(prefix.toLowerCase(), style);
  }
  const [usual] = [...styles.values()].sort((a, b) => b.count - a.count);
  return usual ? usual.prefix + String(usual.highest + 1n).padStart(usual.width, '0') : 'TASK-001';
}

export function fileNameOf(id: string, title: string): string {
  const words =
    title
      .normalize('NFC')
      .toLowerCase()
      .match(/[\p{L}\p{M}\p{N}]+/gu) ?? [];
  const slug = Array.from(words.join('-')).slice(0, 48).join('').replace(/-$/, '');
  return `${id}-${slug || 'task'}.md`;
}
