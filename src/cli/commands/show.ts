import { type Shown, showTask, specChange } from '../../actions/show';
import { blockersOf } from '../../core/graph';
import { lastOf, receiptOf } from '../../core/ledger/history';
import { describeCheck } from '../../core/ledger/describe-check';
import { taskJson } from '../../core/task/json';
import { bodyOf } from '../../core/task/spec';
import { ID_HELP } from '../arguments';
import type { Define } from '../cli';
import { describeFinding, table } from '../describe';

function describe(
  { task, status, standing, board, branch, worktree, rounds, config, checks, findings, text }: Shown,
  specDiff: string | null,
): string {
  const facts = [
    ['state', (standing ?? status) === task.state ? task.state : `${task.state} (${standing ?? status})`],
    ['file', task.path],
    ['role', task.role],
    ['scope', task.scope.join(', ')],
    ['depends on', task.dependsOn.join(', ')],
    ['blocked by', task.state === 'done' ? '' : blockersOf(board, task).join(', ')],
    ['branch', branch],
    ['worktree', worktree],
    ['rejected', rounds > 0 ? `${rounds} of ${config.maxRounds} rounds` : ''],
    ...checks.map((result) => ['check', describeCheck(result)]),
    ...task.problems.map(({ line, message }) => ['problem', `line ${line}: ${message}`]),
  ];
  return [
    `${task.id}: ${task.title}`,
    table(facts.filter((fact): fact is string[] => Boolean(fact[1]))),
    bodyOf(text).trim(),
    specDiff && `The spec changed after it was approved:\n${specDiff}`,
    findings.length > 0 && `Findings:\n${findings.map(describeFinding).join('\n')}`,
  ]
    .filter(Boolean)
    .join('\n\n');
}

async function diffOf({ before, after }: { before: string; after: string }): Promise<string> {
  const { structuredPatch } = await import('diff');
  return structuredPatch('', '', before, after)
    .hunks.flatMap(({ lines }) => ['@@', ...lines])
    .join('\n');
}

export const define: Define = (command, cli) => {
  command
    .description('show one task, with its branch, checks and findings')
    .argument('<id>', ID_HELP)
    .action(async (id: string) => {
      const shown = await showTask(cli.context, id);
      const { task, ledger, status, standing, findings, rounds, branch = null, worktree = null } = shown;
      const change = await specChange(cli.context.ws, shown);
      const specDiff = change ? await diffOf(change) : null;
      const checks = shown.checks.map(({ check, status, last }) => ({
        name: check.name,
        status,
        exitCode: last?.exitCode,
        durationMs: last?.durationMs,
      }));
      const records = { review: lastOf(ledger, 'reviewed') ?? null, receipt: receiptOf(ledger) ?? null };
      const json = {
        ...taskJson(task),
        status,
        standing,
        todos: task.todos,
        branch,
        worktree,
        rounds,
        checks,
        findings,
        specDiff,
        ...records,
      };
      cli.print(json, () => describe(shown, specDiff));
    });
};
