import { describeChecks, describeCriteria, describeFindings } from '../core/agent/brief';
import { fenced } from '../core/agent/template';
import { findingsOf, type KnownWork } from '../core/gate/subject';
import { verdictsOf } from '../core/ledger/history';
import type { Ledger } from '../core/ledger/ledger';
import { oneLine } from '../core/words';
import { prompt, requireRole, rulesText } from '../host/agents/prompts';
import { readableDiff } from '../host/agents/readable-diff';
import type { Workspace } from '../host/workspace';
import type { Shown } from './show';

/** `ledger` is the task's as it is now, so that a later reviewer sees what an earlier one raised. */
export type ReviewPrompt = (role: string, answer: string, jsonSchema: object, ledger: Ledger) => string;

/** Gathers once what every reviewer of a round is shown. Roles and rules are the board's, never the branch's. */
export async function reviewPrompts(ws: Workspace, shown: Shown, work: KnownWork): Promise<ReviewPrompt> {
  const { task } = shown;
  const [diff, since] = await Promise.all([
    work.from === undefined
      ? ''
      : readableDiff(ws.git, work.from, work.commit, work.branch === undefined ? work.paths : []),
    sinceLastRound(ws, shown.ledger, work),
  ]);
  const values = {
    id: task.id,
    title: oneLine(task.title),
    commit: work.commit,
    rules: rulesText(ws.root, [...work.paths, ...task.scope]),
    task: fenced(shown.text, 'markdown'),
    criteria: describeCriteria(task),
    checks: describeChecks(shown.checks),
    noChecks: shown.checks.length === 0 ? 'yes' : '',
    diff,
    noDiff: diff === '' ? 'yes' : '',
    since: since ?? '',
    sameCode: since === '' ? 'yes' : '',
  };
  return (role, answer, jsonSchema, ledger) =>
    prompt('review', {
      ...values,
      role: requireRole(ws.root, role).text,
      findings: describeFindings(findingsOf({ ...shown, ledger })),
      answer,
      schema: JSON.stringify(jsonSchema),
    });
}

/** Undefined in the first round, or if that round's commit is gone. Files that only the base changed are left out. */
async function sinceLastRound(
  { git }: Workspace,
  ledger: Ledger,
  work: KnownWork,
): Promise<string | undefined> {
  const last = verdictsOf(ledger).at(-1);
  if (!last) return undefined;
  if (last.code === work.code) return '';
  const [commit, from] = await git.commits([last.commit, last.from ?? last.commit]);
  if (commit === undefined || from === undefined) return undefined;
  const before = await git.list(['diff-tree', '-r', '-z', '--name-only', '--no-renames', from, commit]);
  return readableDiff(git, commit, work.commit, [...new Set([...before, ...work.paths])]);
}
