/** Makes a test of whether each word of a query is in one of some texts, whatever the case. */
export function holdsWords(query: string): (...texts: string[]) => boolean {
  const words = query
    .split(/\s+/)
    .filter(Boolean)
    .map((word) => new RegExp(word.replace(/[$()*+./?[\\\]^{|}]/g, '\\$&'), 'iu'));
  return (...texts) => words.every((word) => texts.some((text) => word.test(text)));
}

/** The search of every front end: over a task file's name and its whole text. */
export function searchFor(query: string): (path: string, text: string) => boolean {
  const holds = holdsWords(query);
  return (path, text) => holds(text, path.slice(path.lastIndexOf('/') + 1));
}
