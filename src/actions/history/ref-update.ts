import type { Reason } from '../../core/gate/reason';
import { codeIn, notALanding, seatGoesBack, seatOnBase, unpairedIn } from '../../core/history/branches';
import { type Commit, ownEdits } from '../../core/history/commit';
import { linesOf, without } from '../../core/history/ledgers';
import type { Violation } from '../../core/history/report';
import { idOfLedger } from '../../core/paths';
import type { Config } from '../../core/config/schema';
import type { Git } from '../../host/git';
import { type Head, listCommits, pathsBetween, withEdits } from '../../host/history/log';
import { publishedTips } from '../../host/history/published';
import { guardedBranches } from '../../host/hooks/bases';
import type { Workspace } from '../../host/workspace';
import { refusalsIn, rulesAt } from './new-commits';
import { replay } from './replay';
import { benchFor } from './rulings';

/** A local branch that git is about to point at another commit. */
export interface RefUpdate {
  branch: string;
  to: string;
}

/**
 * Judges the commits that an update would bring onto a base. Those on the remote's copy of that base are not
 * this clone's to refuse: a bad done among them shows red, and `audit` names it.
 */
export async function judgeRefUpdate(
  ws: Workspace,
  { branch, to }: RefUpdate,
  isSeat: boolean,
): Promise<Violation[]> {
  const { git } = ws;
  if (!guardedBranches(ws).includes(branch)) return [];
  const [from, tip] = await git.commits([`refs/heads/${branch}`, to]);
  if (tip === undefined || tip === from) return [];

  const known =
    from === undefined ? await git.commits(guardedBranches(ws).map((name) => `refs/heads/${name}`)) : [from];
  const settled = [...known, ...(await publishedTips(ws, branch))].flatMap((commit) =>
    commit === undefined ? [] : `^${commit}`,
  );
  const heads = await listCommits(git, [tip, ...settled]);
  const replayed = await replay(benchFor(ws, 'now', tip, from), heads);
  const violations = refusalsIn(replayed, heads);

  const bySeat = isSeat ? await seatReasons(git, branch, from, tip) : [];
  if (bySeat.length > 0) return [...violations, { commit: tip, subject: '', reasons: bySeat }];
  if (violations.length > 0 || from === undefined) return violations;

  const config = await rulesAt(git, from);
  if (!config.landingsOnly && config.pairedChanges.length === 0) return [];
  // A rebase or a reworded amend brings again what the base took before.
  const novel = new Set(
    (await git.text(['rev-list', '--cherry-pick', '--right-only', `${from}...${tip}`])).split('\n'),
  );
  return judgeCode(
    git,
    branch,
    config,
    heads.filter(({ id }) => novel.has(id) && !replayed.gated.has(id)),
  );
}

/** A person may go back on a decision. An agent that did would have another try at each review and check. */
async function seatReasons(
  git: Git,
  branch: string,
  from: string | undefined,
  tip: string,
): Promise<Reason[]> {
  const paths = await pathsBetween(git, from, tip);
  const ledgers = from === undefined ? [] : paths.filter((path) => idOfLedger(path) !== undefined);
  const texts = await git.texts(ledgers.flatMap((path) => [`${from ?? ''}:${path}`, `${tip}:${path}`]));
  const linesAt = (index: number): string[] => linesOf(texts[index] ?? '');
  const shortened = ledgers.filter(
    (_, index) => without(linesAt(2 * index), linesAt(2 * index + 1)).length > 0,
  );
  return [...seatOnBase(branch, paths), ...(shortened.length > 0 ? [seatGoesBack(shortened)] : [])];
}

async function judgeCode(git: Git, branch: string, config: Config, heads: Head[]): Promise<Violation[]> {
  const changes: { head: Commit; code: string[] }[] = [];
  for (const commit of await withEdits(git, heads, [])) {
    const own = codeIn(ownEdits(commit).map(({ path }) => path));
    const code = commit.parents.length > 1 && own.length > 0 ? codeIn(await handMerged(git, commit.id)) : own;
    if (code.length > 0) changes.push({ head: commit, code });
  }
  if (config.landingsOnly) {
    return changes.map(({ head, code }) => ({
      commit: head.id,
      subject: head.subject,
      reasons: [notALanding(branch, code)],
    }));
  }
  // The two halves of a pair may come in two commits, so long as they reach the base together.
  const edits = changes.flatMap(({ head }) => (head.parents.length > 1 ? [] : ownEdits(head)));
  const [reasons, last] = [unpairedIn(edits, config), changes.at(-1)?.head];
  return last && reasons.length > 0 ? [{ commit: last.id, subject: last.subject, reasons }] : [];
}

/** The files in which a merge differs from the one that git would make by itself. */
function handMerged(git: Git, commit: string): Promise<string[]> {
  return git.list([
    'show',
    '--remerge-diff',
    '--no-show-signature',
    '--format=',
    '--name-only',
    '-z',
    commit,
  ]);
}
