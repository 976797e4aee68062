import type { Config } from '../config/schema';
import type { TrackedFinding } from '../findings/finding';
import { verdictsOf, type CheckResult } from '../ledger/history';
import type { Ledger } from '../ledger/ledger';
import type { Task } from '../task/task';
import { oneLine } from '../words';
import { bullets } from './template';

export function describeFindings(findings: readonly TrackedFinding[]): string {
  return bullets(
    findings.map(({ id, severity, source, file, line, quote, message, status, answer }) =>
      [
        `${id} (${severity}, from ${source})${file === undefined ? '' : ` at ${file}${line ? `:${line}` : ''}`}`,
        message,
        ...(quote ? [`Quote: ${oneLine(quote)}`] : []),
        answer
          ? `Answered by ${answer.by} as ${answer.kind}: ${answer.text}`
          : `Status: ${status === 'void' ? 'what it cites was not found, so it binds nobody' : status}`,
      ].join('\n'),
    ),
  );
}

export function describeCriteria({ criteria }: Task): string {
  return criteria.map(({ text }, index) => `${index + 1}. ${oneLine(text)}`).join('\n');
}

export function describeChecks(results: readonly CheckResult[]): string {
  return bullets(
    results.map(({ check: { name, run, decides }, status }) =>
      [`${name} (\`${run}\`): ${status}.`, ...(decides ? [`It decides ${decides}.`] : [])].join(' '),
    ),
  );
}

/** Empty unless the last verdict requested changes. */
export function describeRejection(task: Task, ledger: Ledger): string {
  const last = verdictsOf(ledger).at(-1);
  if (last?.verdict !== 'changes-requested') return '';
  const unmet = last.criteria
    .filter(({ met }) => !met)
    .map(
      ({ n, evidence }) =>
        `Criterion ${n} (${task.criteria[n - 1]?.text ?? 'removed'}) is not met. ${evidence}`,
    );
  return bullets([`Changes were requested. ${last.note}`, ...unmet]);
}

export function describeBounds(task: Task, territory: readonly string[], config: Config): string {
  const rows: [string, readonly string[]][] = [
    ["The task's scope, which your change must stay inside", task.scope],
    ["Your role's territory, which it must stay inside too", territory],
    ['Must not touch', task.mustNotTouch],
    ['Protected, unless the scope names them', config.protectedPaths],
    [
      'Changes that ship together',
      config.pairedChanges.map(({ when, require }) => `${when} with ${require}`),
    ],
  ];
  return bullets(
    rows.filter(([, globs]) => globs.length > 0).map(([label, globs]) => `${label}: ${globs.join(', ')}`),
  );
}
