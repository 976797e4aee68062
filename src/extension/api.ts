import type * as vscode from 'vscode';
import type { Reason } from '../core/gate/reason';
import type { Refusal } from '../core/outcome';
import type { Action, Need, ToView } from '../protocol';
import type { Boards } from './model/boards';
import type { Entry, Repository } from './model/repository';
import type { ActionName, ArgumentsOf, ResultOf } from './runner/actions';

export type { Boards } from './model/boards';
export type { Change, Entry, Repository } from './model/repository';

export type Place = Extract<ToView, { type: 'reveal' }>['at'];

/** What the editor's commands and native parts get from the rest of the extension. */
export interface Host {
  readonly extension: vscode.ExtensionContext;
  readonly boards: Boards;
  readonly log: vscode.LogOutputChannel;
  /** Registers `workgate.<name>`, and shows what it throws as a reason. */
  command(name: string, run: (...args: unknown[]) => unknown): void;
  /** The same, for the task that the argument's `key` names, else the active editor's, else one picked. */
  taskCommand(name: string, run: (entry: Entry) => unknown, offer?: (entry: Entry) => boolean): void;
  /** Does what a button on the card would, and shows a refusal there. */
  act(entry: Entry, action: Action): Promise<void>;
  /** Runs an action as the person at the editor, if the workspace is trusted. A fault becomes a refusal. */
  run<Name extends ActionName>(
    repo: Repository,
    name: Name,
    ...args: ArgumentsOf<Name>
  ): Promise<ResultOf<Name> | Refusal>;
  /** The same, and the signal cancels it. */
  runUntil<Name extends ActionName>(
    signal: AbortSignal,
    repo: Repository,
    name: Name,
    ...args: ArgumentsOf<Name>
  ): Promise<ResultOf<Name> | Refusal>;
  /** Opens the board on a card. */
  reveal(entry: Entry, at: Place): void;
  /** `heading` reads like "Cannot answer". */
  showRefusal(entry: Entry, heading: string, reasons: Reason[]): void;
}

/** What the native parts give back for the board to use. */
export interface Native {
  /** Everything that waits for a person, ranked. */
  needs(): readonly Need[];
  readonly onDidChangeNeeds: vscode.Event<void>;
  attend(entry: Entry): Promise<void>;
  openDiff(entry: Entry, sinceLastRound: boolean): Promise<void>;
  openFinding(entry: Entry, finding: string): Promise<void>;
  openCommit(entry: Entry, commit: string): Promise<void>;
}
