import { join } from 'node:path';
import { parseConfig } from '../core/config/parse';
import { type Config, CONFIG_VERSION } from '../core/config/schema';
import { Fault, type Outcome, refuse } from '../core/outcome';
import { BOARD_BRANCH, CONFIG_PATH, isBoardPath, SETTINGS_DIR, WORK_DIR } from '../core/paths';
import { propose } from '../core/setup/detect';
import type { Pack } from '../core/setup/pack';
import { offerSettings, setSetting, statedSettings } from '../core/setup/settings';
import { some } from '../core/words';
import { installAgentSettings } from '../host/agent-settings';
import { fetchBranch, isParted, knownBoardBranch, partBoard, remoteOf } from '../host/board-branch';
import { openDesk, waitForIndex } from '../host/commit/readiness';
import { commitToBoard, withBoardLock } from '../host/commit/write';
import { inside, readText } from '../host/files';
import { installHooks } from '../host/hooks/install';
import { isRunningBuild, vendorCli, VENDORED_CLI } from '../host/hooks/validator';
import { writeAuditWorkflow } from '../host/hooks/workflow';
import { branchIn, hasBoard } from '../host/place';
import { type Checkouts, type Fate, Installer } from '../host/scaffold/installer';
import { installBoard, installDecisionRecords, installInstructions } from '../host/scaffold/layers';
import { loadPack, packReference, processLayer } from '../host/scaffold/packs';
import { stage, unstagedWork } from '../host/scaffold/staging';
import type { Workspace } from '../host/workspace';
import { mainCheckout } from '../host/worktrees';
import { type Context, unlessHuman } from './context';

export interface InitOptions {
  /** Names of bundled packs, or folders. */
  packs?: string[];
  /** Where a relative folder is taken from. Defaults to the top of the checkout. */
  cwd?: string;
  /** Writes the GitHub Actions workflow that runs the audit. */
  ci?: boolean;
  /** Parts the board from a protected base. `base` defaults to the remote's main branch. */
  pullRequests?: { base?: string };
}

export interface Initialized {
  board: 'created' | 'adopted' | 'refreshed';
  /** The board's checkout. */
  root: string;
  config: Pick<Config, 'checks' | 'setup' | 'land' | 'base' | 'packs'>;
  created: string[];
  updated: string[];
  /** Files that differ from Workgate's version because they are the user's. */
  kept: string[];
  /** What was written and now waits for the user's commit. */
  staged: string[];
  /** The folder of the user's own hooks, which run beside Workgate's. */
  chained: string | undefined;
  warnings: string[];
}

/** Creates, adopts or refreshes a board, and arms its gate. Asks nothing, and is safe to repeat. */
export async function init(ctx: Context, options: InitOptions = {}): Promise<Outcome<Initialized>> {
  const { noGit } = ctx.ws;
  if (noGit) return refuse(noGit.code, noGit.message, noGit.fix);
  const isSetUp = readText(join(ctx.ws.root, CONFIG_PATH)) !== undefined;
  const changesGate = isSetUp && (Boolean(options.packs?.length) || options.pullRequests !== undefined);
  const blocked =
    (changesGate ? unlessHuman(ctx, "Changing a board's config") : undefined) ??
    (await waitForIndex(ctx.ws.repository));
  if (blocked) return blocked;

  const code = isParted(ctx.ws) ? mainCheckout(ctx.ws) : ctx.ws.root;
  const asked = (options.packs ?? []).map((pack) => packReference(pack, options.cwd ?? code, code));
  // A faulty config, pack or link is refused before anything is written.
  for (const reference of [...ctx.ws.config.packs, ...asked]) loadPack(reference, code);
  for (const folder of [WORK_DIR, SETTINGS_DIR]) inside(ctx.ws.root, `${folder}/file`);

  const placed = await placeBoard(ctx.ws, options);
  if (!placed.ok) return placed;
  const { ws, base } = placed;
  const checkouts = { board: ws.root, code };
  const board = hasBoard(ws.root)
    ? readText(join(ws.root, VENDORED_CLI))
      ? 'refreshed'
      : 'adopted'
    : 'created';
  const theirs = await unstagedWork(code);

  const { fates, warnings } = await withBoardLock(ws, () => scaffold(ws, checkouts, board, asked, base));
  if (options.ci === true || base !== undefined) {
    const workflow = await writeAuditWorkflow(ws, code);
    if (workflow !== undefined) fates.set(workflow, 'created');
  }
  const { chained } = await installHooks(ws);

  const having = (...wanted: Fate[]): string[] =>
    [...fates].filter(([, fate]) => wanted.includes(fate)).map(([path]) => path);
  const changed = having('created', 'updated');
  const ours = having('created', 'updated', 'current');
  const adopted = await uncommittedBoard(ws);
  const isCode = (path: string): boolean => !isParted(ws) || !isBoardPath(path) || path === VENDORED_CLI;
  const { staged, unstaged } = await stage(code, [...new Set([...ours, ...adopted])].filter(isCode), theirs);
  if (isParted(ws)) {
    const committed = await commitBoard(ws, [...ours.filter(isBoardPath), ...adopted]);
    if (!committed.ok) return committed;
  }

  const left = unstaged.filter((path) => changed.includes(path));
  if (left.length > 0)
    warnings.push(`Not staged, because ignored or holding changes of yours: ${some(left)}.`);
  if (having('linked').length > 0)
    warnings.push(`Not written, because of a link: ${some(having('linked'))}.`);
  const { checks, setup, land, packs } = ws.config;
  return {
    ok: true,
    board,
    root: ws.root,
    config: { checks, setup, land, base: ws.config.base, packs },
    created: having('created'),
    updated: having('updated'),
    kept: having('kept'),
    staged: staged.filter((path) => fates.get(path) !== 'current'),
    chained,
    warnings,
  };
}

