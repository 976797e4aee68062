import * as vscode from 'vscode';
import { plural } from '../../core/words';
import type { Host, Repository } from '../api';
import { plain } from '../text';
import { demand, whileShowing } from './board';

/** The doctor's report as a list, headed by an offer to mend what it can. */
export async function showDiagnosis(host: Host, repo: Repository, fix = false): Promise<void> {
  const examining = host.run(repo, 'doctor', { fix });
  const { healthy, examined } = demand(await whileShowing(fix ? 'Repairing' : 'Examining', examining));
  const fixable = examined.flatMap(({ ailments }) => ailments.filter((ailment) => ailment.fixable));
  const repair = { label: `$(tools) Mend ${plural(fixable.length, 'finding')}` };
  const items: vscode.QuickPickItem[] = [
    ...(fixable.length > 0 ? [repair] : []),
    ...examined.flatMap(({ ailments }) =>
      ailments.map(({ severity, message, fix: wayOn }) => ({
        label: `$(${severity === 'problem' ? 'error' : 'warning'}) ${plain(message)}`,
        detail: plain(wayOn),
      })),
    ),
    ...examined.flatMap(({ label, ailments, fixed }) =>
      ailments.length > 0 ? [] : { label: `$(pass) ${label}`, description: plain(fixed.join(' ')) },
    ),
  ];
  const title = plain(`Doctor: ${repo.name} ${healthy ? 'is healthy' : 'has problems'}`);
  if ((await vscode.window.showQuickPick(items, { title })) === repair) await showDiagnosis(host, repo, true);
}
