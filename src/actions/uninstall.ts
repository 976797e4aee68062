import type { Outcome } from '../core/outcome';
import { removeAgentSettings } from '../host/agent-settings';
import { codeCheckout } from '../host/board-branch';
import { uninstallHooks } from '../host/hooks/install';
import { stage, unstagedWork } from '../host/scaffold/staging';
import { type Context, unlessHuman } from './context';

export interface Uninstalled {
  hadGitHooks: boolean;
  /** The agent CLIs' settings that held Workgate's hooks. */
  changed: string[];
  warnings: string[];
}

/** Takes the git hooks and the agent hooks out. The board and its history stay. */
export async function uninstall(ctx: Context): Promise<Outcome<Uninstalled>> {
  const forbidden = unlessHuman(ctx, 'Removing the hooks');
  if (forbidden) return forbidden;
  const { ws } = ctx;
  const code = codeCheckout(ws);
  const [hadGitHooks, theirs] = [await uninstallHooks(ws), await unstagedWork(code)];
  const { changed, skipped } = removeAgentSettings(code);
  await stage(code, changed, theirs);
  const warnings = skipped.map(({ file, problem }) => `${file} was left as it is. ${problem}`);
  return { ok: true, hadGitHooks, changed, warnings };
}
