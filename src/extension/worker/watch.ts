import { watch as watchFolder } from 'node:fs';
import { basename, join } from 'node:path';
import { type FSWatcher, watch } from 'chokidar';
import { idOfLedger, LEDGER_DIR, SETTINGS_DIR, stateOfPath, WORK_DIR } from '../../core/paths';
import { STATES } from '../../core/task/task';
import { liveDir } from '../../host/agents/live';
import { ifExists } from '../../host/files';
import type { Workspace } from '../../host/workspace';
import { within } from '../within';

/** What an event puts in doubt. `tree` is any number of files: one event may stand for a whole folder's move. */
export type Doubt = { about: 'file'; path: string } | { about: 'tree' | 'settings' | 'git' | 'agents' };

export interface Watcher {
  close(): Promise<void> | void;
}

const IN_CHECKOUT = new RegExp(
  `^(${WORK_DIR}(/(${STATES.join('|')})(/.*)?)?|\\${SETTINGS_DIR}(/.*)?|\\.git(/HEAD)?)$`,
  's',
);

/** What gates, hooks and waiting writes depend on. Objects, logs and other worktrees' state are left out. */
const IN_GIT =
  /^(|HEAD|\w+_HEAD|config|packed-refs|rebase-(merge|apply)|refs|(refs\/(heads|remotes|workgate)|reftable|hooks)(\/.*)?)$/;
/** A parted board's worktree may be made, or linked again, at any time. */
const BOARD_ENTRY = /^worktrees(\/_board\d*(\/(index|gitdir))?)?$/;

function doubtOf(path: string, isFolder: boolean): Doubt | undefined {
  if (isFolder || path === '.git/HEAD') return { about: 'tree' };
  if (basename(path).startsWith('.')) return undefined;
  if (stateOfPath(path) ?? idOfLedger(path)) return { about: 'file', path };
  return path.startsWith(SETTINGS_DIR) && !path.startsWith(LEDGER_DIR) ? { about: 'settings' } : undefined;
}

/**
 * Watches a board's files and, with `git`, its refs and live agents. It never enters the code or a worktree.
 * Whatever changed before the watches were in place is put in doubt once they are.
 */
export function watchBoard(
  ws: Workspace,
  git: boolean,
  doubt: (doubt: Doubt) => void,
  fail: (error: unknown) => void,
): Watcher {
  const start = (paths: string[], wanted: (path: string) => boolean, onReady: Doubt): FSWatcher =>
    watch(paths, {
      ignored: (path) => !wanted(path),
      ignoreInitial: true,
      followSymlinks: false,
      atomic: false,
    })
      .on('ready', () => doubt(onReady))
      .on('error', fail);

  // A board with no repository waits for `git init`.
  const names = [WORK_DIR, SETTINGS_DIR, ...(ws.noGit ? ['.git'] : [])];
  const inCheckout = (path: string): string => within(ws.root, path) ?? '';
  const changed = (path: string, isFolder = false): void => {
    const found = doubtOf(path, isFolder);
    if (found) doubt(found);
  };
  const watchNames = (folder: string, listener: (event: string, name: string) => void): Watcher | undefined =>
    ifExists(() =>
      watchFolder(join(ws.root, folder), (event, name) => listener(event, name ?? '')).on('error', fail),
    );

  // Chokidar can lose a folder that is removed and comes back, so watching starts afresh whenever one does either.
  const restartOn = (wanted: string[]) => (event: string, name: string) => {
    if (event !== 'rename' || !wanted.includes(name)) return;
    closeAll(checkout).catch(fail);
    checkout = watchCheckout();
    doubt({ about: 'tree' });
  };
  const watchCheckout = (): (Watcher | undefined)[] => [
    start(
      names.map((name) => join(ws.root, name)),
      (path) => IN_CHECKOUT.test(inCheckout(path)) && inCheckout(path) !== LEDGER_DIR,
      { about: 'tree' },
    ).on('all', (event, path) => changed(inCheckout(path), event.endsWith('Dir'))),
    // Chokidar would stat every ledger and remember it. They lie in one flat folder, so their names are enough.
    watchNames(SETTINGS_DIR, restartOn([basename(LEDGER_DIR)])),
    watchNames(LEDGER_DIR, (_, name) => changed(`${LEDGER_DIR}/${name}`)),
  ];

  let checkout = watchCheckout();
  const watchers = [watchNames('', restartOn(names))];

  if (git) {
    const { gitDir, commonDir } = ws.repository;
    const [gitDirs, agents] = [[...new Set([gitDir, commonDir])], liveDir(ws.stateDir)];
    const isGit = (path: string): boolean =>
      !path.endsWith('.lock') &&
      gitDirs.some((dir) => [IN_GIT, BOARD_ENTRY].some((wanted) => wanted.test(within(dir, path) ?? '..')));
    watchers.push(
      start(gitDirs, isGit, { about: 'git' }).on('all', () => doubt({ about: 'git' })),
      // Until its folder exists, chokidar watches the one above it.
      start([agents], () => true, { about: 'agents' }).on('all', (_, path) => {
        if (within(agents, path) !== undefined) doubt({ about: 'agents' });
      }),
    );
  }

  return { close: () => closeAll([...checkout, ...watchers]) };
}

async function closeAll(watchers: (Watcher | undefined)[]): Promise<void> {
  await Promise.all(watchers.map(async (watcher) => watcher?.close()));
}
