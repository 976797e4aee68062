// Every command asks whether a commit is pending, so this imports next to nothing.
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import type { Workspace } from '../workspace';

export function journalDir(ws: Workspace): string {
  return join(ws.stateDir, 'pending');
}

/** Where the new contents of files wait. */
export function pendingFiles(ws: Workspace): string {
  return join(journalDir(ws), 'files');
}

export function planFile(ws: Workspace): string {
  return join(journalDir(ws), 'plan.json');
}

export function hasPlan(ws: Workspace): boolean {
  return !ws.noGit && existsSync(planFile(ws));
}
