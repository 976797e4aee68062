import * as vscode from 'vscode';
import type { Answer } from '../../../core/findings/finding';
import type { Outcome } from '../../../core/outcome';
import type { Entry, Host } from '../../api';
import { sentences } from '../../text';
import type { Diffs } from './diffs';
import { pathOf, viewOf } from './documents';
import type { FindingThreads } from './threads';

const MOST_LINES_QUOTED = 5;

const hasCode = ({ task }: Entry): boolean => task.state !== 'backlog' && task.state !== 'ready';

/** The editor empties the reply box whatever happens, so a refusal must hand the text back. */
async function offerTextBack(outcome: Outcome, text: string): Promise<void> {
  if (outcome.ok) return;
  const choice = await vscode.window.showWarningMessage(sentences(outcome.reasons), 'Copy My Text');
  if (choice) await vscode.env.clipboard.writeText(text);
}

function registerThreadCommands(host: Host, threads: FindingThreads): void {
  host.command('addFinding', async (argument) => {
    const { thread, text } = argument as vscode.CommentReply;
    const view = viewOf(thread.uri);
    const entry = view && host.boards.byKey(view.key);
    if (view?.of !== 'reviewed' || !entry || !thread.range) return;
    const document = await vscode.workspace.openTextDocument(thread.uri);
    const { start, end } = thread.range;
    const last = document.lineAt(Math.min(end.line, start.line + MOST_LINES_QUOTED - 1));
    const quote = document.getText(new vscode.Range(start.with({ character: 0 }), last.range.end)).trim();
    const claim = {
      severity: 'major',
      message: text,
      file: pathOf(thread.uri),
      line: start.line + 1,
      quote,
    } as const;
    const outcome = await host.run(entry.repo, 'commentOn', entry.task.id, [claim]);
    thread.dispose();
    void offerTextBack(outcome, text);
  });

  const answer = (kind: Answer['kind']) => async (argument: unknown) => {
    const { thread, text } = argument as vscode.CommentReply;
    const subject = threads.subjectOf(thread);
    const entry = subject && host.boards.byKey(subject.key);
    if (!entry) return;
    const outcome = await host.run(entry.repo, 'answerFinding', entry.task.id, subject.finding.id, {
      kind,
      text,
    });
    void offerTextBack(outcome, text);
  };
  host.command('answerFixed', answer('fixed'));
  host.command('answerDismissed', answer('dismissed'));

  host.command('acceptFinding', async (thread) => {
    const subject = threads.subjectOf(thread as vscode.CommentThread);
    const entry = subject && host.boards.byKey(subject.key);
    if (entry && subject.finding.file) await host.act(entry, { do: 'accept', paths: [subject.finding.file] });
  });
}

/** The buttons in the title bar of a change or of an edited spec. */
function registerTitleCommands(host: Host, diffs: Diffs): vscode.Disposable {
  const onShown = (name: string, run: (entry: Entry) => unknown): void =>
    host.command(name, () => {
      const shown = diffs.shown();
      return shown && run(shown.entry);
    });
  onShown('judgeShownChange', (entry) => host.reveal(entry, 'review'));
  onShown('sendShownFindings', (entry) => host.act(entry, { do: 'send-back' }));
  onShown('approveShownSpec', async (entry) => {
    const tab = vscode.window.tabGroups.activeTabGroup.activeTab;
    const outcome = await host.run(entry.repo, 'approveSpec', entry.task.id, entry.task.specDigest);
    if (!outcome.ok) host.showRefusal(entry, 'Cannot approve the spec', outcome.reasons);
    else if (tab) await vscode.window.tabGroups.close(tab);
  });

  let last: string | undefined;
  const follow = (): void => {
    const shown = diffs.shown();
    const what = shown?.entry.task.state === 'done' ? undefined : shown?.what;
    if (what !== last) void vscode.commands.executeCommand('setContext', 'workgate.shown', (last = what));
  };
  return vscode.Disposable.from(
    vscode.window.tabGroups.onDidChangeTabs(follow),
    vscode.window.tabGroups.onDidChangeTabGroups(follow),
    vscode.window.onDidChangeVisibleTextEditors(follow),
    host.boards.onDidChange(follow),
  );
}

export function registerReviewCommands(host: Host, diffs: Diffs, threads: FindingThreads): vscode.Disposable {
  host.taskCommand('openChange', (entry) => diffs.openChange(entry, false), hasCode);
  host.taskCommand('openChangeSinceLastRound', (entry) => diffs.openChange(entry, true), hasCode);
  registerThreadCommands(host, threads);
  return registerTitleCommands(host, diffs);
}
