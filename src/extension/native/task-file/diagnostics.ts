import * as vscode from 'vscode';
import type { Reason } from '../../../core/gate/reason';
import type { Mark } from '../../../core/marks';
import { reasonOf } from '../../../core/outcome';
import type { State } from '../../../core/task/task';
import type { Entry, Host } from '../../api';
import { smallestEdit, type Stretch } from '../../../core/task/fields';
import { commandsFor } from './remedies';

const TYPING_PAUSE_MS = 150;
const ERRORS = ['unreadable', 'duplicate-id', 'invalid-done', 'dependency-cycle'];
/** What a draft has yet to say is no fault while it is in backlog. */
const UNFINISHED = ['no-criteria', 'placeholder', 'no-scope', 'no-questions-section', 'open-questions'];

function severityOf({ code }: Reason, state: State): vscode.DiagnosticSeverity {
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
      for (const document of this.pending)
        this.mark(document).catch((error: unknown) => this.host.log.warn(reasonOf(error).message));
      this.pending.clear();
    }, TYPING_PAUSE_MS);
  }

  private async mark(document: vscode.TextDocument): Promise<void> {
    const entry = this.host.boards.byUri(document.uri);
    const [text, { version }] = [document.getText(), document];
    const marks = entry && (await entry.repo.ask('marks', entry.key, text, await savedReasons(entry)));
    if (!marks || document.isClosed) {
      this.collection.delete(document.uri);
      return;
    }
    // An edit that came meanwhile has asked again.
    if (document.version !== version) return;

    const { path, state } = entry.task;
    this.marked.set(document, { version, marks });
    this.collection.set(
      document.uri,
      marks.map(({ reason, ...place }) => {
        const message = `${reason.message.replace(`${path}:`, 'Line ')} ${reason.fix}`;
        const diagnostic = new vscode.Diagnostic(
          rangeOf(document, place),
          message,
          severityOf(reason, state),
        );
        return Object.assign(diagnostic, { source: 'Workgate', code: reason.code });
      }),
    );
  }
}
