import type { Outcome } from '../core/outcome';
import { SETTINGS_DIR, WORK_DIR } from '../core/paths';
import { shareBoard, type Shared } from '../host/board-branch';
import { loadBoard } from '../host/board-files';
import type { Workspace } from '../host/workspace';
import type { Context } from './context';
import { decide } from './decide';

export interface Exchanged extends Shared {
  /** Board files that are new, broken or no task, and so wait for a person to commit them. */
  unsent: string[];
}

function statusOf({ git }: Workspace): Promise<string[]> {
  return git.list(['status', '--porcelain', '-z', '--no-renames', '-uall', '--', WORK_DIR, SETTINGS_DIR]);
}

/** Exchanges a parted board with the remote. Log lines and sound edits to its tasks are committed first. */
export async function share(ctx: Context): Promise<Outcome<Exchanged>> {
  const { ws } = ctx;
  const edited = new Set(
    (await statusOf(ws)).flatMap((line) => (/^[ M]{2}/.test(line) ? line.slice(3) : [])),
  );
  const tasks = edited.size === 0 ? [] : loadBoard(ws).entries.filter(({ path }) => edited.has(path));
  // A task that is refused stays as it is, and is named below.
  for (const { path } of tasks)
    await decide(ctx, path, ({ task }) =>
      task.problems.length > 0 ? undefined : { summary: 'save edits', events: [] },
    );
  const shared = await shareBoard(ws);
  return shared.ok ? { ...shared, unsent: (await statusOf(ws)).map((line) => line.slice(3)) } : shared;
}
