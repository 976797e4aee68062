import { setImmediate } from 'node:timers/promises';
import * as vscode from 'vscode';
import type { State } from '../../core/task/task';
import type { Card, ToView, WorkspaceView } from '../../protocol';
import { coalesced } from '../coalesce';
import type { Boards } from '../model/boards';
import { cardOf, repositoryView } from '../model/cards';
import type { Change } from '../model/repository';
import { FIRST_ROWS } from '../worker/messages';

const PATCH_SIZE = 400;

/** Gives one view every card, those on screen first, and after that only what changed. */
export class CardsFeed {
  /** In JSON, the cards that were last sent on their own. An agent reports at every tool call, mostly no change. */
  private readonly sent = new Map<string, string>();
  private readonly waiting = new Set<string>();
  private readonly drain: () => Promise<void>;
  private workspace = '';
  private complete = false;
  private isPainted = false;

  constructor(
    private readonly boards: Boards,
    private readonly send: (message: ToView) => Promise<void>,
    fail: (error: unknown) => void,
  ) {
    this.drain = coalesced(() => this.sendWaiting(), fail);
    const rows = new Map<State, number>();
    const first: string[] = [];
    for (const repo of boards.repositories) {
      rows.clear();
      for (const { key, task } of repo.entries()) {
        const row = (rows.get(task.state) ?? 0) + 1;
        rows.set(task.state, row);
        if (row <= FIRST_ROWS) first.push(key);
        else this.waiting.add(key);
      }
    }
    const workspace = this.workspaceView();
    this.workspace = JSON.stringify(workspace);
    const { put: cards, complete } = this.patchOf(first);
    void send({ type: 'board', workspace, cards, complete });
  }

  /** Each patch makes the view render again, so the rest waits until the first screenful is on show. */
  painted(): void {
    this.isPainted = true;
    void this.drain();
  }

  changed({ put, removed }: Change): void {
    const workspace = this.workspaceView();
    if (this.workspace !== (this.workspace = JSON.stringify(workspace))) {
      void this.send({ type: 'workspace', workspace });
    }
    const keys = [...removed, ...put.map(({ key }) => key)];
    if (keys.length <= FIRST_ROWS) return void this.sendPatch(keys);
    for (const key of keys) this.waiting.add(key);
    void this.drain();
  }

  /** Sends one card ahead of its turn, for a message that is about to name it. */
  hurry(key: string): void {
    void this.sendPatch([key]);
  }

  stop(): void {
    this.waiting.clear();
  }

  private async sendWaiting(): Promise<void> {
    while (this.isPainted && this.waiting.size > 0) {
      const keys: string[] = [];
      for (const key of this.waiting) if (keys.push(key) === PATCH_SIZE) break;
      await this.sendPatch(keys);
      await setImmediate();
    }
  }

  private async sendPatch(keys: string[]): Promise<void> {
    const wasComplete = this.complete;
    const patch = this.patchOf(keys);
    if (patch.put.length + patch.remove.length > 0 || patch.complete !== wasComplete) {
      await this.send({ type: 'patch', ...patch });
    }
  }

  private patchOf(keys: string[]): { put: Card[]; remove: string[]; complete: boolean } {
    const [put, remove]: [Card[], string[]] = [[], []];
    for (const key of keys) {
      this.waiting.delete(key);
      const entry = this.boards.byKey(key);
      const card = entry && cardOf(entry);
      const json = card && keys.length <= FIRST_ROWS ? JSON.stringify(card) : undefined;
      if (!card) remove.push(key);
      else if (json === undefined || json !== this.sent.get(key)) put.push(card);
      if (json === undefined) this.sent.delete(key);
      else this.sent.set(key, json);
    }
    this.complete ||= this.waiting.size === 0 && this.boards.repositories.every(({ complete }) => complete);
    return { put, remove, complete: this.complete };
  }

  private workspaceView(): WorkspaceView {
    return {
      trusted: vscode.workspace.isTrusted,
      hasFolder: Boolean(vscode.workspace.workspaceFolders?.length),
      repos: this.boards.repositories.map(repositoryView),
      absent: this.boards.folders.flatMap(({ overview }) =>
        overview.hasBoard || !overview.usesGit ? [] : overview.notices,
      ),
    };
  }
}
