import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { some } from '../../core/words';
import { agentSettingsStatus, installAgentSettings } from '../../host/agent-settings';
import { installHooks, strayHooks } from '../../host/hooks/install';
import { layoutFor } from '../../host/hooks/layout';
import { placesOf } from '../../host/hooks/places';
import { probeAgentHook, probeHooks } from '../../host/hooks/probe';
import { hookStatus } from '../../host/hooks/status';
import { isRunningBuild, vendorCli, VENDORED_CLI } from '../../host/hooks/validator';
import { isParted } from '../../host/parted';
import { hasBoard } from '../../host/place';
import type { Workspace } from '../../host/workspace';
import { mainCheckout } from '../../host/worktrees';
import { type Examination, problem, RUN_FIX, type Symptom, warning } from './symptom';

function codeCheckout(ws: Workspace): string {
  return isParted(ws) ? mainCheckout(ws) : ws.root;
}

export const gitHooks: Examination = async ({ ws }) => {
  if (!hasBoard(ws.root)) {
    const fix = 'If the board is gone for good, run `workgate init --uninstall`.';
    return existsSync(placesOf(ws).home)
      ? [problem('stray-hook', 'The git hooks are installed, and there is no board.', fix)]
      : [];
  }
  const reinstall = async (): Promise<string> => {
    await installHooks(ws);
    return 'Installed the git hooks.';
  };
  const [status, layout] = await Promise.all([hookStatus(ws), layoutFor(ws)]);
  const strays = strayHooks(ws, layout).map((path) =>
    problem('stray-hook', `${path} holds a stray copy of a Workgate hook.`, RUN_FIX, reinstall),
  );
  if (status.kind !== 'armed')
    return [problem(`hooks-${status.kind}`, status.message, RUN_FIX, reinstall), ...strays];
  const duds = (await probeHooks(ws)).map(({ hook, output }) =>
    problem(
      'hook-dead',
      `The ${hook} hook did not refuse a forged ledger by name.\n${output}`.trim(),
      `${RUN_FIX} If that does not help, look for a core.hooksPath in the environment.`,
      reinstall,
    ),
  );
  return [...duds, ...strays];
};

export const agentHooks: Examination = async ({ ws }) => {
  const checkout = codeCheckout(ws);
  const install = (): string =>
    `Wrote Workgate's hooks into ${some(installAgentSettings(checkout).changed)}. Commit that.`;
  const statuses = agentSettingsStatus(checkout);
  const symptoms = statuses.flatMap((status): Symptom | [] => {
    const { file } = status;
    switch (status.state) {
      case 'installed':
        return [];
      case 'missing':
        return warning(
          'agent-hooks-missing',
          `${file} has no Workgate hooks, so an agent that you start by hand meets the gate only in git.`,
          RUN_FIX,
          install,
        );
      case 'outdated':
        return problem(
          'agent-hooks-outdated',
          `Workgate's hooks in ${file} are not as this version writes them.`,
          RUN_FIX,
          install,
        );
      case 'disabled':
        return problem(
          'agent-hooks-disabled',
          `Hooks are switched off for ${file}.`,
          'Switch them on again there.',
        );
      case 'unusable':
        return problem(
          'agent-hooks-unusable',
          `${file} cannot take Workgate's hooks. ${status.problem}`,
          'Correct the file.',
        );
    }
  });
  const output = statuses.some(({ state }) => state === 'installed')
    ? await probeAgentHook(checkout)
    : undefined;
  if (output === undefined) return symptoms;
  const message = `The agent hook did not deny a write to a ledger.\n${output}`.trim();
  return [...symptoms, problem('agent-hook-dead', message, `Put Node 20 or later on PATH. ${RUN_FIX}`)];
};

export const vendoredCli: Examination = ({ ws }) =>
  [...new Set([ws.root, codeCheckout(ws)])].flatMap((top) => {
    const copy = join(top, VENDORED_CLI);
    const refresh = (): string => `Wrote ${join(top, vendorCli(top))}. Commit it.`;
    if (!existsSync(copy))
      return warning(
        'vendored-cli-missing',
        `${copy} is missing, so CI cannot run the audit.`,
        'Run `workgate init`.',
      );
    return isRunningBuild(copy)
      ? []
      : problem('vendored-cli-outdated', `${copy} is not the version that is running.`, RUN_FIX, refresh);
  });
