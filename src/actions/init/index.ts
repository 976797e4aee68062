import { existsSync } from 'node:fs';
import { join } from 'node:path';
import type { Config } from '../../core/config/schema';
import { type Outcome, refuse } from '../../core/outcome';
import { CONFIG_PATH, isBoardPath, ROADMAP_PATH, SETTINGS_DIR, WORK_DIR } from '../../core/paths';
import { some } from '../../core/words';
import { codeCheckout } from '../../host/board-branch';
import { waitForIndex } from '../../host/commit/readiness';
import { commitToBoard, withBoardLock } from '../../host/commit/write';
import { inside } from '../../host/files';
import { installHooks } from '../../host/hooks/install';
import { VENDORED_CLI } from '../../host/hooks/validator';
import { writeAuditWorkflow } from '../../host/hooks/workflow';
import { isParted } from '../../host/parted';
import type { Fate } from '../../host/scaffold/installer';
import { loadPack, packReference } from '../../host/scaffold/packs';
import { placeBoard } from '../../host/scaffold/placement';
import { type Occasion, scaffold } from './scaffold';
import { stage, unstagedWork } from '../../host/scaffold/staging';
import { requireCheckedOut } from '../../host/sparse';
import type { Workspace } from '../../host/workspace';
import { type Context, unlessHuman } from '../context';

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
  board: Occasion;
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
  const checked = await preflight(ctx, options);
  if (!checked.ok) return checked;
  const placed = await placeBoard(ctx.ws, options.pullRequests);
  if (!placed.ok) return placed;
  const [{ code, packs: asked }, { ws, base }] = [checked, placed];

  const [theirs, tracked] = await Promise.all([
    unstagedWork(code),
    ws.git.list(['ls-files', '-z', '--', WORK_DIR]),
  ]);
  const { board, fates, warnings } = await withBoardLock(ws, () =>
    scaffold(ws, { board: ws.root, code }, asked, base),
  );
  const workflow = options.ci === true || base !== undefined ? await writeAuditWorkflow(ws, code) : undefined;
  if (workflow !== undefined) fates.set(workflow, 'created');
  const { chained } = await installHooks(ws);

  const having = (...wanted: Fate[]): string[] =>
    [...fates].filter(([, fate]) => wanted.includes(fate)).map(([path]) => path);
  // A board that git has never seen goes in with `.workgate/`. Later, its done tasks would count as moved by hand.
  const unseen = tracked.length > 0 ? [] : await untrackedBoardFiles(ws);
  const ours = [...new Set([...having('created', 'updated', 'current'), ...unseen])];
  const besideCode = [VENDORED_CLI, ...(base === undefined ? [] : [CONFIG_PATH])];
  const toStage = isParted(ws) ? [...ours.filter((path) => !isBoardPath(path)), ...besideCode] : ours;
  const { staged, unstaged } = await stage(code, toStage, theirs);
  const committed = isParted(ws) ? await commitBoard(ws, ours.filter(isBoardPath)) : undefined;
  if (committed?.ok === false) return committed;

  const warn = (about: string, paths: string[]): string[] =>
    paths.length > 0 ? [`${about}: ${some(paths)}.`] : [];
  const { checks, setup, land, packs } = ws.config;
  return {
    ok: true,
    board,
    root: ws.root,
    config: { checks, setup, land, base: ws.config.base, packs },
    created: having('created'),
    updated: having('updated'),
    kept: having('kept'),
    staged,
    chained,
    warnings: [
      ...(placed.warning === undefined ? [] : [placed.warning]),
      ...warnings,
      ...warn(
        'Not staged, because ignored or holding changes of yours',
        unstaged.filter((path) => fates.get(path) !== 'current'),
      ),
      ...warn('Not written, because of a link', having('linked')),
      ...warn(
        'Not written, because it is not UTF-8. Save it as UTF-8, and run init again',
        having('foreign'),
      ),
      ...warn(
        'What is in work/ never counts as code, so move these out',
        board === 'created' ? tracked.filter((path) => !fates.has(path) && path !== ROADMAP_PATH) : [],
      ),
    ],
  };
}

/** All that can be refused before anything is written: the caller, and a faulty config, pack or link. */
async function preflight(
  ctx: Context,
  options: InitOptions,
): Promise<Outcome<{ code: string; packs: string[] }>> {
  const { ws } = ctx;
  if (ws.noGit) return refuse(ws.noGit.code, ws.noGit.message, ws.noGit.fix);
  await requireCheckedOut(ws);
  const { packs: wanted = [], pullRequests } = options;
  const changesGate =
    existsSync(join(ws.root, CONFIG_PATH)) && (wanted.length > 0 || pullRequests !== undefined);
  const blocked =
    (changesGate ? unlessHuman(ctx, "Changing a board's config") : undefined) ??
    (await waitForIndex(ws.repository));
  if (blocked) return blocked;

  const code = codeCheckout(ws);
  const packs = wanted.map((pack) => packReference(pack, options.cwd ?? code, code));
  for (const reference of [...ws.config.packs, ...packs]) loadPack(reference, code);
  for (const folder of [WORK_DIR, SETTINGS_DIR]) inside(ws.root, `${folder}/file`);
  return { ok: true, code, packs };
}

function untrackedBoardFiles({ git }: Workspace): Promise<string[]> {
  return git.list(['ls-files', '-z', '--others', '--exclude-standard', '--', WORK_DIR, SETTINGS_DIR]);
}

/** Nobody works in a parted board's checkout, so files staged there would never be committed. */
async function commitBoard(ws: Workspace, paths: string[]): Promise<Outcome> {
  const differing = new Set(await ws.git.list(['ls-files', '-z', '--modified', '--others']));
  const files = paths.filter((path) => differing.has(path)).map((path) => ({ path }));
  return commitToBoard(ws, () =>
    files.length > 0 ? { message: 'Set up Workgate', files, rows: [] } : 'unchanged',
  );
}
