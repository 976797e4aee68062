import { accessSync, chmodSync, constants, readFileSync } from 'node:fs';
import { ifExists, readText, writeAtomically } from '../files';

/** One character a byte, so that a user's script in any encoding is written back as it was. */
export function readScript(path: string): string | undefined {
  return ifExists(() => readFileSync(path, 'latin1'));
}

/** Never in place, because a shell may be half way through reading the old one. */
export function writeScript(path: string, script: string, mode = 0o755): void {
  writeAtomically(path, Buffer.from(script, 'latin1'));
  chmodSync(path, mode);
}

export function isExecutable(path: string): boolean {
  try {
    accessSync(path, constants.X_OK);
    return true;
  } catch {
    return false;
  }
}

export function readLines(path: string): string[] {
  return readText(path)?.split('\n').filter(Boolean) ?? [];
}

export function writeLines(path: string, lines: string[]): void {
  writeAtomically(path, [...new Set(lines)].map((line) => `${line}\n`).join(''));
}
