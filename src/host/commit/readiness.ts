import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { type Outcome, type Refusal, refuse } from '../../core/outcome';
import { ROADMAP_PATH, WORK_DIR } from '../../core/paths';
import { shellWord } from '../../core/words';
import type { GitObject } from '../git';
import { branchIn, type Checkout } from '../place';
import type { Workspace } from '../workspace';
import { markerOf } from '../worktrees';

/** The board's checkout, ready to take a commit. */
export interface Desk {
  branch: string;
  /** Undefined before the first commit. */
  head: string | undefined;
  user: string;
  signs: boolean;
  /** Whether HEAD has a `work/` folder. */
  hasBoard: boolean;
  roadmap: { committed: GitObject | undefined; staged: GitObject | undefined };
}

/** The reasons that pass by themselves, once the user is back on the task's branch. */
export const WAITING = ['mid-operation', 'other-branch', 'detached', 'index-locked'];

const OPERATIONS = [
  ['rebase-merge', 'rebase'],
  ['rebase-apply', 'rebase'],
  ['MERGE_HEAD', 'merge'],
  ['CHERRY_PICK_HEAD', 'cherry-pick'],
  ['REVERT_HEAD', 'revert'],
] as const;

export function operationIn({ gitDir }: Checkout): (typeof OPERATIONS)[number][1] | undefined {
  return OPERATIONS.find(([file]) => existsSync(join(gitDir, file)))?.[1];
}

/** Editors take the index's lock for moments at a time, so it gets a few seconds to clear. */
export async function waitForIndex({ gitDir }: Checkout): Promise<Refusal | undefined> {
  const lock = join(gitDir, 'index.lock');
  const deadline = Date.now() + 3000;
  while (existsSync(lock)) {
    if (Date.now() > deadline) {
      return refuse(
        'index-locked',
        `Another git process holds ${lock}.`,
        'Let it finish. If none is running, delete that file.',
      );
    }
    await sleep(20);
  }
  return undefined;
}

/** A repository that keeps its refs in a reftable has a dummy HEAD file. */
async function currentBranch({ repository, git }: Workspace): Promise<string | undefined> {
  const branch = branchIn(repository);
  return branch === '.invalid'
    ? git.ask(['branch', '--show-current']).then((name) => name || undefined)
    : branch;
}

/** One process tells both, in the usual case that the identity is in the config. */
async function committerIn({ git }: Workspace): Promise<Pick<Desk, 'user' | 'signs'> | undefined> {
  const listed = (await git.attempt(['var', '-l'])).stdout.toString();
  const last = (pattern: RegExp): string | undefined => [...listed.matchAll(pattern)].at(-1)?.[1];
  const isConfigured = /^user\.name=./m.test(listed) && /^user\.email=./m.test(listed);
  if (!isConfigured && (await git.attempt(['var', 'GIT_COMMITTER_IDENT'])).code !== 0) return undefined;
  const signs = /^(|=true|=yes|=on|=[1-9]\d*)$/i.test(last(/^commit\.gpgsign(=.*|)$/gm) ?? '=false');
  return { user: last(/^GIT_COMMITTER_IDENT=(.*?) </gm) ?? '', signs };
}

export async function openDesk(ws: Workspace): Promise<Outcome<{ desk: Desk }>> {
  if (ws.noGit) return refuse(ws.noGit.code, ws.noGit.message, ws.noGit.fix);
  const operation = operationIn(ws.repository);
  if (operation) {
    const fix = `Finish it, or run \`git ${operation} --abort\`, and try again. Nothing is lost.`;
    return refuse(
      'mid-operation',
      `The board's checkout is in the middle of a ${operation}, so board writes wait.`,
      fix,
    );
  }
  const [branch, committer, [head, work, committed, staged]] = await Promise.all([
    currentBranch(ws),
    committerIn(ws),
    ws.git.objects(['HEAD', `HEAD:${WORK_DIR}`, `HEAD:${ROADMAP_PATH}`, `:${ROADMAP_PATH}`]),
  ]);
  if (branch === undefined) {
    return refuse(
      'detached',
      "The board's checkout is on no branch (detached HEAD), so board writes wait.",
      'Switch to a branch and try again.',
    );
  }
  if (!committer) {
    return refuse(
      'no-identity',
      'Git has no identity to commit with.',
      'Set it with `git config user.name "…"` and `git config user.email "…"`.',
    );
  }
  const desk = {
    branch,
    head: head?.id,
    ...committer,
    hasBoard: work !== undefined,
    roadmap: { committed, staged },
  };
  return (await waitForIndex(ws.repository)) ?? { ok: true, desk };
}

/** A running task's records belong on the branch that it started on. */
export async function onOtherBranch(
  ws: Workspace,
  { branch }: Pick<Desk, 'branch'>,
  id: string,
): Promise<Refusal | undefined> {
  const marker = markerOf(ws, id);
  if (!marker || marker.boardBranch === branch) return undefined;
  const [stillThere] = await ws.git.commits([`refs/heads/${marker.boardBranch}`]);
  if (stillThere === undefined) return undefined;
  const message = `${marker.task} started on ${marker.boardBranch}, and the board's checkout is on ${branch}, so its board writes wait.`;
  return refuse(
    'other-branch',
    message,
    `Try again once it is back on that branch (\`git switch ${shellWord(marker.boardBranch)}\`). Nothing is lost.`,
  );
}

/** Why a task's board files cannot be written now; undefined if they can. */
export async function whyNotWritable(ws: Workspace, id: string): Promise<Refusal | undefined> {
  const opened = await openDesk(ws);
  return opened.ok ? onOtherBranch(ws, opened.desk, id) : opened;
}
