import { setTimeout as sleep } from 'node:timers/promises';
import * as vscode from 'vscode';
import { verdictsOf } from '../../core/ledger/history';
import { isBefore, STATES } from '../../core/task/task';
import type { Entry, Host } from '../api';

const READING_MS = 400;

function milestonesOf({ repo, task }: Entry): string[] {
  const wasJudged =
    task.state === 'done' || (task.state === 'review' && verdictsOf(repo.ledger(task.id)).length > 0);
  return [...STATES.filter((state) => !isBefore(task.state, state)), ...(wasJudged ? ['verdict'] : [])];
}

/** The editor reads extensions' walkthroughs only once it is asked for one, and meanwhile shows its own. */
function walkthroughOpener(id: string): () => Promise<void> {
  const open = (): Thenable<unknown> =>
    vscode.commands.executeCommand('workbench.action.openWalkthrough', id);
  let read: Thenable<void> | undefined;
  return async () => {
    await (read ??= open().then(() => sleep(READING_MS)));
    await open();
  };
}

/** The walkthrough's steps tick themselves from the board, by whichever route a task got there. */
export function followWalkthrough(host: Host): vscode.Disposable {
  const reached = new Set<string>();
  const follow = (entries: Iterable<Entry>): void => {
    for (const entry of entries) {
      if (reached.has('done')) return;
      for (const milestone of milestonesOf(entry).filter((each) => !reached.has(each))) {
        reached.add(milestone);
        void vscode.commands.executeCommand('setContext', `workgate.reached.${milestone}`, true);
      }
    }
  };
  for (const repo of host.boards.repositories) follow(repo.entries());
  host.command('getStarted', walkthroughOpener(`${host.extension.extension.id}#start`));
  return host.boards.onDidChange(({ put }) => follow(put));
}
