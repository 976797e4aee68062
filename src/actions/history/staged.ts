import { unpaired } from '../../core/gate/paired';
import type { Reason } from '../../core/gate/reason';
import { boardOnTaskBranch, codeIn, seatOnBase } from '../../core/history/branches';
import { ownEdits } from '../../core/history/commit';
import type { Violation } from '../../core/history/report';
import { isBoardPath } from '../../core/paths';
import { type Head, pathsBetween, withEdits } from '../../host/history/log';
import { asAmendment, stagedCommit } from '../../host/history/staged';
import { guardedBranches } from '../../host/hooks/bases';
import { readLedger } from '../../host/ledger-files';
import { branchIn, checkoutAt } from '../../host/place';
import { baseOf } from '../../host/work/inspect';
import type { Workspace } from '../../host/workspace';
import { refusalsIn, rulesAt } from './new-commits';
import { replay } from './replay';
import { benchFor } from './rulings';

/** Judges what is staged in the checkout that `ws` was opened from. `env` is the one that git gave its hook. */
export async function judgeStaged(ws: Workspace, env: NodeJS.ProcessEnv): Promise<Violation[]> {
  const checkout = checkoutAt(ws.here) ?? ws.repository;
  const staged = await stagedCommit(checkout, env.GIT_INDEX_FILE);
  const branch = branchIn(checkout);
  const task = ws.hereTask ?? /^workgate\/(.+)/.exec(branch ?? '')?.[1];
  const judgeAs = async (head: Head): Promise<Violation[]> => {
    const [commit] = await withEdits(ws.git, [head], []);
    const paths = commit ? ownEdits(commit).map(({ path }) => path) : [];
    const general = (reasons: Reason[]): Violation[] =>
      reasons.length > 0 ? [{ commit: head.id, subject: '', reasons }] : [];
    if (task !== undefined) return general(await onTaskBranch(ws, task, head, paths));

    const isSeatOnBase =
      Boolean(env.WORKGATE_SEAT) && branch !== undefined && guardedBranches(ws).includes(branch);
    const [parent, merged] = head.parents;
    const replayed = await replay(benchFor(ws, 'now', head.id, parent), [head]);
    const isPairable = merged === undefined && !replayed.gated.has(head.id);
    return [
      ...refusalsIn(replayed, [head]),
      ...general(isSeatOnBase ? seatOnBase(branch, paths) : []),
      ...general(isPairable ? unpaired(codeIn(paths), (await rulesAt(ws.git, parent)).pairedChanges) : []),
    ];
  };

  const violations = await judgeAs(staged);
  const amended =
    violations.length > 0 ? await asAmendment(checkout, staged, env.GIT_AUTHOR_DATE) : undefined;
  // Only a pair can be completed by the commit that is being amended.
  const onlyUnpaired = violations.every(({ reasons }) =>
    reasons.every(({ code }) => code === 'unpaired-change'),
  );
  return amended && onlyUnpaired && (await judgeAs(amended)).length === 0 ? [] : violations;
}

/** A task lands as one change, so its branch is judged as a whole, from where it left the base. */
async function onTaskBranch(
  ws: Workspace,
  task: string,
  { id, parents }: Head,
  paths: string[],
): Promise<Reason[]> {
  const { git } = ws;
  const config = await rulesAt(git, 'HEAD');
  const [base] = await git.commits([baseOf(config, readLedger(ws, task))]);
  const from = (base === undefined ? undefined : await git.ask(['merge-base', base, id])) ?? parents[0] ?? id;
  const whole = await pathsBetween(git, from, id);
  const carried = paths.filter((path) => isBoardPath(path) && whole.includes(path));
  const touchesPair = unpaired(codeIn(paths), config.pairedChanges).length > 0;
  return [
    ...(carried.length > 0 ? [boardOnTaskBranch(carried, from)] : []),
    ...(touchesPair ? unpaired(codeIn(whole), config.pairedChanges) : []),
  ];
}
