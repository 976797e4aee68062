import * as v from 'valibot';
import * as vscode from 'vscode';
import { Fault, reasonOf } from '../../core/outcome';
import type { Host } from '../api';
import type { Boards } from '../model/boards';
import type { Entry } from '../model/repository';
import { pickTask } from '../task-picker';
import { sentences } from '../text';

const namesTask = v.object({ key: v.string() });

/** The task that a card's menu, a lens or a link names. Undefined if the argument names none. */
export function taskIn(boards: Boards, argument: unknown): Entry | undefined {
  if (!v.is(namesTask, argument)) return undefined;
  const entry = boards.byKey(argument.key);
  if (!entry) throw new Fault('unknown-task', 'That task is no longer on the board.', 'Choose another.');
  return entry;
}

export function commandRegistry({
  extension,
  boards,
  log,
}: Pick<Host, 'extension' | 'boards' | 'log'>): Pick<Host, 'command' | 'taskCommand'> {
  const command: Host['command'] = (name, run) => {
    const guarded = async (...args: unknown[]): Promise<unknown> => {
      try {
        return await run(...args);
      } catch (error) {
        if (error instanceof Error && !(error instanceof Fault)) log.error(error);
        return void vscode.window.showErrorMessage(sentences([reasonOf(error)]));
      }
    };
    extension.subscriptions.push(vscode.commands.registerCommand(`workgate.${name}`, guarded));
  };

  const taskCommand: Host['taskCommand'] = (name, run, offer = () => true) => {
    command(name, async (argument) => {
      await boards.read();
      // A file that has only just moved may not have been reported yet.
      if (argument instanceof vscode.Uri && !boards.taskOf(argument)) await boards.reconcile();
      const uri = argument instanceof vscode.Uri ? argument : vscode.window.activeTextEditor?.document.uri;
      const inEditor = uri && boards.taskOf(uri);
      const entry =
        taskIn(boards, argument) ?? (inEditor && offer(inEditor) ? inEditor : await pickTask(boards, offer));
      return entry && run(entry);
    });
  };

  return { command, taskCommand };
}
