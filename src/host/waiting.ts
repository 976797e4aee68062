import { appendFileSync, mkdirSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { idSegment } from '../core/paths';
import { appendLog, setTicks } from '../core/task/splice';
import { readText, remove } from './files';
import type { Workspace } from './workspace';

/** An edit that only writes the task file, and rides along with the task's next commit. */
export type Note =
  { kind: 'log'; at: string; by: string; text: string } | { kind: 'todo'; index: number; checked: boolean };

export function withNotes(text: string, notes: readonly Note[]): string {
  return notes.reduce(
    (result, note) =>
      note.kind === 'log'
        ? appendLog(result, note)
        : setTicks(result, 'todo', new Map([[note.index, note.checked]])),
    text,
  );
}

function waitingFile(ws: Workspace, id: string): string {
  return join(ws.stateDir, 'waiting', `${idSegment(id)}.jsonl`);
}

/** Keeps a note while the board's checkout is on another branch, or in the middle of a rebase. */
export function holdNote(ws: Workspace, id: string, note: Note): void {
  mkdirSync(dirname(waitingFile(ws, id)), { recursive: true });
  appendFileSync(waitingFile(ws, id), `${JSON.stringify(note)}\n`);
}

export function heldNotes(ws: Workspace, id: string): Note[] {
  const wholeLines = readText(waitingFile(ws, id))?.match(/.+\n/g) ?? [];
  return wholeLines.map((line) => JSON.parse(line) as Note);
}

export function dropHeldNotes(ws: Workspace, id: string): void {
  remove(waitingFile(ws, id));
}
