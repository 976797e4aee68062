const BLOCK = /\{\{#(\w+)\}\}\s*([^]*?)\s*\{\{\/\1\}\}(\s*)/g;

/**
 * Fills `{{name}}`, and keeps `{{#name}}…{{/name}}` only where that value is not empty. Values are inserted as
 * they are, and never read as template.
 */
export function fill(template: string, values: Record<string, string | number | undefined>): string {
  return template
    .replace(BLOCK, (_, name: string, body: string, gap: string) => (values[name] ? body + gap : ''))
    .replace(/\{\{(\w+)\}\}/g, (_, name: string) => String(values[name] ?? ''));
}

/** A code block that nothing in `text` can close. */
export function fenced(text: string, language = ''): string {
  const longest = (text.match(/`+/g) ?? []).reduce((most, run) => Math.max(most, run.length), 2);
  const fence = '`'.repeat(longest + 1);
  return `${fence}${language}\n${text.replace(/\n$/, '')}\n${fence}`;
}

export function bullets(items: readonly string[]): string {
  return items.map((item) => `- ${item.replaceAll('\n', '\n  ')}`).join('\n');
}
