import * as v from 'valibot';
import * as vscode from 'vscode';
import { Fault, type Outcome } from '../../core/outcome';
import { some } from '../../core/words';
import type { Entry, Host, Repository } from '../api';
import { tallyOf } from '../model/tally';
import type { BoardPanel } from '../panel/panel';
import { pickRepository, pickTask } from '../prompts';
import { plain } from '../text';
import { taskIn } from './register';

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

/** What a click on the status bar leads to: all that is wrong or waiting, each with its way on. */
async function showStatus(host: Host, panel: BoardPanel): Promise<void> {
  const { repositories } = host.boards;
  const { invalid, busy, unarmed, notices, passing, held } = tallyOf(repositories);
  const item = (
    icon: string,
    label: string,
    detail: string | undefined,
    run: () => unknown,
    repo?: Repository,
  ) => ({
    label: `$(${icon}) ${plain(label)}`,
    detail: detail && plain(detail),
    description: repo && repositories.length > 1 ? plain(repo.name) : undefined,
    run,
  });
  const card = (icon: string, entry: Entry, detail?: string): ReturnType<typeof item> =>
    item(icon, `${entry.task.id} ${entry.task.title}`, detail, () => host.reveal(entry, 'gate'), entry.repo);
  const said = (reasons: { message: string }[] = []): string =>
    reasons.map(({ message }) => message).join(' ');
  const items = [
    ...invalid.flatMap((entry) => {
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
    ...passing.map((entry) => card('pass', entry, 'Passes the done gate.')),
    ...held.map((entry) => card('lock', entry, said(entry.repo.doneGate(entry)?.reasons))),
    item('project', 'Open Board', undefined, () => panel.open()),
  ];
  await (await vscode.window.showQuickPick(items, { title: 'The done gate', matchOnDetail: true }))?.run();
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
