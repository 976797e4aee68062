import { parseConfig } from '../../core/config/parse';
import type { Config } from '../../core/config/schema';
import type { Reason } from '../../core/gate/reason';
import { type Ledger, parseLedger } from '../../core/ledger/ledger';
import { reasonOf } from '../../core/outcome';
import { CONFIG_PATH } from '../../core/paths';
import { onOtherBranch, openDesk } from '../../host/commit/readiness';
import { hookStatus } from '../../host/hooks/status';
import { readLedger } from '../../host/ledger-files';
import { requireOwnBoard } from '../../host/parted';
import { hasBoard } from '../../host/place';
import { roleNames } from '../../host/roles';
import type { Workspace } from '../../host/workspace';
import { taskWorktrees } from '../../host/worktrees';
import type { Overview } from './messages';

function readConfig(ws: Workspace): { config: Config; problems: Reason[] } {
  try {
    return { config: ws.config, problems: [] };
  } catch (error) {
    const problem: Reason = { ...reasonOf(error), remedies: [{ do: 'edit-file', path: CONFIG_PATH }] };
    return { config: parseConfig(undefined), problems: [problem] };
  }
}

/** A board with a broken config is still drawn. Its gates read the real one, and stay shut. */
export function configOrDefaults(ws: Workspace): Config {
  return readConfig(ws).config;
}

/** So is a task whose ledger cannot be opened. */
export function ledgerOrNone(ws: Workspace, id: string): Ledger {
  try {
    return readLedger(ws, id);
  } catch {
    return parseLedger(id, '');
  }
}

/** What can be said without starting git. */
export function plainOverview(ws: Workspace, usesGit: boolean): Overview {
  const { config, problems } = readConfig(ws);
  const notices = ws.noGit ? [reasonOf(ws.noGit), ...problems] : problems;
  const roles = roleNames(ws.root);
  return {
    hasBoard: hasBoard(ws.root),
    usesGit,
    config,
    roles,
    notices,
    hooks: undefined,
    writesWait: new Map(),
  };
}

export async function fullOverview(ws: Workspace): Promise<Overview> {
  const overview = plainOverview(ws, true);
  if (overview.notices.length > 0) return overview;
  try {
    await requireOwnBoard(ws);
    if (!overview.hasBoard) return overview;
    const [opened, hooks] = await Promise.all([openDesk(ws), hookStatus(ws)]);
    // A held index.lock passes with no event that would take the notice down again.
    const notices = opened.ok ? [] : opened.reasons.filter(({ code }) => code !== 'index-locked');
    for (const { marker } of taskWorktrees(ws)) {
      const [why] = opened.ok
        ? ((await onOtherBranch(ws, opened.desk, marker.task))?.reasons ?? [])
        : notices;
      if (why) overview.writesWait.set(marker.task, why.message);
    }
    return { ...overview, notices, hooks };
  } catch (error) {
    return { ...overview, notices: [reasonOf(error)] };
  }
}
