import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { CONFIG_VERSION } from '../../core/config/schema';
import { CONFIG_PATH } from '../../core/paths';
import { propose } from '../../core/setup/detect';
import type { Pack } from '../../core/setup/pack';
import { offerSettings, setSetting, statedSettings } from '../../core/setup/settings';
import { agentSettingsStatus, installAgentSettings } from '../../host/agent-settings';
import { inside, readText, writeAtomically } from '../../host/files';
import { isRunningBuild, vendorCli, VENDORED_CLI } from '../../host/hooks/validator';
import { hasBoard } from '../../host/place';
import type { Workspace } from '../../host/workspace';
import { type Checkouts, type Fate, Installer } from '../../host/scaffold/installer';
import { installBoard, installDecisionRecords, installInstructions } from '../../host/scaffold/layers';
import { loadPack, processLayer } from '../../host/scaffold/packs';

export type Occasion = 'created' | 'adopted' | 'refreshed';

export interface Scaffolded {
  board: Occasion;
  fates: Map<string, Fate>;
  warnings: string[];
}

function occasionOf(root: string): Occasion {
  if (!hasBoard(root)) return 'created';
  return existsSync(join(root, VENDORED_CLI)) ? 'refreshed' : 'adopted';
}

/** Writes every file of a set-up repository. `asked` are further packs, and `base` switches to pull requests. */
export function scaffold(
  ws: Workspace,
  checkouts: Checkouts,
  asked: string[],
  base: string | undefined,
): Scaffolded {
  const board = occasionOf(ws.root);
  const installer = new Installer(checkouts);
  const references = [...new Set([...ws.config.packs, ...asked])];
  const packs = references.map((reference) => loadPack(reference, checkouts.code));
  const absent = references.filter((_, index) => packs[index] === undefined);
  const layers = [processLayer(), ...packs.filter((pack) => pack !== undefined)];

  installBoard(installer, checkouts);
  installDecisionRecords(installer, checkouts);
  installInstructions(installer, checkouts);
  // Without one of its packs, a role that the pack replaced would go back to the default.
  if (absent.length === 0)
    for (const [path, text] of new Map(layers.flatMap(({ files }) => [...files])))
      installer.refresh(path, text);

  let config = configText(installer, checkouts, board === 'created', layers);
  if (references.length > ws.config.packs.length) config = setSetting(config, ['packs'], references);
  if (base !== undefined) config = landingOn(base, config);
  installer.write(CONFIG_PATH, config);
  installer.saveRecord();
  if (base !== undefined) signpost(checkouts.code, base);

  const { fates } = installer;
  for (const top of new Set([checkouts.code, checkouts.board])) {
    const copy = inside(top, VENDORED_CLI);
    if (isRunningBuild(copy)) fates.set(VENDORED_CLI, fates.get(VENDORED_CLI) ?? 'current');
    else fates.set(vendorCli(top), board === 'refreshed' ? 'updated' : 'created');
  }
  const had = agentSettingsStatus(checkouts.code).filter(({ file }) =>
    existsSync(join(checkouts.code, file)),
  );
  const { changed, skipped } = installAgentSettings(checkouts.code);
  for (const path of changed) fates.set(path, had.some(({ file }) => file === path) ? 'updated' : 'created');
  const warnings = [
    ...absent.map(
      (pack) => `The pack ${pack} is not on this machine, so roles, rules and skills were not refreshed.`,
    ),
    ...skipped.map(({ file, problem }) => `${file} has no Workgate hooks. ${problem}`),
  ];
  return { board, fates, warnings };
}

/** Checks are proposed only to a config that says nothing of them. */
function configText(installer: Installer, { code }: Checkouts, isNewBoard: boolean, layers: Pack[]): string {
  const fresh = { version: CONFIG_VERSION, strictSpecs: isNewBoard || undefined };
  const text = installer.read(CONFIG_PATH) ?? `${JSON.stringify(fresh, null, 2)}\n`;
  const proposal = 'checks' in statedSettings(text) ? {} : propose((path) => readText(join(code, path)));
  return [proposal, ...layers.map(({ settings }) => settings)].reduce<string>(
    (sofar, settings) => offerSettings(sofar, settings, installer.offered),
    text,
  );
}

function landingOn(base: string, config: string): string {
  return setSetting(setSetting(config, ['land'], 'pr'), ['base'], base);
}

/** Tells a clone that lacks the board branch, as CI's may, that there is one, so that its audit fails shut. */
function signpost(code: string, base: string): void {
  const file = inside(code, CONFIG_PATH);
  writeAtomically(file, landingOn(base, readText(file) ?? `{ "version": ${CONFIG_VERSION} }\n`));
}
