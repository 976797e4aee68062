import { setTimeout as sleep } from 'node:timers/promises';
import * as vscode from 'vscode';
import { verdictsOf } from '../../core/ledger/history';
import { isBefore, STATES } from '../../core/task/task';
import type { Entry, Host } from '../api';

const REGISTERING = { withinMs: 6000, everyMs: 50 };

/** The step that each milestone completes, as the manifest's `completionEvents` say. */
const STEPS = { backlog: 'task', ready: 'approve', active: 'start', verdict: 'review', done: 'land' };

function milestonesOf({ repo, task }: Entry): string[] {
  const wasJudged =
    task.state === 'done' || (task.state === 'review' && verdictsOf(repo.ledger(task.id)).length > 0);
  return [...STATES.filter((state) => !isBefore(task.state, state)), ...(wasJudged ? ['verdict'] : [])];
}

function mark(step: string, done: boolean): Promise<boolean> {
  const marking = vscode.commands.executeCommand(`welcome.markStep${done ? 'Complete' : 'Incomplete'}`, step);
  return Promise.resolve(marking).then(
    () => true,
    () => false,
  );
}

/**
 * The editor registers walkthroughs only once something asks about one. Until then it opens its own instead,
 * refuses to mark a step, and misses each milestone that is reached.
 */
async function openWalkthrough({ extension, boards }: Host, reached: ReadonlySet<string>): Promise<void> {
  const id = `${extension.extension.id}#start`;
  const deadline = Date.now() + REGISTERING.withinMs;
  while (!(await mark(`${id}#initialize`, false)) && Date.now() < deadline) await sleep(REGISTERING.everyMs);
  await mark(`${id}#initialize`, boards.repositories.length > 0);
  for (const [milestone, step] of Object.entries(STEPS))
    if (reached.has(milestone)) await mark(`${id}#${step}`, true);
  await vscode.commands.executeCommand('workbench.action.openWalkthrough', id);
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
  host.command('getStarted', () => openWalkthrough(host, reached));
  return host.boards.onDidChange(({ put }) => follow(put));
}
