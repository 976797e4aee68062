import { setTimeout as sleep } from 'node:timers/promises';
import * as vscode from 'vscode';
import { reasonOf } from '../../../core/outcome';
import { oneLine, some } from '../../../core/words';
import type { Entry, Host } from '../../api';
import { coalesced } from '../../coalesce';
import { plain } from '../../text';
import { identityOf, type Item, type NeedsList } from './list';

const SETTLE_MS = 600;

/**
 * Tells the user of each need once. What was waiting before this window opened, and what a person's own act
 * brought about, is left to the badge.
 */
export function notifyOfNeeds(
  { log }: Host,
  list: NeedsList,
  attend: (entry: Entry) => Promise<void>,
): vscode.Disposable {
  const openedAt = Date.now();
  const told = new Set<string>();

  async function tell(first: Item, all: readonly Item[]): Promise<void> {
    const { id, title } = first.entry.task;
    const message =
      all.length === 1
        ? `${id}: ${first.summary} (${oneLine(title)})`
        : `${all.length} tasks need you: ${some(all.map(({ entry }) => entry.task.id))}`;
    if (await vscode.window.showInformationMessage(plain(message), 'Show')) await attend(first.entry);
  }

  const untold = (): Item[] =>
    list.items.filter(
      (item) => item.news && Date.parse(item.since ?? '') > openedAt && !told.has(identityOf(item)),
    );

  const tellWhatLasts = coalesced(
    async () => {
      const noticed = untold();
      if (noticed.length === 0) return;
      // A new record arrives before the gate that follows from it, and a notification cannot be taken back.
      for (const { entry } of noticed)
        if (entry.task.state === 'review') await entry.repo.gate(entry, 'done');
      await sleep(SETTLE_MS);
      const identities = new Set(noticed.map(identityOf));
      const lasting = untold().filter((item) => identities.has(identityOf(item)));
      for (const item of lasting) told.add(identityOf(item));
      if (lasting[0] && vscode.workspace.getConfiguration('workgate').get('notifications'))
        void tell(lasting[0], lasting);
    },
    (error) => log.warn(reasonOf(error).message),
  );
  return list.onDidChange(tellWhatLasts);
}
