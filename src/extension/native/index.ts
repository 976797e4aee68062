import * as vscode from 'vscode';
import type { Need } from '../../protocol';
import type { Entry, Host, Native } from '../api';
import { type Item, NeedsList } from './needs/list';
import { roundOfNeeds } from './needs/next';
import { notifyOfNeeds } from './needs/notifications';
import { showNeedsView } from './needs/view';
import { PulseView } from './pulse';
import { registerReviewCommands } from './review/commands';
import { provideContents } from './review/contents';
import { Diffs } from './review/diffs';
import { FindingThreads } from './review/threads';
import { TaskDiagnostics } from './task-file/diagnostics';
import { TaskLenses } from './task-file/lenses';
import { TaskReferences } from './task-file/references';
import { followWalkthrough } from './walkthrough';

const MARKDOWN = { scheme: 'file', language: 'markdown' };
const TASK_FILES = { ...MARKDOWN, pattern: '**/work/*/**' };

function needOfItem({ entry: { key, task }, kind, summary, since, blocks }: Item): Need {
  return { key, id: task.id, title: task.title, kind, summary, since, blocks };
}

function supportTaskFiles(host: Host): vscode.Disposable {
  const [diagnostics, lenses, references] = [
    new TaskDiagnostics(host),
    new TaskLenses(host),
    new TaskReferences(host),
  ];
  const providedCodeActionKinds = [vscode.CodeActionKind.QuickFix];
  return vscode.Disposable.from(
    diagnostics,
    lenses,
    vscode.languages.registerCodeActionsProvider(TASK_FILES, diagnostics, { providedCodeActionKinds }),
    vscode.languages.registerCodeLensProvider(TASK_FILES, lenses),
    vscode.languages.registerCompletionItemProvider(TASK_FILES, references, ' ', '[', ','),
    vscode.languages.registerHoverProvider(MARKDOWN, references),
    vscode.languages.registerDefinitionProvider(MARKDOWN, references),
  );
}

/** Everything that Workgate shows through the editor's own views, and not in the board's webview. */
export function activateNative(host: Host): Native {
  const [list, diffs, threads] = [new NeedsList(host), new Diffs(host), new FindingThreads(host)];

  async function attend(entry: Entry): Promise<void> {
    const place = entry.repo.need(entry)?.place ?? 'card';
    if (place === 'terminal') await host.act(entry, { do: 'show-agent' });
    else if (place === 'spec-diff') await diffs.openSpecChange(entry);
    else if (place !== 'diff') host.reveal(entry, place);
    else if (!(await diffs.openChange(entry, false))) host.reveal(entry, 'review');
  }

  host.command('nextNeed', roundOfNeeds(list, attend));
  host.taskCommand('attend', attend);
  host.taskCommand('showCard', (entry) => host.reveal(entry, 'gate'));
  host.taskCommand('showTimeline', (entry) => host.reveal(entry, 'timeline'));
  host.taskCommand(
    'openSpecChange',
    (entry) => diffs.openSpecChange(entry),
    (entry) => entry.repo.need(entry)?.place === 'spec-diff',
  );
  host.extension.subscriptions.push(
    list,
    threads,
    new PulseView(host),
    showNeedsView(host, list),
    notifyOfNeeds(host, list, attend),
    provideContents(host),
    registerReviewCommands(host, diffs, threads),
    supportTaskFiles(host),
    followWalkthrough(host),
  );
  diffs.reopenRestored().catch((error: unknown) => host.log.warn(String(error)));

  return {
    needs: () => list.items.map(needOfItem),
    onDidChangeNeeds: list.onDidChange,
    attend,
    openDiff: async (entry, sinceLastRound) => {
      await diffs.openChange(entry, sinceLastRound);
    },
    openFinding: (entry, finding) => diffs.openFinding(entry, finding),
    openCommit: (entry, commit) => diffs.openCommit(entry, commit),
  };
}
