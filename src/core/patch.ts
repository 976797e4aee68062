import type { FileChange } from './change';
import { digest } from './digest';

/**
 * The options under which `git diff-tree` prints a patch that depends on the two trees alone, whatever the
 * user's settings and attributes.
 */
export const PATCH_OPTIONS = [
  ...[
    '-r',
    '-p',
    '-U0',
    '--inter-hunk-context=0',
    '--text',
    '--no-renames',
    '--no-ext-diff',
    '--no-textconv',
    '--no-color',
  ],
  ...['--diff-algorithm=myers', '--indent-heuristic', '--ignore-submodules=none', '--submodule=short'],
  ...['--src-prefix=a/', '--dst-prefix=b/'],
];

/** The pathspec that leaves board files out. */
export const CODE_ONLY = ['--', ':(top,exclude)work', ':(top,exclude).workgate'];

export interface Change {
  /** Covers each file's path, mode and exact removed and added lines, and no context or line number. */
  digest: string;
  files: FileChange[];
}

const ESCAPES: Record<string, string> = { a: '\x07', b: '\b', t: '\t', n: '\n', v: '\v', f: '\f', r: '\r' };

function utf8(bytes: string): string {
  return /[\x80-\xff]/.test(bytes) ? Buffer.from(bytes, 'latin1').toString() : bytes;
}

/** Both sides of a header name the same file, since renames are off. */
function pathOf(header: string): string {
  const second = header.slice((header.length + 1) / 2);
  if (!second.startsWith('"')) return utf8(second.slice('b/'.length));
  const unescape = (_match: string, code: string): string =>
    code.length === 3 ? String.fromCharCode(parseInt(code, 8)) : (ESCAPES[code] ?? code);
  return utf8(second.slice('"b/'.length, -1).replace(/\\([0-7]{3}|.)/g, unescape));
}

/** Reads a patch made with `PATCH_OPTIONS` and decoded as latin1, so that every byte counts. */
export function parsePatch(patch: string): Change {
  const files: FileChange[] = [];
  const digests: string[] = [];
  for (const part of `\n${patch}`.split('\ndiff --git ').slice(1)) {
    const [header = '', ...lines] = part.split('\n');
    const file: FileChange = { path: pathOf(header), status: 'modified', removed: [], added: [] };
    const [modes, removed, added]: [string[], string[], string[]] = [[], [], []];
    const isText = !part.includes('\0');
    let hunk: { old: number; new: number } | undefined;
    let side = added;
    for (const line of lines) {
      if (line.startsWith('@@')) {
        const [, old, next] = /^@@ -(\d+)\S* \+(\d+)/.exec(line) ?? [];
        hunk = { old: Number(old), new: Number(next) };
      } else if (!hunk) {
        if (/^(old|new|new file|deleted file) mode /.test(line)) modes.push(line);
        if (/^(new file mode|index \S+) 120000$/.test(line)) file.isLink = true;
        if (line.startsWith('new file')) file.status = 'added';
        if (line.startsWith('deleted file')) file.status = 'deleted';
      } else if (line.startsWith('\\')) side.push('\\');
      else if (line.startsWith('-')) {
        (side = removed).push(line);
        if (isText) file.removed.push({ line: hunk.old++, text: utf8(line.slice(1)) });
      } else if (line.startsWith('+')) {
        (side = added).push(line);
        if (isText) file.added.push({ line: hunk.new++, text: utf8(line.slice(1)) });
      }
    }
    digests.push(digest([JSON.stringify(file.path), ...modes, ...removed, ...added].join('\n')));
    // A file that becomes a link, or the reverse, is printed as a deletion and then an addition.
    const twin = files.at(-1);
    if (twin?.path === file.path)
      Object.assign(twin, { status: 'modified', added: file.added, isLink: file.isLink });
    else files.push(file);
  }
  return { digest: digest(digests.sort().join()), files };
}
