import * as vscode from 'vscode';
import { plural, some } from '../../core/words';
import type { Host, Repository } from '../api';
import type { Jobs } from '../jobs';
import { plain, sentences } from '../text';
import { demand, repositoryCommand, whileShowing } from './board';
import { isUnderWay } from './task';

async function importTasks(host: Host, repo: Repository): Promise<void> {
  const [folder] =
    (await vscode.window.showOpenDialog({
      title: 'The folder of a Backlog.md project',
      openLabel: 'Import',
      defaultUri: vscode.Uri.file(repo.folder),
      canSelectFiles: false,
      canSelectFolders: true,
    })) ?? [];
  if (!folder) return;
  const { tasks, unreadable } = demand(
    await whileShowing('Importing', host.run(repo, 'importBacklog', folder.fsPath)),
  );
  const left = unreadable.length > 0 ? ` ${plural(unreadable.length, 'file')} could not be read.` : '';
  void vscode.window.showInformationMessage(`Imported ${plural(tasks.length, 'task')}.${left}`);
}

async function syncBoard(host: Host, repo: Repository): Promise<void> {
  const { landed, held, unsent } = demand(await whileShowing('Exchanging the board', host.run(repo, 'sync')));
  const said = [
    'The board is in step with the remote.',
    ...(unsent.length > 0 ? [plain(`Not committed, and so not sent: ${some(unsent)}.`)] : []),
    ...(landed.length > 0 ? [plain(`Now done: ${some(landed.map(({ id }) => id))}.`)] : []),
    ...held.map(({ task, reasons }) => `${plain(task.id)} was merged, and is held: ${sentences(reasons)}`),
  ];
  void vscode.window.showInformationMessage(said.join(' '));
}

/** Commands that bring work in from elsewhere, or send it out. */
export function registerSharingCommands(host: Host, jobs: Jobs): void {
  repositoryCommand(host, 'import', 'Import', (repo) => importTasks(host, repo));
  repositoryCommand(host, 'sync', 'Sync Board', (repo) => syncBoard(host, repo));
  host.taskCommand(
    'openPullRequest',
    async (entry) => {
      const opened = await jobs.runOn(entry, 'Opening a pull request', 'openPullRequest', entry.task.id);
      if (!opened.ok) {
        host.showRefusal(entry, 'Cannot open a pull request', opened.reasons);
        return;
      }
      const said = [
        `The pull request of ${entry.task.id} is ${opened.isNew ? 'open' : 'up to date'}.`,
        ...opened.warnings,
      ];
      void vscode.window
        .showInformationMessage(plain(said.join(' ')), 'View')
        .then((view) => view && vscode.env.openExternal(vscode.Uri.parse(opened.url)));
    },
    isUnderWay,
  );
}
