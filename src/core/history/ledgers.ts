import type { Reason } from '../gate/reason';
import { newerLedger } from '../gate/spec';
import { parseLedger } from '../ledger/ledger';
import type { LedgerRecord } from '../ledger/record';
import { idOfLedger } from '../paths';
import { plural, shellWord } from '../words';
import { type Blob, type Commit, inEvery, type TextOf } from './commit';

/** What one commit does to one ledger. */
export interface LedgerEdit {
  id: string;
  path: string;
  /** The whole ledger as the commit has it. */
  text: string;
  /** The records that no parent has. */
  added: LedgerRecord[];
  /** Why its new lines are not records. */
  forged: Reason[];
  /** The records of any parent that are gone, or altered. */
  lost: string[];
}

export function linesOf(text: string): string[] {
  return text.split('\n').flatMap((line) => line.trim() || []);
}

/** Verifies new lines only, so that replaying a history reads each record once. */
export function ledgerEdits(commit: Commit, textOf: TextOf): LedgerEdit[] {
  const read = (blob: Blob | undefined): string => (blob ? textOf(blob) : '');
  const byPath = commit.edits.map((edits) => new Map(edits.map((edit) => [edit.path, edit])));
  const touched = new Map(commit.edits.flat().map((edit) => [edit.path, edit.after]));

  return [...touched].flatMap(([path, after]) => {
    const id = idOfLedger(path);
    if (id === undefined) return [];
    const text = read(after);
    const lines = linesOf(text);
    const parents = byPath.map((edits) => (edits.has(path) ? linesOf(read(edits.get(path)?.before)) : lines));
    const fresh = inEvery(
      parents.map((known) => without(lines, known)),
      (line) => line,
    );
    const lost = without([...new Set(parents.flat())], lines).filter((line) => isRecord(id, line));
    return { id, path, text, lost, ...readFresh(id, path, lines, fresh) };
  });
}

export function without(lines: readonly string[], others: readonly string[]): string[] {
  const known = new Set(others);
  return lines.filter((line) => !known.has(line));
}

/** Damage may be taken out. What a newer Workgate wrote may not. */
function isRecord(id: string, line: string): boolean {
  const { lines, newer } = parseLedger(id, line);
  return newer || lines.size > 0;
}

function readFresh(
  id: string,
  path: string,
  all: string[],
  fresh: string[],
): Pick<LedgerEdit, 'added' | 'forged'> {
  const { lines, damage, newer } = parseLedger(id, fresh.join('\n'));
  const added = [...lines.values()].map((line) => JSON.parse(line) as LedgerRecord);
  // Damage with no text is about a record's place in the chain, which a part of a ledger cannot show.
  const bad = damage.find(({ text }) => text !== '');
  if (!bad) return { added, forged: newer ? [newerLedger(id)] : [] };
  const message = `Line ${all.indexOf(bad.text) + 1} of ${path} ${bad.why}. Only Workgate writes ledgers.`;
  return { added, forged: [{ code: 'ledger-forged', message, fix: restore(path) }] };
}

export function ledgerRewritten({ path, lost }: LedgerEdit): Reason {
  return {
    code: 'ledger-rewritten',
    message: `${path} drops or alters ${plural(lost.length, 'record')}. A ledger only grows, even after its task is deleted.`,
    fix: `${restore(path)} In a merge, keep the lines of both sides. To undo a decision, \`git revert\` its whole commit.`,
  };
}

function restore(path: string): string {
  return `Put it back with \`git checkout HEAD -- ${shellWord(path)}\`.`;
}
