import * as vscode from 'vscode';
import { cite } from '../../../core/findings/cite';
import type { Citation, TrackedFinding } from '../../../core/findings/finding';
import type { Entry, Host } from '../../api';
import { inSlices } from '../../slices';
import { openDocuments, pathOf, viewOf } from './documents';

const SETTLE_MS = 50;

const CITATIONS: Record<Citation, string> = {
  confirmed: 'citation confirmed',
  drifted: 'citation drifted, line corrected',
  unanchored: 'no quote to check',
  missing: 'citation missing, binds nobody',
};

/** The line of a document that a finding belongs on, counting from 0. Undefined if it belongs elsewhere. */
export function lineOf(finding: TrackedFinding, document: vscode.TextDocument): number | undefined {
  const text = document.getText();
  if (viewOf(document.uri)?.of === 'findings') {
    const index = text.split('\n').findIndex((line) => line.startsWith(`${finding.id} `));
    return index < 0 ? undefined : index;
  }
  if (finding.file !== pathOf(document.uri)) return undefined;
  // It may have been raised on an earlier commit, so its quote is looked for again.
  const isInPlace = finding.line !== undefined && holdsQuote(document, finding.line - 1, finding);
  const { line = 1 } = isInPlace ? finding : cite(finding.source, finding, text);
  return Math.max(Math.min(line, document.lineCount) - 1, 0);
}

function holdsQuote(document: vscode.TextDocument, line: number, { quote = '' }: TrackedFinding): boolean {
  const [first = ''] = quote.trim().split('\n');
  return line >= 0 && line < document.lineCount && document.lineAt(line).text.includes(first.trim());
}

/** A body that is a string is shown as it is, and never as markdown. */
function commentsOf(finding: TrackedFinding, showsQuote: boolean): vscode.Comment[] {
  const { source, severity, citation, message, quote, answer, unseen } = finding;
  const comment = (name: string, label: string, body: string): vscode.Comment => ({
    author: { name },
    label,
    body,
    mode: vscode.CommentMode.Preview,
  });
  const label = source === 'scope' || source === 'size' ? severity : `${severity} · ${CITATIONS[citation]}`;
  const waits = unseen ? ' · counts once a reviewer or a person has seen it' : '';
  return [
    comment(source, label, showsQuote && quote ? `${message}\nIt cites: ${quote}` : message),
    ...(answer ? [comment(answer.by, answer.kind + waits, answer.text)] : []),
  ];
}

function draw(
  thread: vscode.CommentThread,
  finding: TrackedFinding,
  entry: Entry,
  showsQuote: boolean,
): void {
  const { id, status, source, unseen } = finding;
  const isOpen = status === 'open' || unseen;
  const takesAnswer = isOpen && source !== 'scope' && entry.task.state !== 'done';
  thread.label = `Finding ${id}: ${status === 'void' ? 'binds nobody' : status}`;
  thread.comments = commentsOf(finding, showsQuote);
  thread.state = isOpen ? vscode.CommentThreadState.Unresolved : vscode.CommentThreadState.Resolved;
  thread.canReply = takesAnswer;
  thread.contextValue = takesAnswer ? 'answerable' : isOpen && source === 'scope' ? 'scope' : 'settled';
}

export interface Subject {
  key: string;
  finding: TrackedFinding;
}

/** Shows findings as comment threads in the open documents of a change. Threads are reused, to keep drafts. */
export class FindingThreads implements vscode.Disposable {
  private readonly controller = vscode.comments.createCommentController('workgate', 'Workgate');
  private readonly threads = new Map<vscode.TextDocument, Map<string, vscode.CommentThread>>();
  private readonly subjects = new WeakMap<vscode.CommentThread, Subject>();
  private readonly stale = new Set<string>();
  private readonly subscriptions: vscode.Disposable;
  private timer: NodeJS.Timeout | undefined;

  constructor(private readonly host: Host) {
    this.controller.options = {
      prompt: 'Answer this finding',
      placeHolder: 'Plain text, kept in the ledger',
    };
    this.controller.commentingRangeProvider = {
      provideCommentingRanges: ({ uri, lineCount }) => {
        const view = viewOf(uri);
        const isOpen = view?.of === 'reviewed' && host.boards.byKey(view.key)?.task.state !== 'done';
        return isOpen ? [new vscode.Range(0, 0, lineCount - 1, 0)] : [];
      },
    };
    this.subscriptions = vscode.Disposable.from(
      this.controller,
      vscode.workspace.onDidOpenTextDocument(({ uri }) => this.schedule(viewOf(uri)?.key)),
      vscode.workspace.onDidChangeTextDocument(({ document }) => this.schedule(viewOf(document.uri)?.key)),
      vscode.workspace.onDidCloseTextDocument((document) => this.clear(document)),
      host.boards.onDidChange(({ put, gates }) => {
        const shown = new Set(openDocuments().map(({ view }) => view.key));
        for (const key of shown) if (gates || put.some((entry) => entry.key === key)) this.schedule(key);
      }),
    );
  }

  /** Undefined for a thread that the user has only just begun. */
  subjectOf(thread: vscode.CommentThread): Subject | undefined {
    return this.subjects.get(thread);
  }

  dispose(): void {
    clearTimeout(this.timer);
    this.subscriptions.dispose();
  }

  private schedule(key: string | undefined): void {
    if (key === undefined) return;
    this.stale.add(key);
    this.timer ??= setTimeout(() => {
      this.timer = undefined;
      for (const each of this.stale)
        this.refresh(each).catch((error: unknown) => this.host.log.warn(String(error)));
      this.stale.clear();
    }, SETTLE_MS);
  }

  private async refresh(key: string): Promise<void> {
    const entry = this.host.boards.byKey(key);
    const change = entry?.repo.ws && (await entry.repo.ask('change', key, false));
    if (!entry || !change?.ok) return;
    const documents = openDocuments().filter(
      ({ view }) => view.key === key && (view.of === 'reviewed' || view.of === 'findings'),
    );
    await inSlices(documents, ({ document }) => this.show(entry, change.findings, document));
  }

  private show(entry: Entry, findings: readonly TrackedFinding[], document: vscode.TextDocument): void {
    if (document.isClosed) return;
    const [before, after] = [this.threads.get(document), new Map<string, vscode.CommentThread>()];
    for (const finding of findings) {
      const line = lineOf(finding, document);
      if (line === undefined) continue;
      const range = new vscode.Range(line, 0, line, 0);
      let thread = before?.get(finding.id);
      if (thread) thread.range = range;
      else {
        // The editor takes a thread with no comments for the user's own, and opens its reply box.
        thread = this.controller.createCommentThread(document.uri, range, commentsOf(finding, false));
        if (finding.status !== 'void')
          thread.collapsibleState = vscode.CommentThreadCollapsibleState.Expanded;
      }
      draw(thread, finding, entry, !holdsQuote(document, line, finding));
      this.subjects.set(thread, { key: entry.key, finding });
      after.set(finding.id, thread);
      before?.delete(finding.id);
    }
    this.clear(document);
    this.threads.set(document, after);
  }

  private clear(document: vscode.TextDocument): void {
    for (const thread of this.threads.get(document)?.values() ?? []) thread.dispose();
    this.threads.delete(document);
  }
}
