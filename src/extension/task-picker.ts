import * as vscode from 'vscode';
import { Fault } from '../core/outcome';
import { holdsWords } from '../core/task/search';
import { STATES } from '../core/task/task';
import type { Boards } from './model/boards';
import type { Entry } from './model/repository';
import { noBoard } from './prompts';
import { plain } from './text';

type Row = vscode.QuickPickItem & { key?: string };

/** Work under way first, as that is what most commands are about. */
const ORDER = [...STATES.slice(0, -1).reverse(), 'done'];
/** The editor sends and lays out every row that it is given, and waits for that on the host's thread. */
const ROWS_PER_STATE = 100;

function rowsOf(entries: readonly Entry[], namesRepository: boolean): Row[] {
  return ORDER.flatMap((state) => {
    const column = entries.filter(({ task }) => task.state === state);
    const rows = column.slice(0, ROWS_PER_STATE).map(({ key, task, repo }) => ({
      key,
      // The editor's own filter wants the words in order.
      alwaysShow: true,
      label: plain(`${task.id} ${task.title}`),
      description: namesRepository ? plain(repo.name) : undefined,
    }));
    const label = column.length > rows.length ? `${state}: type to search all ${column.length}` : state;
    return rows.length === 0 ? [] : [{ label, kind: vscode.QuickPickItemKind.Separator }, ...rows];
  });
}

/** Resolves to undefined when the user dismisses it. */
export async function pickTask(boards: Boards, offer: (entry: Entry) => boolean): Promise<Entry | undefined> {
  await boards.read();
  const { repositories } = boards;
  if (repositories.length === 0) throw noBoard();
  const offered = repositories.flatMap((repo) => [...repo.entries()].filter(offer));
  if (offered.length === 0) throw new Fault('no-task', 'No task is in a state for that.', 'See the board.');

  const matching = (typed: string): Entry[] => {
    const holds = holdsWords(typed);
    const namesRepository = repositories.length > 1;
    return offered.filter(({ task, repo }) => holds(task.id, task.title, namesRepository ? repo.name : ''));
  };
  const picker = vscode.window.createQuickPick<Row>();
  const list = (typed: string): void =>
    void (picker.items = rowsOf(matching(typed), repositories.length > 1));
  // After a paste, Enter can come before the rows that belong to it.
  const chosen = (): Entry | undefined => {
    const [found, typed] = [matching(picker.value), picker.value.trim().toLowerCase()];
    return (
      found.find(({ key }) => key === picker.selectedItems[0]?.key) ??
      found.find(({ task }) => found.length === 1 || task.id.toLowerCase() === typed)
    );
  };
  picker.placeholder = 'Which task?';
  picker.matchOnDescription = true;
  picker.onDidChangeValue(list);
  list('');
  const picked = await new Promise<Entry | undefined>((resolve) => {
    picker.onDidAccept(() => chosen() && resolve(chosen()));
    picker.onDidHide(() => resolve(undefined));
    picker.show();
  });
  picker.dispose();
  return boards.byKey(picked?.key ?? '');
}
