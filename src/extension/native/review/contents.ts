import * as vscode from 'vscode';
import type { TaskChange } from '../../../actions/task-change';
import { placeOf, type TrackedFinding } from '../../../core/findings/finding';
import { oneLine } from '../../../core/words';
import type { Host } from '../../api';
import { openDocuments, pathOf, SCHEME, viewOf } from './documents';

const MAX_SHOWN_BYTES = 4 * 1024 * 1024;

/** The findings that a change's files have no line for: about the whole, a deleted file, or one not shown. */
export function unplacedIn({ files, uncommitted, findings }: TaskChange): TrackedFinding[] {
  const shown = new Set(files.flatMap(({ after }) => after ?? []));
  for (const { path } of uncommitted) shown.delete(path);
  return findings.filter(({ file }) => file === undefined || !shown.has(file));
}

function lineFor(finding: TrackedFinding): string {
  return `${finding.id} on ${oneLine(placeOf(finding)) || 'the change as a whole'}`;
}

async function contentOf(host: Host, uri: vscode.Uri): Promise<string> {
  const view = viewOf(uri);
  // The editor restores its tabs before the boards are read.
  await host.boards.read();
  const entry = view && host.boards.byKey(view.key);
  const ws = entry?.repo.ws;
  if (!view || !entry || !ws) return '';
  switch (view.of) {
    case 'spec':
      return entry.repo.ask('specText', entry.key);
    case 'approved-spec':
      return (await entry.repo.ask('specChange', entry.key))?.before ?? entry.repo.ask('specText', entry.key);
    case 'findings': {
      const change = await entry.repo.ask('change', entry.key, view.sinceLastRound);
      return change.ok ? unplacedIn(change).map(lineFor).join('\n') : '';
    }
    default: {
      const [blob] = await ws.git.objects([`${view.commit}:${pathOf(uri)}`]);
      if (!blob) return '';
      const isText = blob.data.length <= MAX_SHOWN_BYTES && !blob.data.includes(0);
      return isText
        ? blob.data.toString()
        : `Not shown: ${blob.data.length} bytes, binary or very large (${blob.id}).`;
    }
  }
}

/** Fills the read-only documents, and keeps those that follow a task up to date. */
export function provideContents(host: Host): vscode.Disposable {
  const changed = new vscode.EventEmitter<vscode.Uri>();
  return vscode.Disposable.from(
    changed,
    vscode.workspace.registerTextDocumentContentProvider(SCHEME, {
      onDidChange: changed.event,
      provideTextDocumentContent: (uri) => contentOf(host, uri),
    }),
    host.boards.onDidChange(({ put }) => {
      for (const { document, view } of openDocuments()) {
        if (!('commit' in view) && put.some(({ key }) => key === view.key)) changed.fire(document.uri);
      }
    }),
  );
}
