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
/** An Enter this soon after the text changed, as after a paste, may be on a row of the list before. */
const REDRAW_MS = 150;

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

  const namesRepository = repositories.length > 1;
  const picker = vscode.window.createQuickPick<Row>();
  let [found, typedAt] = [offered, 0];
  picker.items = rowsOf(found, namesRepository);
  picker.onDidChangeValue((typed) => {
    const holds = holdsWords(typed);
    found = offered.filter(({ task, repo }) => holds(task.id, task.title, namesRepository ? repo.name : ''));
    picker.items = rowsOf(found, namesRepository);
    typedAt = Date.now();
  });
  const chosen = (): string | undefined => {
    if (Date.now() - typedAt > REDRAW_MS && picker.selectedItems[0]) return picker.selectedItems[0].key;
    const typed = picker.value.trim().toLowerCase();
    const named = found.filter(({ task }) => found.length === 1 || task.id.toLowerCase() === typed);
    return named.length === 1 ? named[0]?.key : undefined;
  };
  picker.placeholder = 'Which task?';
  picker.matchOnDescription = true;
  const picked = await new Promise<string | undefined>((resolve) => {
    picker.onDidAccept(() => {
      const key = chosen();
      if (key !== undefined) resolve(key);
    });
    picker.onDidHide(() => resolve(undefined));
    picker.show();
  });
  picker.dispose();
  return boards.byKey(picked ?? '');
}