/** The workspace of the board, once it is where it belongs. `base` is set when the mode is being switched on. */
async function placeBoard(
  ws: Workspace,
  { pullRequests }: InitOptions,
): Promise<Outcome<{ ws: Workspace; base?: string }>> {
  const switchesOn = pullRequests !== undefined || (ws.config.land === 'pr' && !isParted(ws));
  if (!switchesOn) {
    const joins = !isParted(ws) && (await knownBoardBranch(ws)) !== undefined;
    return { ok: true, ws: joins ? await partBoard(ws) : ws };
  }
  const opened = await openDesk(ws);
  if (!opened.ok) return opened;
  const { remote, branch } = await remoteOf(
    ws,
    pullRequests?.base ?? ws.config.base ?? (await usualBase(ws)),
  );
  if ((await fetchBranch(ws, { remote, branch })) === undefined)
    throw new Fault('no-base', `${remote} has no branch ${branch}.`, 'Push it, or name another with --base.');
  await fetchBranch(ws, { remote, branch: BOARD_BRANCH });
  return { ok: true, ws: isParted(ws) ? ws : await partBoard(ws), base: `${remote}/${branch}` };
}

async function usualBase(ws: Workspace): Promise<string> {
  const head = await ws.git.ask(['symbolic-ref', '--quiet', '--short', 'refs/remotes/origin/HEAD']);
  return head ?? branchIn(ws.repository) ?? 'main';
}

function scaffold(
  ws: Workspace,
  checkouts: Checkouts,
  board: Initialized['board'],
  asked: string[],
  base: string | undefined,
): { fates: Map<string, Fate>; warnings: string[] } {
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
  if (base !== undefined) config = setSetting(setSetting(config, ['land'], 'pr'), ['base'], base);
  parseConfig(config);
  installer.write(CONFIG_PATH, config);
  installer.saveRecord();

  const { fates } = installer;
  for (const top of new Set([checkouts.code, checkouts.board])) {
    const copy = inside(top, VENDORED_CLI);
    if (isRunningBuild(copy)) fates.set(VENDORED_CLI, fates.get(VENDORED_CLI) ?? 'current');
    else fates.set(vendorCli(top), board === 'refreshed' ? 'updated' : 'created');
  }
  const { changed, skipped } = installAgentSettings(checkouts.code);
  for (const file of changed) fates.set(file, 'updated');
  const warnings = [
    ...absent.map(
      (pack) => `The pack ${pack} is not on this machine, so roles, rules and skills were not refreshed.`,
    ),
    ...skipped.map(({ file, problem }) => `${file} has no Workgate hooks. ${problem}`),
  ];
  return { fates, warnings };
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

/** A board that git has never seen goes in with `.workgate/`: later, its done tasks would count as moved by hand. */
async function uncommittedBoard({ git }: Workspace): Promise<string[]> {
  if ((await git.list(['ls-files', '-z', '--', WORK_DIR])).length > 0) return [];
  return git.list(['ls-files', '-z', '--others', '--exclude-standard', '--', WORK_DIR, SETTINGS_DIR]);
}

/** Nobody works in a parted board's checkout, so files staged there would never be committed. */
async function commitBoard(ws: Workspace, paths: string[]): Promise<Outcome> {
  const differing = new Set(await ws.git.list(['ls-files', '-z', '--modified', '--others']));
  const files = [...new Set(paths)].filter((path) => differing.has(path)).map((path) => ({ path }));
  return commitToBoard(ws, () =>
    files.length > 0 ? { message: 'Set up Workgate', files, rows: [] } : 'unchanged',
  );
}
