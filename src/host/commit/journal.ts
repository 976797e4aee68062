import { existsSync, mkdirSync, readFileSync, renameSync, statSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { digest } from '../../core/digest';
import { Fault, reasonOf } from '../../core/outcome';
import { ifExists, inside, readText, remove, writeAtomically } from '../files';
import type { Workspace } from '../workspace';
import { checkOutCode, finishCheckout, updateIndex } from './checkout';
import { journalDir, pendingFiles, planFile } from './pending';

/**
 * What is left to do in the checkout once a commit is on its branch. It is written first, so that whoever
 * comes next can finish it. Every step can be repeated.
 */
export interface Plan {
  commit: string;
  /** The code that a landing brings: from this commit to this tree. */
  code?: { from: string; to: string };
  moves: { from: string; to: string }[];
  /** Their contents wait in the journal. `was` is the digest of what each replaces. */
  writes: { path: string; was: string | null }[];
  /** What the user's index takes from the disk, and lines for `git update-index --index-info`. */
  index: { paths: string[]; entries: string[] };
}

export function digestOfFile(file: string): string | null {
  return ifExists(() => digest(readFileSync(file))) ?? null;
}

export function writePlan(ws: Workspace, plan: Plan): void {
  writeAtomically(planFile(ws), JSON.stringify(plan));
}

export function dropPlan(ws: Workspace): void {
  remove(planFile(ws));
  remove(journalDir(ws));
}

/** Brings the checkout up to the commit. A file that someone has edited meanwhile is theirs, and stays. */
export async function carryOut(ws: Workspace, plan: Plan, checkOut = checkOutCode): Promise<void> {
  try {
    if (plan.code) await checkOut(ws, plan.code.from, plan.code.to);
    await updateBoardFiles(ws, plan);
  } catch (error) {
    const message = `${plan.commit.slice(0, 7)} is committed, but the checkout could not be updated: ${reasonOf(error).message}`;
    throw new Fault('unfinished', message, 'Mend the cause. The next Workgate command finishes the update.');
  }
  dropPlan(ws);
}

async function updateBoardFiles(ws: Workspace, plan: Plan): Promise<void> {
  // Ledgers come first, so that a watcher never sees a task in done without its receipt.
  const write = ({ path, was }: Plan['writes'][number]): void => {
    const file = inside(ws.root, path);
    if (digestOfFile(file) === was)
      writeAtomically(file, readFileSync(join(pendingFiles(ws), path)), 'board');
  };
  const isMoved = ({ path }: { path: string }): boolean => plan.moves.some(({ to }) => to === path);
  plan.writes.filter((each) => !isMoved(each)).forEach(write);
  for (const move of plan.moves) {
    const [from, to] = [inside(ws.root, move.from), inside(ws.root, move.to)];
    if (!existsSync(from) || existsSync(to)) continue;
    mkdirSync(dirname(to), { recursive: true });
    renameSync(from, to);
  }
  plan.writes.filter(isMoved).forEach(write);
  await updateIndex(ws, ['--add', '--remove', '--stdin'], plan.index.paths);
  await updateIndex(ws, ['--index-info'], plan.index.entries);
}

/** Finishes a commit that a crash interrupted, or forgets it if it never reached its branch. Needs the board's lock. */
export async function recover(ws: Workspace): Promise<void> {
  const text = readText(planFile(ws));
  if (text === undefined) return;
  // The git process that moves the branch outlives a killed Workgate by a moment.
  await sleep(Math.max(0, Math.min(300, statSync(planFile(ws)).mtimeMs + 300 - Date.now())));
  const plan = JSON.parse(text) as Plan;
  const { code } = await ws.git.attempt(['merge-base', '--is-ancestor', plan.commit, 'HEAD']);
  if (code === 0) await carryOut(ws, plan, finishCheckout);
  else dropPlan(ws);
}
