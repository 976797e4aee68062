import type * as vscode from 'vscode';
import type { Reason } from '../../../core/gate/reason';
import type { Action } from '../../../protocol';
import { wordingOf } from '../../../wording';
import type { Entry } from '../../api';
import { plain } from '../../text';

export function actOn({ key }: Entry, title: string, action: Action): vscode.Command {
  return { title: plain(title), command: 'workgate.act', arguments: [key, action] };
}

export function runOn({ key }: Entry, title: string, name: string): vscode.Command {
  return { title: plain(title), command: `workgate.${name}`, arguments: [{ key }] };
}

/** The ways on from a reason, for someone who has the task's file open already. */
export function commandsFor(entry: Entry, { code, remedies = [] }: Reason): vscode.Command[] {
  const commands = remedies
    .filter((remedy) => remedy.do !== 'edit-task')
    .map((remedy) => actOn(entry, wordingOf(remedy).label, remedy));
  return code === 'spec-changed' && entry.task.state !== 'done'
    ? [runOn(entry, 'Show what changed in the spec', 'openSpecChange'), ...commands]
    : commands;
}
