import * as vscode from 'vscode';
import type { Entry } from '../../api';
import { identityOf, type NeedsList } from './list';

/** Each call goes to the highest item that this round has not visited, so a new urgent one comes next. */
export function roundOfNeeds(list: NeedsList, attend: (entry: Entry) => Promise<void>): () => Promise<void> {
  const visited = new Set<string>();
  return async () => {
    if (list.items.every((item) => visited.has(identityOf(item)))) visited.clear();
    const next = list.items.find((item) => !visited.has(identityOf(item)));
    if (!next) {
      vscode.window.setStatusBarMessage('Nothing needs you now.', 4000);
      return;
    }
    visited.add(identityOf(next));
    await attend(next.entry);
  };
}
