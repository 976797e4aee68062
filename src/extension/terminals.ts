import { setTimeout as sleep } from 'node:timers/promises';
import * as vscode from 'vscode';
import type { LaunchPlan } from '../host/agents/launch-plan';
import { cardKey } from '../protocol';
import type { Boards } from './model/boards';
import type { Entry, Repository } from './model/repository';

/** A terminal is reported closed a moment before its process is gone. */
const EXIT_MS = 1000;
const RESTORE_MS = 8000;
const LOOK_MS = 200;

/** One terminal for each task's agent. The agent is the terminal's own process: nothing is ever typed. */
export class Terminals implements vscode.Disposable {
  private readonly byKey = new Map<string, vscode.Terminal>();
  private readonly closing: vscode.Disposable;

  constructor(private readonly boards: Boards) {
    this.closing = vscode.window.onDidCloseTerminal((closed) => {
      for (const [key, terminal] of this.byKey) if (terminal === closed) this.byKey.delete(key);
      // A killed agent reports nothing and its exit code reads 0, so only a fresh look shows that it ended.
      for (const delay of [0, EXIT_MS]) setTimeout(() => this.rereadAgents(), delay);
    });
  }

  launch(repo: Repository, { task, name, command, args, cwd, env }: LaunchPlan): void {
    const terminal = vscode.window.createTerminal({
      name: this.nameOf(repo, name),
      shellPath: command,
      shellArgs: args,
      cwd,
      env,
      iconPath: new vscode.ThemeIcon('hubot'),
    });
    if (task !== undefined) {
      const key = cardKey(repo.id, task);
      this.byKey.get(key)?.dispose();
      this.byKey.set(key, terminal);
    }
    // The planner opens with a question; an implementer gets on by itself.
    terminal.show(task !== undefined);
  }

  /** False if the task's agent has no terminal in this window. */
  async show(entry: Entry): Promise<boolean> {
    const terminal = this.byKey.get(entry.key) ?? (await this.fromBeforeReload(entry));
    terminal?.show();
    return terminal !== undefined;
  }

  dispose(): void {
    this.closing.dispose();
  }

  private nameOf(repo: Repository, name: string): string {
    return this.boards.repositories.length > 1 ? `${repo.name}: ${name}` : name;
  }

  /** After a reload terminals come back one by one, and some never tell their process id. */
  private async fromBeforeReload({ repo, task }: Entry): Promise<vscode.Terminal | undefined> {
    const agent = repo.agent(task.id);
    if (agent?.pid === undefined) return undefined;
    const isExpected = agent.running && agent.log === undefined;
    const deadline = Date.now() + (isExpected ? RESTORE_MS : 0);
    do {
      const terminals = [...vscode.window.terminals];
      const waited = sleep(LOOK_MS, undefined);
      const pids = await Promise.all(terminals.map(({ processId }) => Promise.race([processId, waited])));
      const isNamed = ({ name }: vscode.Terminal, index: number): boolean =>
        pids[index] === undefined && name.startsWith(this.nameOf(repo, `${task.id} · `));
      const found = terminals[pids.indexOf(agent.pid)] ?? terminals.findLast(isNamed);
      if (found) return found;
      await waited;
    } while (Date.now() < deadline);
    return undefined;
  }

  private rereadAgents(): void {
    for (const repo of this.boards.repositories) repo.ask('rereadAgents').catch(() => undefined);
  }
}
