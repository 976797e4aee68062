import * as vscode from 'vscode';
import type { Reason } from '../../../core/gate/reason';
import { readTask } from '../../../core/task/read';
import type { Task } from '../../../core/task/task';
import type { Entry, Host } from '../../api';
import type { Stretch } from './fields';
import { type Mark, marksOf, smallestEdit } from './marks';
import { commandsFor } from './remedies';

const TYPING_PAUSE_MS = 150;
const ERRORS = ['unreadable', 'duplicate-id', 'invalid-done', 'dependency-cycle'];
/** What a draft has yet to say is no fault while it is in backlog. */
const UNFINISHED = ['no-criteria', 'placeholder', 'no-scope', 'no-questions-section', 'open-questions'];

function severityOf({ code }: Reason, { state }: Task): vscode.DiagnosticSeverity {
  if (ERRORS.includes(code)) return vscode.DiagnosticSeverity.Error;
  return state === 'backlog' && UNFINISHED.includes(code)
    ? vscode.DiagnosticSeverity.Information
    : vscode.DiagnosticSeverity.Warning;
}

export function rangeOf(document: vscode.TextDocument, { start, end }: Stretch): vscode.Range {
  return new vscode.Range(document.positionAt(start), document.positionAt(end));
}

async function savedReasons(entry: Entry): Promise<Reason[]> {
  const { repo, task } = entry;
  if (task.state !== 'done')
    return (await repo.gate(entry, task.state === 'review' ? 'done' : 'ready')).reasons;
  const standing = repo.standing(entry);
  return standing?.kind === 'invalid' ? standing.reasons : [];
}

/** Underlines, in open task files, what the validator would refuse, and offers the fixes. */
export class TaskDiagnostics implements vscode.CodeActionProvider, vscode.Disposable {
  private readonly collection = vscode.languages.createDiagnosticCollection('workgate');
  private readonly marked = new WeakMap<vscode.TextDocument, { version: number; marks: Mark[] }>();
  private readonly pending = new Set<vscode.TextDocument>();
  private readonly subscriptions: vscode.Disposable;
  private timer: NodeJS.Timeout | undefined;

  constructor(private readonly host: Host) {
    this.subscriptions = vscode.Disposable.from(
      this.collection,
      vscode.workspace.onDidOpenTextDocument((document) => this.schedule([document])),
      vscode.workspace.onDidChangeTextDocument(({ document }) => this.schedule([document])),
      vscode.workspace.onDidCloseTextDocument(({ uri }) => this.collection.delete(uri)),
      host.boards.onDidChange(() => this.schedule(vscode.workspace.textDocuments)),
    );
    this.schedule(vscode.workspace.textDocuments);
  }

  provideCodeActions(document: vscode.TextDocument, range: vscode.Range): vscode.CodeAction[] {
    const [entry, marked] = [this.host.boards.byUri(document.uri), this.marked.get(document)];
    if (!entry || marked?.version !== document.version) return [];
    const fix = (title: string, rest: Partial<vscode.CodeAction>): vscode.CodeAction =>
      Object.assign(new vscode.CodeAction(title, vscode.CodeActionKind.QuickFix), rest);
    return marked.marks
      .filter((mark) => {
        const { start, end } = rangeOf(document, mark);
        return start.line <= range.end.line && range.start.line <= end.line;
      })
      .flatMap(({ reason, edits }) => [
        ...edits.map(({ title, text }) => {
          const [edit, change] = [new vscode.WorkspaceEdit(), smallestEdit(document.getText(), text)];
          edit.replace(document.uri, rangeOf(document, change), change.text);
          return fix(title, { edit });
        }),
        // These act on the saved file, which is not what the user is looking at while it has unsaved edits.
        ...(document.isDirty ? [] : commandsFor(entry, reason)).map((command) =>
          fix(command.title, { command }),
        ),
      ]);
  }

  dispose(): void {
    clearTimeout(this.timer);
    this.subscriptions.dispose();
  }

  private schedule(documents: readonly vscode.TextDocument[]): void {
    for (const document of documents) if (document.languageId === 'markdown') this.pending.add(document);
    if (this.pending.size === 0) return;
    this.timer ??= setTimeout(() => {
      this.timer = undefined;
      for (const document of this.pending) void this.mark(document);
      this.pending.clear();
    }, TYPING_PAUSE_MS);
  }

  private async mark(document: vscode.TextDocument): Promise<void> {
    const entry = this.host.boards.byUri(document.uri);
    const saved = entry ? await savedReasons(entry) : [];
    const text = document.getText();
    const task = entry && readTask(entry.task.path, text);
    if (!task || document.isClosed) {
      this.collection.delete(document.uri);
      return;
    }

    const { board, config, roles } = entry.repo;
    const ledger = entry.repo.ledger(entry.task.id);
    const marks = marksOf({ text, task: board.withTwins(task), ledger, board, config, roles }, saved);
    this.marked.set(document, { version: document.version, marks });
    this.collection.set(
      document.uri,
      marks.map(({ reason, ...place }) => {
        const message = `${reason.message.replace(`${task.path}:`, 'Line ')} ${reason.fix}`;
        const diagnostic = new vscode.Diagnostic(rangeOf(document, place), message, severityOf(reason, task));
        return Object.assign(diagnostic, { source: 'Workgate', code: reason.code });
      }),
    );
  }
}
