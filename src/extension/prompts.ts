import * as vscode from 'vscode';
import { Fault } from '../core/outcome';
import type { Repository } from './model/repository';
import { plain } from './text';

/** Each of these resolves to undefined when the user dismisses it. */

export async function askText(title: string, prompt: string): Promise<string | undefined> {
  const validateInput = (text: string): string | undefined =>
    text.trim() ? undefined : 'This cannot be empty.';
  return vscode.window.showInputBox({ title: plain(title), prompt, validateInput, ignoreFocusOut: true });
}

/** Asks only when there is a choice. */
export async function pickRepository(repos: Repository[], title: string): Promise<Repository | undefined> {
  if (repos.length === 0) throw noBoard();
  if (repos.length === 1) return repos[0];
  const items = repos.map((repo) => ({ label: plain(repo.name), description: plain(repo.root), repo }));
  return (await vscode.window.showQuickPick(items, { title, placeHolder: 'In which repository?' }))?.repo;
}

export function noBoard(): Fault {
  return new Fault(
    'no-board',
    'There is no board in this workspace.',
    'Run "Workgate: Initialize" to create one.',
  );
}
