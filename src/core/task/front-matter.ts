import matter from 'gray-matter';
import jsYaml from 'js-yaml';
import type { Problem } from './task';

const MAX_FRONT_MATTER = 64 * 1024;

export interface FrontMatter {
  /** Scalars stay text, so `010` and `2026-01-02` survive. Keys are lower case, without `_` or `-`. */
  data: Map<string, unknown>;
  /** Offsets of the YAML between the fences; absent when the file has none. */
  span?: { start: number; end: number };
  /** Offset of the first character after the front matter. */
  bodyStart: number;
  problem?: Problem;
}

export function lineAt(text: string, offset: number): number {
  return text.slice(0, offset).split(/\r\n?|\n/).length;
}

/** Text with plain line ends, and with the spaces that pasting from a web page turns into no-break ones. */
export function asTyped(text: string): string {
  return /[\r\u00a0]/.test(text) ? text.replace(/\r\n?/g, '\n').replaceAll('\u00a0', ' ') : text;
}

export function normalKey(key: string): string {
  return /^[a-z]*$/.test(key) ? key : key.toLowerCase().replace(/[-_ ]/g, '');
}

const yaml = (source: string): object =>
  jsYaml.safeLoad(source, { schema: jsYaml.FAILSAFE_SCHEMA }) as object;

/** Never throws, and never runs what it reads: only plain YAML reaches the parser. */
export function readFrontMatter(text: string): FrontMatter {
  const data = new Map<string, unknown>();
  const open = /^\s*---[ \t]*([A-Za-z]*)[ \t]*(?:\r\n?|\n)/.exec(text);
  const afterMark = Number(text.startsWith('\ufeff'));
  if (!open) return { data, bodyStart: afterMark };

  const start = open[0].length;
  const closing = /^(?:---|\.\.\.)[ \t]*(?:\r\n?|\n|$)/gm;
  closing.lastIndex = start;
  const close = closing.exec(text);
  const span = close ? { start, end: close.index } : undefined;
  const bodyStart = close ? closing.lastIndex : afterMark;
  const broken = (message: string, linesDown = -1): FrontMatter => ({
    data,
    span,
    bodyStart,
    problem: { code: 'front-matter', message, line: lineAt(text, start) + linesDown },
  });

  if (!span) return broken('The front matter is never closed. End it with a line of ---.');
  if (!/^(ya?ml)?$/i.test(open[1] ?? '')) return broken('Front matter must be YAML, opened by a bare ---.');
  if (span.end - start > MAX_FRONT_MATTER) return broken('The front matter is over the limit of 64 kB.');

  if (span.end === start && /^[\w-]+:/.test(text.slice(bodyStart)))
    return broken('The front matter is opened twice. Take out one of the two lines of ---.', 0);

  const source = asTyped(text.slice(start, span.end));
  if (/^---/m.test(source)) return broken('The front matter must end with a line of --- and nothing else.');
  let parsed: unknown;
  try {
    parsed = matter(`---\n${source}---`, { engines: { yaml } }).data;
  } catch (error) {
    if (!(error instanceof jsYaml.YAMLException)) return broken('The front matter is nested too deeply.');
    const { reason, mark } = error as jsYaml.YAMLException & { reason: string; mark?: { line: number } };
    const line = Math.min(Math.max((mark?.line ?? 0) - 1, 0), source.trimEnd().split('\n').length - 1);
    return broken(
      `The front matter is not valid YAML: ${reason}. Quote a value that holds ": " or starts with * ! [ { or @.`,
      line,
    );
  }
  if (typeof parsed !== 'object' || Array.isArray(parsed))
    return broken('The front matter must be lines of "key: value".', 0);
  for (const [key, value] of Object.entries(parsed ?? {})) data.set(normalKey(key), value);
  return { data, span, bodyStart };
}

/** A value that may be one item, a comma-separated line or a list. Undefined when it is none of these. */
export function listOf(value: unknown): string[] | undefined {
  if (value === undefined || value === null) return [];
  const items: unknown = typeof value === 'string' ? value.split(/,(?![^{]*\})/) : value;
  const isText = (item: unknown): item is string | null => item === null || typeof item === 'string';
  if (!Array.isArray(items) || !items.every(isText)) return undefined;
  return items.map((item) => item?.trim() ?? '').filter((item) => !/^(|~|-|—|null|none)$/i.test(item));
}
