const BEGIN = '<!-- workgate:begin -->';
const END = '<!-- workgate:end -->';
const BLOCK = new RegExp(`${BEGIN}\\r?\\n((?:(?!${BEGIN})[^])*?)${END}`);

/** What stands between Workgate's marks in a file that is otherwise the user's. */
export function readBlock(text: string): string | undefined {
  return BLOCK.exec(text)?.[1];
}

/** Replaces the block, or appends one, with the file's own line endings. */
export function writeBlock(text: string, content: string): string {
  const eol = text.includes('\r\n') ? '\r\n' : '\n';
  const block = `${BEGIN}\n${content}${END}`.replace(/\r?\n/g, eol);
  if (BLOCK.test(text)) return text.replace(BLOCK, () => block);
  const gap = text === '' ? '' : eol.repeat(text.endsWith('\n') ? 1 : 2);
  return text + gap + block + eol;
}
