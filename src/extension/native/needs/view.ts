import { isDeepStrictEqual } from 'node:util';
import * as vscode from 'vscode';
import { MOST_COUNTED } from '../../../core/attention';
import { oneLine, plural } from '../../../core/words';
import { NEED_LOOKS } from '../../../wording';
import type { Host } from '../../api';
import type { Item, NeedsList } from './list';

const MOST_SHOWN = 100;

const COLORS = {
  info: 'editorInfo.foreground',
  good: 'testing.iconPassed',
  warning: 'editorWarning.foreground',
  bad: 'editorError.foreground',
};

/** A clock time, unlike "5 min ago", stays true with no timer. */
function sinceText(since: string): string {
  const time = new Date(since);
  const isToday = time.toDateString() === new Date().toDateString();
  const format = isToday ? ({ timeStyle: 'short' } as const) : ({ month: 'short', day: 'numeric' } as const);
  return `since ${time.toLocaleString(vscode.env.language, format)}`;
}

/** A row is its card's key, which is what task commands take. */
class Row extends vscode.TreeItem {
  readonly key: string;

  constructor({ entry, kind, summary, since, blocks }: Item, namesRepository: boolean) {
    const { id, title, state } = entry.task;
    super(`${id}: ${summary}`);
    const facts = [
      namesRepository && entry.repo.name,
      blocks > 0 && `blocks ${blocks}${blocks < MOST_COUNTED ? '' : '+'}`,
      since && sinceText(since),
    ].filter(Boolean);
    const { icon, tone } = NEED_LOOKS[kind];
    this.id = this.key = entry.key;
    this.description = [oneLine(title), ...facts].join(' · ');
    this.tooltip = [`${id} ${oneLine(title)}`, summary, facts.join(' · ')].join('\n').trim();
    this.accessibilityInformation = { label: [`${id} ${oneLine(title)}`, summary, ...facts].join(', ') };
    this.iconPath = new vscode.ThemeIcon(icon, new vscode.ThemeColor(COLORS[tone]));
    this.contextValue = state;
    this.command = { title: summary, command: 'workgate.attend', arguments: [{ key: entry.key }] };
  }
}

export function showNeedsView(host: Host, list: NeedsList): vscode.Disposable {
  let rows: Row[] = [];
  const changed = new vscode.EventEmitter<void>();
  const view = vscode.window.createTreeView<Row>('workgate.needs', {
    treeDataProvider: {
      onDidChangeTreeData: changed.event,
      getTreeItem: (row) => row,
      getChildren: () => rows,
    },
  });
  const following = list.onDidChange(() => {
    const { length } = list.items;
    view.badge = { value: length, tooltip: plural(length, 'task needs you', 'tasks need you') };
    view.message = length > MOST_SHOWN ? `The first ${MOST_SHOWN} of ${length}.` : undefined;
    const next = list.items
      .slice(0, MOST_SHOWN)
      .map((item) => new Row(item, host.boards.repositories.length > 1));
    // Each refresh swaps the badge for a spinner, and agents report at every tool call.
    if (isDeepStrictEqual(next, rows)) return;
    rows = next;
    changed.fire();
  });
  return vscode.Disposable.from(view, changed, following);
}
