import { Fault, type Outcome } from '../../core/outcome';
import { BOARD_BRANCH } from '../../core/paths';
import { fetchBranch, partBoard, remoteOf } from '../board-branch';
import { openDesk } from '../commit/readiness';
import { isParted, knownBoardBranch } from '../parted';
import { branchIn } from '../place';
import type { Workspace } from '../workspace';

/**
 * The workspace of the board, once it is where it belongs: a clone joins the board branch that its team has.
 * `base` comes back when the mode for a protected base is being switched on, by `asked` or by the config.
 */
export async function placeBoard(
  ws: Workspace,
  asked: { base?: string } | undefined,
): Promise<Outcome<{ ws: Workspace; base?: string; warning?: string }>> {
  if (!asked) {
    if (isParted(ws)) return { ok: true, ws };
    if ((await knownBoardBranch(ws)) !== undefined) return { ok: true, ws: await partBoard(ws) };
    if (ws.config.land !== 'pr') return { ok: true, ws };
  }
  const opened = await openDesk(ws);
  if (!opened.ok) return opened;
  const { remote, branch } = await remoteOf(ws, asked?.base ?? ws.config.base ?? (await usualBase(ws)));
  if ((await fetchBranch(ws, { remote, branch })) === undefined)
    throw new Fault('no-base', `${remote} has no branch ${branch}.`, 'Push it, or name another with --base.');
  const published = await fetchBranch(ws, { remote, branch: BOARD_BRANCH });
  const warning =
    asked || published !== undefined
      ? undefined
      : `${remote} has no ${BOARD_BRANCH} branch, so this began one. If a teammate has yet to publish theirs, the two will conflict.`;
  return { ok: true, ws: isParted(ws) ? ws : await partBoard(ws), base: `${remote}/${branch}`, warning };
}

async function usualBase(ws: Workspace): Promise<string> {
  const head = await ws.git.ask(['symbolic-ref', '--quiet', '--short', 'refs/remotes/origin/HEAD']);
  return head ?? branchIn(ws.repository) ?? 'main';
}
