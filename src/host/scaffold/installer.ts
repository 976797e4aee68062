import { lstatSync } from 'node:fs';
import { join } from 'node:path';
import * as v from 'valibot';
import { digest } from '../../core/digest';
import { isBoardPath, SETTINGS_DIR } from '../../core/paths';
import { readBlock, writeBlock } from '../../core/setup/marked-block';
import { isWholeText } from '../../core/words';
import { inside, readText, writeAtomically } from '../files';

const RECORD_PATH = `${SETTINGS_DIR}/installed.json`;

const recordSchema = v.fallback(
  v.pipe(
    v.string(),
    v.parseJson(),
    v.object({ files: v.record(v.string(), v.string()), settings: v.array(v.string()) }),
  ),
  { files: {}, settings: [] },
);

/**
 * `kept` is a file of the user's, or one that they edited. `linked` is a path that leads through a link.
 * `foreign` is a file that is not UTF-8.
 */
export type Fate = 'created' | 'updated' | 'current' | 'kept' | 'linked' | 'foreign';

/** The board's checkout, and the one with the code. They differ only where the base is protected. */
export interface Checkouts {
  board: string;
  code: string;
}

function fingerprint(text: string): string {
  return digest(text.replaceAll('\r\n', '\n')).slice(0, 16);
}

/**
 * Writes Workgate's files without overwriting a user's. A committed record holds the digest of what it wrote, so
 * that in any clone a file that is merely old can be told from one that was edited or deleted.
 */
export class Installer {
  readonly fates = new Map<string, Fate>();
  /** The config entries that have been offered. */
  readonly offered: Set<string>;
  private readonly written: Map<string, string>;

  constructor(private readonly checkouts: Checkouts) {
    const record = v.parse(recordSchema, this.read(RECORD_PATH));
    this.written = new Map(Object.entries(record.files));
    this.offered = new Set(record.settings);
  }

  read(path: string): string | undefined {
    return readText(join(this.topOf(path), path));
  }

  wrote(path: string): boolean {
    return this.written.has(path);
  }

  /** A file that follows Workgate's version until the user touches it. */
  refresh(path: string, text: string): void {
    this.whileUntouched(path, this.read(path), text, () => text);
  }

  /** The same for a marked block in a file of the user's. `opening` starts the file, if there is none. */
  refreshBlock(path: string, content: string, opening = ''): void {
    const text = this.read(path) ?? opening;
    this.whileUntouched(path, readBlock(text), content, () => writeBlock(text, content));
  }

  /** A file that is the user's as soon as it exists. */
  seed(path: string, text: () => string): void {
    if (this.read(path) === undefined) this.write(path, text());
  }

  addLines(path: string, lines: readonly string[]): void {
    const text = this.read(path) ?? '';
    const missing = lines.filter((line) => !text.split(/\r?\n/).includes(line));
    const gap = missing.length > 0 && /[^\n]$/.test(text) ? '\n' : '';
    this.write(path, text + gap + missing.map((line) => `${line}\n`).join(''));
  }

  write(path: string, text: string): void {
    const old = this.read(path);
    if (!isBoardPath(path) && this.isLinked(path)) this.fates.set(path, 'linked');
    else if (old?.replaceAll('\r\n', '\n') === text.replaceAll('\r\n', '\n')) this.fates.set(path, 'current');
    else if (old !== undefined && !isWholeText(old)) this.fates.set(path, 'foreign');
    else {
      writeAtomically(inside(this.topOf(path), path), text);
      this.fates.set(path, old === undefined ? 'created' : 'updated');
    }
  }

  saveRecord(): void {
    const files = Object.fromEntries([...this.written].sort(([a], [b]) => (a < b ? -1 : 1)));
    this.write(RECORD_PATH, `${JSON.stringify({ files, settings: [...this.offered].sort() }, null, 2)}\n`);
  }

  private whileUntouched(path: string, found: string | undefined, wanted: string, whole: () => string): void {
    const now = found === undefined ? undefined : fingerprint(found);
    if (now !== this.written.get(path) && now !== fingerprint(wanted)) {
      if (now !== undefined) this.fates.set(path, 'kept');
      return;
    }
    this.write(path, whole());
    if (!['linked', 'foreign'].includes(this.fates.get(path) ?? ''))
      this.written.set(path, fingerprint(wanted));
  }

  private topOf(path: string): string {
    return isBoardPath(path) ? this.checkouts.board : this.checkouts.code;
  }

  private isLinked(path: string): boolean {
    const steps = path.split('/');
    return steps.some((_, index) =>
      lstatSync(join(this.topOf(path), ...steps.slice(0, index + 1)), {
        throwIfNoEntry: false,
      })?.isSymbolicLink(),
    );
  }
}
