export function plural(count: number, one: string, many = `${one}s`): string {
  return `${count} ${count === 1 ? one : many}`;
}

/** Names the first few items, so that a message stays one line on any board. */
export function some(items: readonly string[], most = 5): string {
  const shown = items.slice(0, most).join(', ');
  return items.length > most ? `${shown} and ${items.length - most} more` : shown;
}

// eslint-disable-next-line no-control-regex -- these are what it removes
const CONTROLS = /[\0-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]/g;

/** Text with no character that a terminal would act on. Line feeds and tabs stay. */
export function printable(text: string): string {
  return text.replace(/\r\n?/g, '\n').replace(CONTROLS, '');
}

export function oneLine(text: string): string {
  return (/[^ -~]| {2}/.test(text) ? printable(text).replace(/\s+/g, ' ') : text).trim();
}

/** A word for a command line that is shown to be copied. */
export function shellWord(word: string): string {
  return /^[\p{L}\p{N}_@%+=:,./-]+$/u.test(word) ? word : `'${word.replaceAll("'", `'\\''`)}'`;
}

/** False where the file was not UTF-8, so that writing this text back would damage it. */
export function isWholeText(text: string): boolean {
  return !/[\ufffd\0]/.test(text);
}
