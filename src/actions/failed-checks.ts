import { fenced } from '../core/agent/template';
import { isGreen, type CheckResult } from '../core/ledger/history';
import { logTail } from '../host/checks';
import type { Workspace } from '../host/workspace';

/** The end of each red check's log, as markdown. */
export function failureLogs(ws: Workspace, results: readonly CheckResult[]): string[] {
  return results.flatMap((result) => {
    const tail = result.last && !isGreen(result) ? logTail(ws, result.last) : '';
    return tail === '' ? [] : `The check "${result.check.name}" ended with:\n${fenced(tail)}`;
  });
}
