import { existsSync } from 'node:fs';
import * as vscode from 'vscode';
import type { ChangedFile, CommitChange, TaskChange } from '../../../actions/task-change';
import { approvedSpec } from '../../../core/ledger/history';
import { type Outcome, reasonOf, refuse } from '../../../core/outcome';
import { idSegment } from '../../../core/paths';
import { oneLine } from '../../../core/words';
import type { Workspace } from '../../../host/workspace';
import type { Entry, Host } from '../../api';
import { UNTRUSTED } from '../../untrusted';
import { unplacedIn } from './contents';
import { openDocuments, uriBeside, uriOf, viewOf } from './documents';
import { lineOf } from './threads';

const [SINCE_TITLE, SPEC_TITLE] = ['since the last round', 'approved spec ↔ now'];

type Sides = [label: vscode.Uri, before: vscode.Uri | undefined, after: vscode.Uri | undefined];

/** A multi-file diff has no URI to know it by, so its tab is known by how its title starts. */
function nameOf({ repo, task }: Entry, { boards }: Host): string {
  return `${boards.repositories.length > 1 ? `${repo.name} ` : ''}${task.id}: `;
}

function sidesOf(
  { key }: Entry,
  { from, commit }: CommitChange,
  { before, after }: ChangedFile,
  of: 'file' | 'reviewed',
): Sides {
  const left = before === undefined ? undefined : uriOf(before, { of: 'file', key, commit: from });
  const right = after === undefined ? undefined : uriOf(after, { of, key, commit });
  return [(right ?? left) as vscode.Uri, left, right];
}

function findingsUri({ key, task }: Entry, sinceLastRound: boolean): vscode.Uri {
  return uriOf(`Other findings of ${idSegment(task.id)}`, { of: 'findings', key, sinceLastRound });
}

function allSides(entry: Entry, change: TaskChange, sinceLastRound: boolean): Sides[] {
  const onDisk = new Set(change.uncommitted.map(({ path }) => path));
  const committed = change.files.filter(({ before, after }) => !onDisk.has(after ?? before ?? ''));
  const uncommitted = change.uncommitted.map(({ path, file }): Sides => {
    const right = vscode.Uri.file(file);
    const left = uriBeside(right, { of: 'file', key: entry.key, commit: change.from, path });
    return [right, left, existsSync(file) ? right : undefined];
  });
  const others = findingsUri(entry, sinceLastRound);
  return [
    ...(unplacedIn(change).length > 0 ? [[others, undefined, others] satisfies Sides] : []),
    ...committed.map((file) => sidesOf(entry, change, file, 'reviewed')),
    ...uncommitted,
  ];
}

/** Opens a task's change, one of its commits, a finding or its edited spec. A refusal shows on its card. */
export class Diffs {
  constructor(private readonly host: Host) {}

  /** Resolves to whether there was a change to show. */
  openChange(entry: Entry, sinceLastRound: boolean): Promise<boolean> {
    return this.attempt(entry, 'Cannot open the change', async () => {
      const change = await entry.repo.ask('change', entry.key, sinceLastRound);
      if (!change.ok) return change;
      const sides = allSides(entry, change, sinceLastRound);
      if (sides.length === 0) {
        const when = sinceLastRound ? 'since its last review' : 'so far';
        return refuse(
          'no-change',
          `${entry.task.id} has changed no code ${when}.`,
          'There is nothing to compare.',
        );
      }
      const title = nameOf(entry, this.host) + (sinceLastRound ? SINCE_TITLE : oneLine(entry.task.title));
      await vscode.commands.executeCommand('vscode.changes', title, sides);
      return { ok: true };
    });
  }

  async openCommit(entry: Entry, commit: string): Promise<void> {
    await this.attempt(entry, 'Cannot open the commit', async () => {
      const change = await entry.repo.ask('commitChange', commit);
      if (!change.ok) return change;
      if (change.files.length === 0)
        return refuse('no-change', 'That commit changed only board files.', 'There is nothing to compare.');
      const sides = change.files.map((file) => sidesOf(entry, change, file, 'file'));
      await vscode.commands.executeCommand(
        'vscode.changes',
        `Commit ${commit.slice(0, 7)} of ${entry.task.id}`,
        sides,
      );
      return { ok: true };
    });
  }

