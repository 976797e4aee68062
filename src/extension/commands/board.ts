import * as v from 'valibot';
import * as vscode from 'vscode';
import { Fault, type Outcome } from '../../core/outcome';
import { some } from '../../core/words';
import type { Host, Repository } from '../api';
import type { BoardPanel } from '../panel/panel';
import { pickRepository } from '../prompts';
import { pickTask } from '../task-picker';
import { plain } from '../text';
import { taskIn } from './register';
import { showStatus } from './status-list';

const namesRepository = v.object({ repo: v.string() });

/** For a refusal that belongs to no card. Throws it, for the command's edge to show. */
export function demand<T extends object>(outcome: Outcome<T>): T {
  if (outcome.ok) return outcome;
  const { reasons } = outcome;
  const each = (field: 'message' | 'fix'): string => reasons.map((reason) => reason[field]).join(' ');
  throw new Fault(reasons[0]?.code ?? 'refused', each('message'), each('fix'));
}

export function whileShowing<T>(title: string, work: Promise<T>): Thenable<T> {
  return vscode.window.withProgress({ location: vscode.ProgressLocation.Window, title }, () => work);
}

/** Registers a command that works on one repository: the one named, a card's, the only one, or the one that the user picks. */
export function repositoryCommand(
  host: Host,
  name: string,
  title: string,
  run: (repo: Repository) => unknown,
): void {
  host.command(name, async (argument) => {
    const { boards } = host;
    await boards.opened();
    const named = v.is(namesRepository, argument)
      ? boards.repository(argument.repo)
      : taskIn(boards, argument)?.repo;
    const repo = named ?? (await pickRepository(boards.repositories, title));
    return repo && run(repo);
  });
}

export function registerBoardCommands(host: Host, panel: BoardPanel): void {
  host.command('openBoard', () => panel.open());
  host.command('newTask', () => panel.show('new-task'));
  host.command('showGraph', () => panel.show('graph'));
  host.command('showFlow', () => panel.show('flow'));
  host.command('showStatus', () => showStatus(host, panel));
  host.command('showLog', () => host.log.show());
  host.command('goToTask', async () => {
    const entry = await pickTask(host.boards, () => true);
    if (entry) host.reveal(entry, 'spec');
  });
  repositoryCommand(host, 'promote', 'Promote', async (repo) => {
    const ids = demand(await host.run(repo, 'promote')).promoted.map(({ id }) => id);
    const said =
      ids.length > 0 ? `Moved ${some(ids)} to ready.` : 'No backlog task is approved and unblocked.';
    void vscode.window.showInformationMessage(plain(said));
  });
}
