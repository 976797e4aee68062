import * as vscode from 'vscode';
import type { Gate } from '../../../core/gate/reason';
import { nextState, type State } from '../../../core/task/task';
import { plural } from '../../../core/words';
import type { Action } from '../../../protocol';
import type { Entry, Host } from '../../api';
import { actOn, commandsFor, runOn } from './remedies';

/** What to do with a task that passes the gate into each state. */
const ENTERING: Partial<Record<State, [string, Action]>> = {
  ready: ['Approve the spec and move to ready', { do: 'move', to: 'ready' }],
  active: ['Start agent', { do: 'start' }],
  review: ['Submit for review', { do: 'submit' }],
  done: ['Land it', { do: 'move', to: 'done' }],
};

export function stateText({ task: { state, criteria } }: Entry): string {
  return `In ${state}${criteria.total > 0 ? `, ${criteria.met} of ${criteria.total} criteria met` : ''}`;
}

/** The line above a task file: where the task stands, and the next thing to do. */
export class TaskLenses implements vscode.CodeLensProvider, vscode.Disposable {
  private readonly changed = new vscode.EventEmitter<void>();
  readonly onDidChangeCodeLenses = this.changed.event;
  private readonly following: vscode.Disposable;

  constructor(private readonly host: Host) {
    this.following = host.boards.onDidChange(({ put, gates, needs }) => {
      const shown = vscode.window.visibleTextEditors.flatMap(
        ({ document }) => host.boards.byUri(document.uri) ?? [],
      );
      if (shown.some((entry) => gates || needs || put.includes(entry))) this.changed.fire();
    });
  }

  dispose(): void {
    this.following.dispose();
    this.changed.dispose();
  }

  async provideCodeLenses({ uri }: vscode.TextDocument): Promise<vscode.CodeLens[]> {
    const entry = this.host.boards.byUri(uri);
    if (!entry) return [];
    const to = nextState(entry.task.state);
    const next = to ? this.onward(entry, await entry.repo.gate(entry, to)) : afterDone(entry);
    const hasChange = to === undefined || to === 'review' || to === 'done';
    return [
      runOn(entry, stateText(entry), 'showCard'),
      ...(entry.repo.ws ? next : []),
      ...(entry.repo.ws && hasChange ? [runOn(entry, 'Open change', 'openChange')] : []),
    ].map((command) => new vscode.CodeLens(new vscode.Range(0, 0, 0, 0), command));
  }

  private onward(entry: Entry, { to, reasons }: Gate): vscode.Command[] {
    const { repo, task } = entry;
    const progress = repo.progress(task.id);
    if (progress) return [runOn(entry, progress.label, 'showCard')];
    const agent = repo.agent(task.id)?.running ? [actOn(entry, 'Show agent', { do: 'show-agent' })] : [];
    const [first] = reasons;
    if (!first) {
      const entering = ENTERING[to];
      return to === 'review' && agent.length > 0 ? agent : entering ? [actOn(entry, ...entering)] : [];
    }
    const held = runOn(
      entry,
      `${plural(reasons.length, 'thing holds', 'things hold')} it out of ${to}`,
      'explainGate',
    );
    const wasRejected = repo.need(entry)?.kind === 'stalled' && first.code === 'changes-requested';
    const ways = wasRejected
      ? [actOn(entry, 'Send findings back', { do: 'send-back' })]
      : commandsFor(entry, first);
    return [held, ...ways, ...agent];
  }
}

function afterDone(entry: Entry): vscode.Command[] {
  return entry.repo.standing(entry)?.kind === 'invalid'
    ? [actOn(entry, 'It has not passed the gate: move it back', { do: 'move-back' })]
    : [runOn(entry, 'How did this get to done?', 'showTimeline')];
}
