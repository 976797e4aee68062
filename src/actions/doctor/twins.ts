import { basename } from 'node:path';
import type { Board } from '../../core/board';
import { recordsOfFile } from '../../core/history/twins';
import { lastOf } from '../../core/ledger/history';
import type { Ledger } from '../../core/ledger/ledger';
import type { LedgerRecord } from '../../core/ledger/record';
import { branchOf, WORK_DIR } from '../../core/paths';
import type { Task } from '../../core/task/task';
import type { Workspace } from '../../host/workspace';
import { worktreeEntry } from '../../host/worktrees';

/** One of several tasks with the same id. */
export interface Twin {
  task: Task;
  records: LedgerRecord[];
  isPublished: boolean;
  /** Where its branch is, if it was given one. */
  branch: 'here' | 'elsewhere' | undefined;
}

/** The names of the task files in a commit. None if there is no such commit. */
export async function namesAt({ git }: Workspace, commit: string): Promise<Set<string>> {
  const { stdout } = await git.attempt(['ls-tree', '-r', '-z', '--name-only', commit, '--', WORK_DIR]);
  const paths = stdout.toString().split('\0');
  return new Set(paths.map((path) => basename(path)));
}

/** Whose work is on this clone's branch for the id: as its worktree says, or its commits, or else by elimination. */
async function ownerOfBranch(ws: Workspace, id: string, started: Twin[]): Promise<Twin | undefined> {
  const [tip] = await ws.git.commits([`refs/heads/${branchOf(id)}`]);
  if (tip === undefined) return undefined;
  const file = worktreeEntry(ws, id)?.marker.file;
  const named = started.find(({ task }) => basename(task.path) === file);
  if (named) return named;
  for (const twin of started) {
    const submitted = lastOf(twin, 'submitted');
    const [commit] =
      submitted && submitted.commit !== submitted.from ? await ws.git.commits([submitted.commit]) : [];
    if (commit !== undefined && (await ws.git.isAncestor(commit, tip))) return twin;
  }
  const open = started.filter(({ task }) => task.state !== 'done');
  return open.find(({ isPublished }) => open.length === 1 || !isPublished);
}

/**
 * The twin with the best claim to the id comes first: the one that the team knows, that is done, whose branch is
 * pushed, whose branch is in another clone and so cannot be renamed from here, that is older.
 */
export async function twinsOf(ws: Workspace, board: Board, ledger: Ledger): Promise<Twin[]> {
  const published = await namesAt(ws, '@{upstream}');
  const twins = board.find(ledger.id).map((entry): Twin => {
    const records = recordsOfFile(ledger, entry.path);
    const branch = lastOf({ records }, 'started')?.branch === undefined ? undefined : 'elsewhere';
    return { task: entry.task(), records, isPublished: published.has(basename(entry.path)), branch };
  });
  const owner = await ownerOfBranch(
    ws,
    ledger.id,
    twins.filter(({ branch }) => branch),
  );
  if (owner) owner.branch = 'here';
  const rank = (twin: Twin): string => {
    const { task, records, isPublished, branch } = twin;
    const claims = [isPublished, task.state === 'done', lastOf(twin, 'pr-opened'), branch === 'elsewhere'];
    return claims.map((claim) => Number(!claim)).join('') + (records[0]?.at ?? 'none');
  };
  return twins.sort((a, b) => rank(a).localeCompare(rank(b)));
}
