import type { Config } from '../../core/config/schema';
import { judge } from '../../core/gate/judge';
import type { Reason } from '../../core/gate/reason';
import type { KnownWork } from '../../core/gate/subject';
import type { Violation } from '../../core/history/report';
import { Fault } from '../../core/outcome';
import { BOARD_BRANCH, idOfLedger, isBoardPath, LEDGER_DIR, WORK_DIR } from '../../core/paths';
import { some } from '../../core/words';
import type { Git } from '../../host/git';
import { listCommits, pathsBetween } from '../../host/history/log';
import { boardAt, configAt, ledgerAt, territoryAt } from '../../host/history/snapshot';
import { VENDORED_CLI } from '../../host/hook-formats';
import { knownBoardBranch } from '../../host/parted';
import { changeBetween, findingsIn } from '../../host/work/change';
import { topOf, treeDigest } from '../../host/work/trees';
import type { Workspace } from '../../host/workspace';
import { rulesAt } from './new-commits';
import { replay } from './replay';
import { benchFor } from './rulings';

/** A repository whose board is on a branch of its own, as far as this clone has it. */
export interface Parted {
  config: Config;
  /** The tips of the board branch and of the base. */
  board: string;
  base: string | undefined;
}

export interface PullRequest {
  /** The task whose approval covers the change. */
  task: string | undefined;
  violations: Violation[];
}

/** Undefined unless the config says `"land": "pr"`. `start` is where the audited range begins. */
export async function partedBoard(
  ws: Workspace,
  tip: string,
  start: string | undefined,
): Promise<Parted | undefined> {
  const { git } = ws;
  const [board] = await git.commits([(await knownBoardBranch(ws)) ?? BOARD_BRANCH]);
  if (board === undefined) {
    // A base that was parted from its board keeps the vendored CLI, and no work/.
    const [cli, work] = await git.objects([VENDORED_CLI, WORK_DIR].map((path) => `${start ?? tip}:${path}`));
    if ((await rulesAt(git, start ?? tip)).land !== 'pr' && (!cli || work)) return undefined;
    const fix = `Run \`git fetch origin ${BOARD_BRANCH}:refs/remotes/origin/${BOARD_BRANCH}\`.`;
    throw new Fault(
      'no-board-branch',
      `The board is on the branch ${BOARD_BRANCH}, which this clone lacks.`,
      fix,
    );
  }
  const config = await configAt(git, board);
  if (config.land !== 'pr') return undefined;
  // A bare clone has the remote's branches as its own.
  const name = config.base ?? '';
  const [named, bare] = await git.commits([name, name.slice(name.indexOf('/') + 1)]);
  return { config, board, base: named ?? start ?? bare };
}

/** Passes only if a task on the board passes the done gate with exactly the change from `fork` to `tip`. */
export async function judgePullRequest(
  ws: Workspace,
  { config, board }: Parted,
  fork: string,
  tip: string,
): Promise<PullRequest> {
  const { git } = ws;
  const [paths, change, top, subject] = await Promise.all([
    pathsBetween(git, fork, tip),
    changeBetween(git, fork, tip),
    topOf(git, tip),
    git.text(['rev-list', '-1', '--no-commit-header', '--format=%s', tip]),
  ]);
  const refused = (task: string | undefined, reasons: Reason[]): Violation => ({
    commit: tip,
    subject,
    task,
    reasons,
  });
  if (paths.some(isBoardPath))
    return { task: undefined, violations: [refused(undefined, [carriesBoard(paths.filter(isBoardPath))])] };
  if (paths.length === 0) return { task: undefined, violations: [] };

  const tree = treeDigest(top);
  const work: KnownWork = {
    ...{
      kind: 'known',
      branch: undefined,
      base: config.base ?? 'the base',
      baseCommit: fork,
      commit: tip,
      from: fork,
    },
    ...{
      code: change.digest,
      tree,
      paths,
      uncommitted: [],
      settings: [],
      landing: { kind: 'present', tree, commit: tip },
    },
    findings: await findingsIn(git, fork, tip, change.files, config),
  };
  const [tasks, ids] = await Promise.all([boardAt(git, board), ledgersNaming(git, board, change.digest)]);
  const violations: Violation[] = [];
  for (const entry of ids.flatMap((id) => tasks.find(id))) {
    const task = tasks.withTwins(entry.task());
    const [ledger, territory] = await Promise.all([
      ledgerAt(git, board, task.id),
      territoryAt(git, board, task),
    ]);
    const { ok, reasons } = judge(
      { task, ledger, board: tasks, config, work, territory },
      { to: 'done', by: 'workgate' },
    );
    const tampered = ok ? await tamperingWith(ws, board, task.id) : [refused(task.id, reasons)];
    if (tampered.length === 0) return { task: task.id, violations: [] };
    violations.push(...tampered);
  }
  return {
    task: undefined,
    violations: violations.length > 0 ? violations : [refused(undefined, [UNAPPROVED])],
  };
}

async function ledgersNaming(git: Git, board: string, code: string): Promise<string[]> {
  const found = await git.ask([
    'grep',
    '--no-color',
    '--full-name',
    '-z',
    '-l',
    '-F',
    code,
    board,
    '--',
    `:(top)${LEDGER_DIR}`,
  ]);
  return (found ?? '').split('\0').flatMap((name) => idOfLedger(name.slice(board.length + 1)) ?? []);
}

/** An approval is not valid if a rejection after it was cut out of the ledger. */
async function tamperingWith(ws: Workspace, board: string, task: string): Promise<Violation[]> {
  const { violations } = await replay(benchFor(ws, 'hindsight', board), await listCommits(ws.git, [board]));
  return violations.filter(
    (each) => each.task === task && each.reasons.some(({ code }) => code === 'ledger-rewritten'),
  );
}

const UNAPPROVED: Reason = {
  code: 'not-approved',
  message: `No task on ${BOARD_BRANCH} holds an approval of exactly this change.`,
  fix: 'Have the change reviewed as it is now, push the board with `workgate sync`, and run the audit again.',
};

function carriesBoard(paths: string[]): Reason {
  return {
    code: 'board-in-pull-request',
    message: `The change touches ${some(paths)}. No approval covers board files, or the copy of Workgate that judges the next change.`,
    fix: 'Take them out. An upgrade of that copy goes in a pull request of its own, which an administrator merges.',
  };
}
