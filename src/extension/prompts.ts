import * as vscode from 'vscode';
import { Fault } from '../core/outcome';
import { STATES } from '../core/task/task';
import type { Boards } from './model/boards';
import type { Entry, Repository } from './model/repository';
import { inSlices } from './slices';
import { plain } from './text';

/** Each of these resolves to undefined when the user dismisses it. */

export async function askText(title: string, prompt: string): Promise<string | undefined> {
  const validateInput = (text: string): string | undefined =>
    text.trim() ? undefined : 'This cannot be empty.';
  return vscode.window.showInputBox({ title: plain(title), prompt, validateInput, ignoreFocusOut: true });
}

/** Asks only when there is a choice. */
export async function pickRepository(repos: Repository[], title: string): Promise<Repository | undefined> {
  if (repos.length === 0) throw noBoard();
  if (repos.length === 1) return repos[0];
  const items = repos.map((repo) => ({ label: plain(repo.name), description: plain(repo.root), repo }));
  return (await vscode.window.showQuickPick(items, { title, placeHolder: 'In which repository?' }))?.repo;
}

function noBoard(): Fault {
  return new Fault(
    'no-board',
    'There is no board in this workspace.',
    'Run "Workgate: Initialize" to create one.',
  );
}

/** Work under way first, as that is what most commands are about. */
const ORDER = [...STATES.slice(0, -1).reverse(), 'done'];

export async function pickTask(boards: Boards, offer: (entry: Entry) => boolean): Promise<Entry | undefined> {
  await boards.read();
  const { repositories } = boards;
  if (repositories.length === 0) throw noBoard();
  const columns = new Map(ORDER.map((state) => [state, [] as (vscode.QuickPickItem & { key?: string })[]]));
  for (const repo of repositories) {
    await inSlices(repo.entries(), (entry) => {
      const { id, title, state } = entry.task;
      const description = repositories.length > 1 ? plain(repo.name) : undefined;
      if (offer(entry))
        columns.get(state)?.push({ label: plain(`${id} ${title}`), description, key: entry.key });
    });
  }
  const items = [...columns].flatMap(([label, tasks]): typeof tasks =>
    tasks.length === 0 ? [] : [{ label, kind: vscode.QuickPickItemKind.Separator }, ...tasks],
  );
  if (items.length === 0) throw new Fault('no-task', 'No task is in a state for that.', 'See the board.');
  const picked = await vscode.window.showQuickPick(items, {
    placeHolder: 'Which task?',
    matchOnDescription: true,
  });
  return boards.byKey(picked?.key ?? '');
}
