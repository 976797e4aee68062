// Every command asks whether its board is whole, so this imports next to nothing.
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { Fault } from '../core/outcome';
import { SETTINGS_DIR, WORK_DIR } from '../core/paths';
import { remove } from './files';
import { Git } from './git';
import type { Checkout } from './place';
import type { Workspace } from './workspace';

function patternsOf({ gitDir }: Checkout): string {
  return join(gitDir, 'info', 'sparse-checkout');
}

/** A new worktree inherits the patterns of a sparse checkout. Workgate's own must hold every file. */
export async function makeWhole(checkout: Checkout): Promise<void> {
  if (!existsSync(patternsOf(checkout))) return;
  await new Git(checkout.top).bytes(['sparse-checkout', 'disable']);
  remove(patternsOf(checkout));
}

/** A config or a ledger that a sparse checkout leaves out would read as none. */
export async function requireCheckedOut(ws: Workspace): Promise<void> {
  if (ws.noGit || !existsSync(patternsOf(ws.repository))) return;
  const entries = await ws.git.list(['ls-files', '-z', '-t', '--', WORK_DIR, SETTINGS_DIR]);
  const skipped = entries.find((entry) => entry.startsWith('S '));
  if (skipped === undefined) return;
  throw new Fault(
    'sparse-board',
    `This sparse checkout leaves out ${skipped.slice(2)}, and the gate needs the whole board.`,
    `Run \`git sparse-checkout add ${WORK_DIR} ${SETTINGS_DIR}\`.`,
  );
}
