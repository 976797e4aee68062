import * as vscode from 'vscode';
import { describeReport, type Report } from '../../core/pulse/report';
import type { Host, Repository } from '../api';
import { sentences } from '../text';

const URI = vscode.Uri.from({ scheme: 'workgate-pulse', path: '/Pulse' });
const ONLY_PULSE = { scheme: URI.scheme };
/** The manifest has this language wrap its lines. */
const LANGUAGE = 'workgate-pulse';
const NOT_RUN = 'The pulse has not been taken in this window yet.';

/** One line of the document, with the report that it is part of. */
interface Row {
  text: string;
  report: Report;
}

/** The report of `workgate pulse`, word for word, as a read-only document with links and buttons. */
export class PulseView implements vscode.Disposable {
  private rows: Row[] = [];
  private readonly changed = new vscode.EventEmitter<vscode.Uri>();
  private readonly bad = vscode.window.createTextEditorDecorationType({
    color: new vscode.ThemeColor('errorForeground'),
  });
  private readonly heading = vscode.window.createTextEditorDecorationType({ fontWeight: 'bold' });
  private readonly subscriptions: vscode.Disposable;

  constructor(private readonly host: Host) {
    host.command('pulse', (options) => this.take(options === 'file'));
    this.subscriptions = vscode.Disposable.from(
      this.changed,
      this.bad,
      this.heading,
      vscode.workspace.registerTextDocumentContentProvider(URI.scheme, {
        onDidChange: this.changed.event,
        provideTextDocumentContent: () => this.rows.map(({ text }) => text).join('\n') || NOT_RUN,
      }),
      vscode.languages.registerCodeLensProvider(ONLY_PULSE, { provideCodeLenses: () => this.lenses() }),
      vscode.languages.registerDocumentLinkProvider(ONLY_PULSE, {
        provideDocumentLinks: () => [...this.taskLinks(), ...this.logLinks()],
      }),
      vscode.window.onDidChangeVisibleTextEditors(() => this.decorate()),
      vscode.workspace.onDidChangeTextDocument(
        ({ document }) => document.uri.scheme === URI.scheme && this.decorate(),
      ),
    );
  }

  dispose(): void {
    this.subscriptions.dispose();
  }

  private async take(file: boolean): Promise<void> {
    const reports = new Map<string, Report>();
    const progress = {
      location: vscode.ProgressLocation.Notification,
      title: 'Taking the pulse',
      cancellable: true,
    };
    await vscode.window.withProgress(progress, async (_, token) => {
      const cancelling = new AbortController();
      token.onCancellationRequested(() => cancelling.abort());
      for (const repo of this.host.boards.repositories) {
        if (reports.has(repo.root)) continue;
        const taken = await this.host.runUntil(cancelling.signal, repo, 'pulse', { file });
        if (token.isCancellationRequested) return;
        if (taken.ok) for (const report of taken.reports) reports.set(report.repository, report);
        else void vscode.window.showWarningMessage(sentences(taken.reasons));
      }
    });
    if (reports.size === 0) return;
    this.rows = [...reports.values()].flatMap((report) =>
      `${describeReport(report)}\n`.split('\n').map((text) => ({ text, report })),
    );
    this.changed.fire(URI);
    const document = await vscode.workspace.openTextDocument(URI);
    if (document.languageId !== LANGUAGE) await vscode.languages.setTextDocumentLanguage(document, LANGUAGE);
    await vscode.window.showTextDocument(URI, { preview: false });
  }

  private lenses(): vscode.CodeLens[] {
    const lens = (line: number, title: string, ...args: string[]): vscode.CodeLens =>
      new vscode.CodeLens(new vscode.Range(line, 0, line, 0), {
        title,
        command: 'workgate.pulse',
        arguments: args,
      });
    const fixes = this.rows.flatMap(({ text, report }, line) =>
      linesOf(report).some(({ command }) => command === text.trim())
        ? lens(line, 'File the fix', 'file')
        : [],
    );
    return [lens(0, 'Take it again'), ...fixes];
  }

  private logLinks(): vscode.DocumentLink[] {
    return this.rows.flatMap(({ text }, line) => {
      const log = /^ {2}✗ .*\. Log: (.+\.log)$/.exec(text)?.[1];
      if (log === undefined) return [];
      const range = new vscode.Range(line, text.length - log.length, line, text.length);
      return new vscode.DocumentLink(range, vscode.Uri.file(log));
    });
  }

  private taskLinks(): vscode.DocumentLink[] {
    return this.rows.flatMap(({ text, report }, line) => {
      const id = linesOf(report).find((each) => each.task !== undefined && text.includes(each.text))?.task;
      const entry = id === undefined ? undefined : this.repositoryOf(report)?.find(id);
      const at = entry ? text.indexOf(entry.task.id) : -1;
      if (!entry || at < 0) return [];
      return new vscode.DocumentLink(new vscode.Range(line, at, line, at + entry.task.id.length), entry.uri);
    });
  }

  private repositoryOf({ repository }: Report): Repository | undefined {
    return this.host.boards.repositories.find(({ root }) => root === repository);
  }

  private decorate(): void {
    const matching = (pattern: RegExp): vscode.Range[] =>
      this.rows.flatMap(({ text }, line) =>
        pattern.test(text) ? new vscode.Range(line, 0, line, text.length) : [],
      );
    for (const editor of vscode.window.visibleTextEditors) {
      if (editor.document.uri.scheme !== URI.scheme) continue;
      editor.setDecorations(this.bad, matching(/^ {2}(✗|UNREADABLE)/));
      editor.setDecorations(this.heading, matching(/^\S/));
    }
  }
}

function linesOf({ sections }: Report): Report['sections'][number]['lines'] {
  return sections.flatMap(({ lines }) => lines);
}