  async openFinding(entry: Entry, id: string): Promise<void> {
    await this.attempt(entry, 'Cannot open the finding', async ({ git }) => {
      const change = await entry.repo.ask('change', entry.key, false);
      if (!change.ok) return change;
      const finding = change.findings.find((each) => each.id === id);
      if (!finding)
        return refuse('unknown-finding', `${entry.task.id} has no finding ${id}.`, 'Choose another.');

      const { file = '' } = finding;
      const exists = file !== '' && (await git.objects([`${change.commit}:${file}`]))[0] !== undefined;
      const uri = exists
        ? uriOf(file, { of: 'reviewed', key: entry.key, commit: change.commit })
        : findingsUri(entry, false);
      const line = lineOf(finding, await vscode.workspace.openTextDocument(uri)) ?? 0;
      const options = { selection: new vscode.Range(line, 0, line, 0) };
      const changed = change.files.find(({ before, after }) => before !== undefined && after === file);
      if (changed) {
        const [, left] = sidesOf(entry, change, changed, 'reviewed');
        await vscode.commands.executeCommand(
          'vscode.diff',
          left,
          uri,
          nameOf(entry, this.host) + file,
          options,
        );
      } else await vscode.window.showTextDocument(uri, options);
      return { ok: true };
    });
  }

  async openSpecChange(entry: Entry): Promise<void> {
    const { key, repo, task } = entry;
    await this.attempt(entry, 'Cannot compare the spec', async () => {
      const approved = approvedSpec(repo.ledger(task.id));
      if (approved === undefined || approved === task.specDigest) {
        const state = approved === undefined ? 'has not been approved yet' : 'is as it was approved';
        return refuse('no-change', `The spec of ${task.id} ${state}.`, 'There is nothing to compare.');
      }
      if (!(await repo.ask('specChange', key))) {
        const message = "The approved text is not in this clone's history.";
        const reason = { code: 'no-commit', message, fix: 'Read the whole spec, and approve it again.' };
        return { ok: false, reasons: [{ ...reason, remedies: [{ do: 'approve-spec' }] }] };
      }
      const sides = (['approved-spec', 'spec'] as const).map((of) =>
        uriOf(`${idSegment(task.id)}.md`, { of, key }),
      );
      await vscode.commands.executeCommand('vscode.diff', ...sides, nameOf(entry, this.host) + SPEC_TITLE);
      return { ok: true };
    });
  }

  /** After a window reload the editor restores a diff before its documents can be had, and shows it empty. */
  async reopenRestored(): Promise<void> {
    const { tabGroups } = vscode.window;
    const restored = tabGroups.all
      .flatMap(({ tabs }) => tabs)
      .filter(({ input }) => !(input instanceof vscode.TabInputTerminal));
    await this.host.boards.read();
    for (const tab of restored) {
      const { label, isActive } = tab;
      const id = /(\S+): /.exec(label)?.[1];
      const entry = this.host.boards.repositories
        .flatMap((repo) => (id === undefined ? [] : (repo.find(id) ?? [])))
        .find((each) => label.startsWith(nameOf(each, this.host)));
      if (!entry || tab.input instanceof vscode.TabInputText) continue;
      await tabGroups.close(tab, true);
      if (!isActive) continue;
      if (label.endsWith(SPEC_TITLE)) await this.openSpecChange(entry);
      else await this.openChange(entry, label.includes(SINCE_TITLE));
    }
  }

  /** The task whose change or edited spec is in the active tab. */
  shown(): { what: 'change' | 'spec'; entry: Entry } | undefined {
    const tab = vscode.window.tabGroups.activeTabGroup.activeTab;
    if (!tab) return undefined;
    const { input, label } = tab;
    const uri =
      input instanceof vscode.TabInputTextDiff
        ? input.modified
        : input instanceof vscode.TabInputText
          ? input.uri
          : undefined;
    const view = uri && viewOf(uri);
    const entry = uri
      ? view && view.of !== 'file' && this.host.boards.byKey(view.key)
      : openDocuments()
          .flatMap((open) => this.host.boards.byKey(open.view.key) ?? [])
          .find((each) => label.startsWith(nameOf(each, this.host)));
    return entry ? { what: view?.of === 'spec' ? 'spec' : 'change', entry } : undefined;
  }

  private async attempt(
    entry: Entry,
    heading: string,
    open: (ws: Workspace) => Promise<Outcome>,
  ): Promise<boolean> {
    const { ws, overview } = entry.repo;
    const outcome: Outcome = ws
      ? await open(ws).catch((error: unknown) => ({ ok: false, reasons: [reasonOf(error)] }))
      : { ok: false, reasons: vscode.workspace.isTrusted ? overview.notices : [UNTRUSTED] };
    if (!outcome.ok) this.host.showRefusal(entry, heading, outcome.reasons);
    return outcome.ok;
  }
}
