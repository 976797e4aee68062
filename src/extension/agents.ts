import * as vscode from 'vscode';
import { type Outcome, refuse } from '../core/outcome';
import type { Jobs } from './jobs';
import type { Entry } from './model/repository';
import type { Terminals } from './terminals';
import { plain } from './text';

/** What a person does with a task's agents. Each method resolves to undefined where there is nothing to report. */
export class Agents {
  constructor(
    private readonly jobs: Jobs,
    private readonly terminals: Terminals,
  ) {}

  /** Starting again shows the terminal. */
  start(entry: Entry): Promise<Outcome | undefined> {
    const { repo, task } = entry;
    const isUnderWay = task.state === 'active' || task.state === 'review';
    return isUnderWay && repo.agent(task.id)?.running ? this.show(entry) : this.launch(entry, 'Starting', {});
  }

  /** Also sends findings back: a resumed agent's prompt holds whatever is open. */
  resume(entry: Entry, doing: string): Promise<Outcome | undefined> {
    return this.launch(entry, doing, { resume: true });
  }

  async handOver(entry: Entry): Promise<Outcome | undefined> {
    const { repo, task } = entry;
    const current = repo.agent(task.id)?.seat.tool;
    const listed = await this.jobs.run(repo, {}, 'implementers');
    if (!listed.ok) return listed;
    const items = listed.tools
      .filter(({ name }) => name !== current)
      .map(({ name, label, vendor }) => ({ label: plain(label), description: plain(vendor), name }));
    if (items.length === 0) {
      const fix = 'Install another agent CLI, or add a command under "agents" in .workgate/config.json.';
      return refuse('no-agent', 'There is no other agent to take the task.', fix);
    }
    const picked = await vscode.window.showQuickPick(items, { title: plain(`Hand ${task.id} over to`) });
    return picked && this.launch(entry, 'Handing over', { tool: picked.name });
  }

  /** Its terminal, or the log of one that runs headless. */
  async show(entry: Entry): Promise<Outcome | undefined> {
    if (await this.terminals.show(entry)) return undefined;
    const { id } = entry.task;
    const agent = entry.repo.agent(id);
    if (agent?.log !== undefined) {
      await vscode.window.showTextDocument(vscode.Uri.file(agent.log));
      return undefined;
    }
    if (agent?.running) {
      const fix = 'Use it there, or stop it and resume it here.';
      return refuse('agent-elsewhere', `The agent of ${id} runs in another window or terminal.`, fix);
    }
    const message = `No agent is running on ${id}.`;
    return {
      ok: false,
      reasons: [{ code: 'no-terminal', message, fix: 'Start one.', remedies: [{ do: 'start' }] }],
    };
  }

  private async launch(
    entry: Entry,
    doing: string,
    how: { tool?: string; resume?: boolean },
  ): Promise<Outcome> {
    const outcome = await this.jobs.runOn(entry, doing, 'launchAgent', entry.task.id, how);
    if (outcome.ok) return outcome;
    if (outcome.reasons.some(({ code }) => code === 'agent-running')) await this.terminals.show(entry);
    return outcome;
  }
}
