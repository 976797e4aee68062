import type { Outcome } from '../core/outcome';
import { stateOfPath, WORK_DIR } from '../core/paths';
import { shareBoard, type Shared } from '../host/board-branch';
import type { Context } from './context';
import { decide } from './decide';

/** Exchanges a parted board with the remote. Nobody commits in its checkout, so log lines and edits go in first. */
export async function share(ctx: Context): Promise<Outcome<Shared>> {
  const { ws } = ctx;
  const edited = await ws.git.list(['diff', '-z', '--name-only', '--diff-filter=M', 'HEAD', '--', WORK_DIR]);
  for (const path of edited.filter((each) => (stateOfPath(each) ?? 'done') !== 'done')) {
    const saved = await decide(ctx, path, () => ({ summary: 'save edits', events: [] }));
    if (!saved.ok) return saved;
  }
  return shareBoard(ws);
}
