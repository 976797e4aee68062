import { judgeRefUpdate, type RefUpdate } from '../actions/history/ref-update';
import { judgeStaged } from '../actions/history/staged';
import type { Violation } from '../core/history/report';
import { operationIn } from '../host/commit/readiness';
import { branchIn, checkoutAt } from '../host/place';
import type { Workspace } from '../host/workspace';

export interface HookRuling {
  violations: Violation[];
  /** What was refused, and how to get back from it. */
  refused: string;
  wayBack: string[];
}

export async function preCommit(ws: Workspace): Promise<HookRuling> {
  const violations = await judgeStaged(ws, process.env);
  return {
    violations,
    refused: 'this commit',
    wayBack: ['Nothing was committed, and your changes are as you left them.'],
  };
}

/** `input` has a line for each ref: its old value, its new one and its name. */
export async function referenceTransaction(ws: Workspace, input: string): Promise<HookRuling | undefined> {
  for (const [, to = '', branch = ''] of input.matchAll(/^\S+ (?:ref:)?(\S+) refs\/heads\/(\S+)$/gm)) {
    const violations = /^0+$/.test(to)
      ? []
      : await judgeRefUpdate(ws, { branch, to }, Boolean(process.env.WORKGATE_SEAT));
    if (violations.length > 0)
      return { violations, refused: `to move ${branch}`, wayBack: wayBack(ws, { branch, to }) };
  }
  return undefined;
}

/** Git changes the index and the files before it asks about the branch. */
function wayBack(ws: Workspace, { branch, to }: RefUpdate): string[] {
  const stays = `${branch} stays where it was.`;
  const checkout = checkoutAt(ws.here) ?? ws.repository;
  const operation = operationIn(checkout);
  if (operation !== undefined) return [`${stays} To get back, run \`git ${operation} --abort\`.`];
  if (branchIn(checkout) !== branch) return [stays];
  return [
    `${stays} If this was a commit, your changes are as you left them.`,
    `If it was a merge, cherry-pick or reset, git has already changed your files. To get back, run \`git read-tree -m -u ${to.slice(0, 12)} HEAD\`.`,
  ];
}
