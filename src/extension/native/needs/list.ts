import * as vscode from 'vscode';
import { ranked } from '../../../core/attention';
import type { Entry, Host } from '../../api';
import type { CountedNeed } from '../../worker/messages';

export interface Item extends CountedNeed {
  entry: Entry;
}

/** The same until something new happens to the task, however its gate rewords what it waits for. */
export function identityOf({ entry, since }: Item): string {
  return [entry.key, since].join('\n');
}

/** Everything in the window that waits for a person, ranked. */
export class NeedsList implements vscode.Disposable {
  items: readonly Item[] = [];
  private readonly changed = new vscode.EventEmitter<void>();
  readonly onDidChange = this.changed.event;
  private readonly subscription: vscode.Disposable;

  constructor({ boards }: Host) {
    this.subscription = boards.onDidChange(({ needs, replaced }) => {
      if (!needs && !replaced.some((entry) => entry.repo.need(entry))) return;
      const items = boards.repositories.flatMap((repo) => repo.needs());
      this.items = ranked(items, Date.now());
      this.changed.fire();
    });
  }

  dispose(): void {
    this.subscription.dispose();
    this.changed.dispose();
  }
}
