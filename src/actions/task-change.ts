import { join } from 'node:path';
import { Board } from '../core/board';
import type { TrackedFinding } from '../core/findings/finding';
import { trackFindings } from '../core/findings/track';
import { findingsOf } from '../core/gate/subject';
import { receiptOf, verdictsOf } from '../core/ledger/history';
import type { Ledger } from '../core/ledger/ledger';
import { type Outcome, refuse } from '../core/outcome';
import { CODE_ONLY } from '../core/patch';
import type { Task } from '../core/task/task';
import type { Git } from '../host/git';
import { readLedger } from '../host/ledger-files';
import { commitOfRecord } from '../host/record-commit';
import type { Workspace } from '../host/workspace';
import { worktreeOf } from '../host/worktrees';
import { subjectOf } from './situation';

/** A file's path on each side of a change. It has none where it does not exist, and two when it was renamed. */
export interface ChangedFile {
  before?: string;
  after?: string;
}

export interface CommitChange {
  from: string;
  commit: string;
  files: ChangedFile[];
}

export interface TaskChange extends CommitChange {
  /** Work that is not committed yet: each path, and its file on disk. */
  uncommitted: { path: string; file: string }[];
  findings: TrackedFinding[];
}

async function filesBetween(git: Git, from: string, to: string): Promise<ChangedFile[]> {
  const words = await git.list(['diff-tree', '-r', '-z', '-M', '--name-status', from, to, ...CODE_ONLY]);
  const files: ChangedFile[] = [];
  for (let at = 0; at < words.length;) {
    const [status = '', path] = [words[at++], words[at++]];
    if (status.startsWith('R')) files.push({ before: path, after: words[at++] });
    else files.push({ before: status === 'A' ? undefined : path, after: status === 'D' ? undefined : path });
  }
  return files;
}

function among(files: readonly ChangedFile[], paths: readonly (string | undefined)[]): ChangedFile[] {
  const wanted = new Set(paths.filter((path) => path !== undefined));
  return files.filter(({ before = '', after = '' }) => wanted.has(before) || wanted.has(after));
}

/** The code that one commit changed. */
export async function commitChange(git: Git, name: string): Promise<Outcome<CommitChange>> {
  const [from, commit] = await git.commits([`${name}^`, name]);
  if (from === undefined || commit === undefined)
    return refuse('no-commit', `This clone lacks commit ${name.slice(0, 12)} or its parent.`, 'Fetch it.');
  return { ok: true, from, commit, files: await filesBetween(git, from, commit) };
}

async function wholeChange(ws: Workspace, task: Task, ledger: Ledger): Promise<Outcome<TaskChange>> {
  const receipt = task.state === 'done' ? receiptOf(ledger) : undefined;
  const landing = receipt?.how === 'merge' ? await commitOfRecord(ws.git, receipt) : undefined;
  if (landing !== undefined) {
    const landed = await commitChange(ws.git, landing);
    return landed.ok ? { ...landed, uncommitted: [], findings: trackFindings(ledger) } : landed;
  }

  const view = receipt && { at: receipt.commit, asReviewed: true };
  const subject = await subjectOf(ws, { task, ledger, board: Board.of([task]) }, 'done', view);
  const { work } = subject;
  if (work.kind === 'unknown') return { ok: false, reasons: [work.reason] };
  const { commit, from = commit } = work;
  const folder = worktreeOf(ws, task.id)?.top ?? ws.root;
  return {
    ok: true,
    from,
    commit,
    files: among(await filesBetween(ws.git, from, commit), work.paths),
    uncommitted: work.uncommitted.map((path) => ({ path, file: join(folder, path) })),
    findings: findingsOf(subject),
  };
}

/**
 * A task's change, board files aside: whole, or since the last verdict on other code than today's. The latter
 * keeps to the task's own files, so a merge of the base adds little to it.
 */
export async function taskChange(
  ws: Workspace,
  task: Task,
  sinceLastRound: boolean,
): Promise<Outcome<TaskChange>> {
  const ledger = readLedger(ws, task.id);
  const whole = await wholeChange(ws, task, ledger);
  if (!whole.ok || !sinceLastRound) return whole;

  const latest = task.state === 'done' ? receiptOf(ledger)?.commit : undefined;
  const round = verdictsOf(ledger).findLast(({ commit }) => commit !== (latest ?? whole.commit));
  if (!round)
    return refuse(
      'no-earlier-round',
      `No earlier version of ${task.id} was reviewed.`,
      'Open its whole change.',
    );
  const [from, start] = await ws.git.commits([round.commit, round.from ?? round.commit]);
  if (from === undefined || start === undefined)
    return refuse(
      'no-commit',
      'This clone lacks the commit that was last reviewed.',
      'Open the whole change.',
    );

  const [then, since] = await Promise.all([
    filesBetween(ws.git, start, from),
    filesBetween(ws.git, from, whole.commit),
  ]);
  const own = [...then, ...whole.files].flatMap(({ before, after }) => [before, after]);
  return { ...whole, from, files: among(since, own) };
}
