import { placeOf, type TrackedFinding } from '../core/findings/finding';
import type { Gate } from '../core/gate/reason';
import { type TaskJson, taskJson } from '../core/task/json';
import type { Task } from '../core/task/task';
import { oneLine } from '../core/words';

/** Aligns all but the last cell of each row. */
export function table(rows: readonly (readonly string[])[]): string {
  const widths: number[] = [];
  for (const row of rows)
    row.forEach((cell, column) => (widths[column] = Math.max(widths[column] ?? 0, cell.length)));
  return rows
    .map((row) =>
      row
        .map((cell, column) => (column < row.length - 1 ? cell.padEnd(widths[column] ?? 0) : cell))
        .join('  ')
        .trimEnd(),
    )
    .join('\n');
}

/** The JSON of an action that changed one task. */
export function changedJson({
  task,
  commit,
}: {
  task: Task;
  commit?: string | undefined;
}): TaskJson & { commit: string | null } {
  return { ...taskJson(task), commit: commit ?? null };
}

export function describeGate({ conditions }: Gate): string {
  const marks = { met: '✓', unmet: '✗', settled: '→' };
  return conditions
    .flatMap(({ status, label, reasons }) => [
      `${marks[status]} ${label}${status === 'settled' ? ' (settled by the move)' : ''}`,
      ...reasons.map(({ message, fix }) => `    ${message}\n    ${fix}`),
    ])
    .join('\n');
}

export function describeFinding({
  id,
  severity,
  source,
  status,
  citation,
  file,
  line,
  message,
  answer,
}: TrackedFinding): string {
  const place = file === undefined ? '' : ` at ${placeOf({ file, line })} (${citation})`;
  const answered = answer ? `\n    ${answer.kind} by ${answer.by}: ${oneLine(answer.text)}` : '';
  return `${id} ${status}, ${severity}, from ${source}${place}\n    ${oneLine(message)}${answered}`;
}
