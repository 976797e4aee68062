import type { Reason } from '../../core/gate/reason';
import { boardOnTaskBranch, seatOnBase, unpairedIn } from '../../core/history/branches';
import { type Edit, ownEdits } from '../../core/history/commit';
import type { Violation } from '../../core/history/report';
import { isBoardPath } from '../../core/paths';
import { type Head, withEdits } from '../../host/history/log';
import { asAmendment, stagedCommit } from '../../host/history/staged';
import { guardedBranches } from '../../host/hooks/bases';
import { readLedger } from '../../host/ledger-files';
import { branchIn, checkoutAt } from '../../host/place';
import { baseOf } from '../../host/work/inspect';
import type { Workspace } from '../../host/workspace';
import { refusalsIn, rulesAt } from './new-commits';
import { replay } from './replay';
import { benchFor } from './rulings';

const pathOf = ({ path }: Edit): string => path;

/** Judges what is staged in the checkout that `ws` was opened from. `env` is the one that git gave its hook. */
export async function judgeStaged(ws: Workspace, env: NodeJS.ProcessEnv): Promise<Violation[]> {
  const checkout = checkoutAt(ws.here) ?? ws.repository;
  const staged = await stagedCommit(checkout, env.GIT_INDEX_FILE);
  const branch = branchIn(checkout);
  const task = ws.hereTask ?? /^workgate\/(.+)/.exec(branch ?? '')?.[1];
  const judgeAs = async (head: Head): Promise<Violation[]> => {
    const [commit] = await withEdits(ws.git, [head], []);
    const edits = commit ? ownEdits(commit) : [];
    const general = (reasons: Reason[]): Violation[] =>
      reasons.length > 0 ? [{ commit: head.id, subject: '', reasons }] : [];
    if (task !== undefined) return general(await onTaskBranch(ws, task, head, edits));

    const isSeatOnBase =
      Boolean(env.WORKGATE_SEAT) && branch !== undefined && guardedBranches(ws).includes(branch);
    const [parent, merged] = head.parents;
    const replayed = await replay(benchFor(ws, 'now', head.id, parent), [head]);
    const isPairable = merged === undefined && !replayed.gated.has(head.id);
    return [
      ...refusalsIn(replayed, [head]),
      ...general(isSeatOnBase ? seatOnBase(branch, edits.map(pathOf)) : []),
      ...general(isPairable ? unpairedIn(edits, await rulesAt(ws.git, parent)) : []),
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
  edits: Edit[],
): Promise<Reason[]> {
  const { git } = ws;
  const config = await rulesAt(git, 'HEAD');
  const [base] = await git.commits([baseOf(config, readLedger(ws, task))]);
  const from = (base === undefined ? undefined : await git.ask(['merge-base', base, id])) ?? parents[0] ?? id;
  const whole = (await withEdits(git, [{ id, parents: [from], subject: '' }], [])).flatMap(ownEdits);
  const differing = new Set(whole.map(pathOf));
  const carried = edits.map(pathOf).filter((path) => isBoardPath(path) && differing.has(path));
  const touchesPair = unpairedIn(edits, config).length > 0;
  return [
    ...(carried.length > 0 ? [boardOnTaskBranch(carried, from)] : []),
    ...(touchesPair ? unpairedIn(whole, config) : []),
  ];
}
