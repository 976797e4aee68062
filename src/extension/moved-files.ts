import { applyPatch, structuredPatch } from 'diff';
import * as vscode from 'vscode';
import { reasonOf } from '../core/outcome';
import { readText } from '../host/files';
import type { Boards, Entry } from './api';
import { plain } from './text';

function tabsOf(uri: vscode.Uri): vscode.Tab[] {
  return vscode.window.tabGroups.all
    .flatMap((group) => group.tabs)
    .filter(({ input }) => input instanceof vscode.TabInputText && input.uri.toString() === uri.toString());
}

const normalized = (text: string): string => text.replace(/^\uFEFF/, '').replaceAll('\r\n', '\n');

/** The unsaved edits, laid over the moved file. False where both changed the same lines. */
function rebased(saved: string, unsaved: string, moved: string): string | false {
  const edits = structuredPatch('', '', normalized(saved), normalized(unsaved), '', '', { context: 1 });
  return applyPatch(normalized(moved), edits);
}

/** For each task file with unsaved edits, its text from before the first of them. */
const savedTexts = new WeakMap<vscode.TextDocument, string | undefined>();

function noteSavedText(document: vscode.TextDocument): void {
  const { isDirty, languageId, uri } = document;
  if (!isDirty) savedTexts.delete(document);
  else if (languageId === 'markdown' && uri.scheme === 'file' && !savedTexts.has(document))
    savedTexts.set(document, readText(uri.fsPath));
}

async function carryEdits(old: vscode.TextDocument, after: Entry): Promise<boolean> {
  const moved = await vscode.workspace.openTextDocument(after.uri);
  const version = old.version;
  const saved = savedTexts.get(old);
  const text = !moved.isDirty && saved !== undefined && rebased(saved, old.getText(), moved.getText());
  if (text === false) return false;
  const edit = new vscode.WorkspaceEdit();
  edit.replace(moved.uri, new vscode.Range(0, 0, moved.lineCount, 0), text);
  if (!(await vscode.workspace.applyEdit(edit))) return false;

  // Only the editor in front can be closed without a question, and only while it is as it was copied.
  await vscode.window.showTextDocument(old, { viewColumn: tabsOf(old.uri)[0]?.group.viewColumn });
  if (vscode.window.activeTextEditor?.document !== old || old.version !== version) return false;
  await vscode.commands.executeCommand('workbench.action.revertAndCloseActiveEditor');
  return true;
}

async function offerComparison(before: Entry, after: Entry): Promise<void> {
  const { id, state } = after.task;
  const message = `${plain(id)} moved to ${state} while you edited it. Your unsaved text is still in its old tab.`;
  if (await vscode.window.showWarningMessage(message, 'Compare')) {
    await vscode.commands.executeCommand('vscode.diff', before.uri, after.uri, `${id}: unsaved ↔ ${state}`);
  }
}

async function follow(before: Entry, after: Entry): Promise<void> {
  const places = tabsOf(before.uri).map(({ group, isActive, isPreview }) => ({
    viewColumn: group.viewColumn,
    preview: isPreview,
    background: !isActive,
    preserveFocus: !(isActive && group.isActive),
  }));
  if (places.length === 0) return;
  const isOld = (document: vscode.TextDocument): boolean => document.uri.fsPath === before.uri.fsPath;
  const selection = vscode.window.visibleTextEditors.find(({ document }) => isOld(document))?.selection;
  const unsaved = vscode.workspace.textDocuments.find((document) => document.isDirty && isOld(document));

  if (unsaved && !(await carryEdits(unsaved, after))) return void offerComparison(before, after);
  for (const place of places) {
    await vscode.commands.executeCommand('vscode.open', after.uri, { ...place, selection });
  }
  await vscode.window.tabGroups.close(tabsOf(before.uri), true);
}

/**
 * Makes open editors follow a task to its new folder, with their unsaved edits.
 * Left alone, saving one would bring the file back into its old column as a second card.
 */
export function followMovedFiles(boards: Boards, log: vscode.LogOutputChannel): vscode.Disposable {
  /** For each open task file, by key, the entry that its buffer was loaded from. */
  const origins = new Map<string, Entry>();
  let following = Promise.resolve();

  const changes = boards.onDidChange(({ put, replaced }) => {
    if (replaced.length + origins.size === 0) return;
    const inputs = vscode.window.tabGroups.all.flatMap(({ tabs }) => tabs);
    const open = new Map(
      inputs.flatMap(({ input, isDirty }) =>
        input instanceof vscode.TabInputText ? [[input.uri.fsPath, isDirty]] : [],
      ),
    );
    for (const old of open.size === 0 ? [] : replaced) {
      const isDirty = open.get(old.uri.fsPath);
      if (isDirty === false || (isDirty && !origins.has(old.key))) origins.set(old.key, old);
    }
    for (const entry of put) {
      const origin = origins.get(entry.key);
      // Git deletes before it writes, and a file that it has just brought back is not a move.
      const hasMoved = origin !== undefined && origin.task.path !== entry.task.path;
      if (hasMoved || !open.get(origin?.uri.fsPath ?? '')) origins.delete(entry.key);
      if (!hasMoved) continue;
      following = following
        .then(() => follow(origin, entry))
        .catch((error: unknown) => log.warn(`${entry.task.path}: ${reasonOf(error).message}`));
    }
  });
  const saves = vscode.workspace.onDidSaveTextDocument(({ uri }) =>
    origins.delete(boards.byUri(uri)?.key ?? ''),
  );
  vscode.workspace.textDocuments.forEach(noteSavedText);
  return vscode.Disposable.from(
    changes,
    saves,
    vscode.workspace.onDidOpenTextDocument(noteSavedText),
    vscode.workspace.onDidChangeTextDocument(({ document }) => noteSavedText(document)),
  );
}
