import * as vscode from 'vscode';
import type { Entry, Host, Repository } from '../api';
import { tallyOf } from '../model/tally';
import type { BoardPanel } from '../panel/panel';
import { plain } from '../text';

interface Choice extends vscode.QuickPickItem {
  run: () => unknown;
}

/** Of each kind. */
const MOST_LISTED = 100;

/** What a click on the status bar leads to: all that is wrong or waiting, each with its way on. */
export async function showStatus(host: Host, panel: BoardPanel): Promise<void> {
  const { repositories } = host.boards;
  const { invalid, busy, unarmed, notices, passing, held } = tallyOf(repositories);
  const item = (
    icon: string,
    label: string,
    detail: string | undefined,
    run: () => unknown,
    repo?: Repository,
  ): Choice => ({
    label: `$(${icon}) ${plain(label)}`,
    detail: detail && plain(detail),
    description: repo && repositories.length > 1 ? plain(repo.name) : undefined,
    run,
  });
  const card = (icon: string, entry: Entry, detail?: string): Choice =>
    item(icon, `${entry.task.id} ${entry.task.title}`, detail, () => host.reveal(entry, 'gate'), entry.repo);
  const said = (reasons: { message: string }[] = []): string =>
    reasons.map(({ message }) => message).join(' ');
  const isCut = [invalid, passing, held].some(({ length }) => length > MOST_LISTED);
  const items = [
    ...invalid.slice(0, MOST_LISTED).flatMap((entry) => {
      const standing = entry.repo.standing(entry);
      return [
        item(
          'discard',
          `Move ${entry.task.id} back`,
          undefined,
          () => host.act(entry, { do: 'move-back' }),
          entry.repo,
        ),
        card('error', entry, said(standing?.kind === 'invalid' ? standing.reasons : [])),
      ];
    }),
    ...busy.map((entry) => card('sync~spin', entry, entry.repo.progress(entry.task.id)?.label)),
    ...unarmed.map(({ repo, message }) =>
      item(
        'unlock',
        'Install the git hooks',
        message,
        () => vscode.commands.executeCommand('workgate.installHooks', { repo: repo.id }),
        repo,
      ),
    ),
    ...notices.map(({ repo, message }) => item('warning', message, undefined, () => panel.open(), repo)),
    ...passing.slice(0, MOST_LISTED).map((entry) => card('pass', entry, 'Passes the done gate.')),
    ...held
      .slice(0, MOST_LISTED)
      .map((entry) => card('lock', entry, said(entry.repo.doneGate(entry)?.reasons))),
    item('project', 'Open Board', isCut ? 'It shows the tasks that this list leaves out.' : undefined, () =>
      panel.open(),
    ),
  ];
  await (await vscode.window.showQuickPick(items, { title: 'The done gate', matchOnDetail: true }))?.run();
}
