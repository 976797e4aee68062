/** One side of an edit. */
export interface Blob {
  id: string;
  mode: string;
}

/** A file that differs between a commit and one of its parents. A side is absent where the file is. */
export interface Edit {
  path: string;
  before?: Blob;
  after?: Blob;
}

export interface Commit {
  id: string;
  parents: string[];
  subject: string;
  /** Its edits to the files asked about, against each parent in turn. A root commit has one list, against nothing. */
  edits: Edit[][];
}

/** The text of a blob that was read beforehand. */
export type TextOf = (blob: Blob) => string;

/** What a commit brings of its own: for a merge, the items that it has against every parent. */
export function inEvery<T>(lists: readonly T[][], keyOf: (item: T) => string): T[] {
  const [first = [], ...others] = lists;
  const keys = others.map((list) => new Set(list.map(keyOf)));
  return first.filter((item) => keys.every((each) => each.has(keyOf(item))));
}

export function ownEdits({ edits }: Commit): Edit[] {
  return inEvery(edits, ({ path }) => path);
}
