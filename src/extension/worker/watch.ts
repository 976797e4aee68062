import { watch as watchFolder } from 'node:fs';
import { basename, join } from 'node:path';
import { type FSWatcher, watch } from 'chokidar';
import { idOfLedger, SETTINGS_DIR, stateOfPath, WORK_DIR } from '../../core/paths';
import { STATES } from '../../core/task/task';
import { liveDir } from '../../host/agents/live';
import type { Workspace } from '../../host/workspace';
import { within } from '../within';

/** What an event puts in doubt. `tree` is any number of files: one event may stand for a whole folder's move. */
export type Doubt = { about: 'file'; path: string } | { about: 'tree' | 'settings' | 'git' | 'agents' };

export interface Watcher {
  close(): Promise<void>;
}

const IN_CHECKOUT = new RegExp(
  `^(${WORK_DIR}(/(${STATES.join('|')})(/.*)?)?|\\${SETTINGS_DIR}(/.*)?|\\.git(/HEAD)?)$`,
  's',
);

/** What gates, hooks and waiting writes depend on. Objects, logs and other worktrees' state are left out. */
const IN_GIT =
  /^(|HEAD|\w+_HEAD|config|packed-refs|rebase-(merge|apply)|refs|(refs\/(heads|remotes|workgate)|reftable|hooks)(\/.*)?)$/;

function doubtOf(path: string, isFolder: boolean): Doubt | undefined {
  if (isFolder || path === '.git/HEAD') return { about: 'tree' };
  if (basename(path).startsWith('.')) return undefined;
  if (stateOfPath(path) ?? idOfLedger(path)) return { about: 'file', path };
  return path.startsWith(SETTINGS_DIR) ? { about: 'settings' } : undefined;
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
  const watchCheckout = (): FSWatcher =>
    start(
      names.map((name) => join(ws.root, name)),
      (path) => IN_CHECKOUT.test(inCheckout(path)),
      { about: 'tree' },
    ).on('all', (event, path) => {
      const found = doubtOf(inCheckout(path), event.endsWith('Dir'));
      if (found) doubt(found);
    });

  // Chokidar can lose a folder that is removed and comes back, so it starts afresh whenever one does either.
  let checkout = watchCheckout();
  const top = watchFolder(ws.root, (event, name) => {
    if (event !== 'rename' || !names.includes(name ?? '')) return;
    checkout.close().catch(fail);
    checkout = watchCheckout();
    doubt({ about: 'tree' });
  }).on('error', fail);
  const watchers: FSWatcher[] = [];

  if (git) {
    const { gitDir, commonDir } = ws.repository;
    const [gitDirs, agents] = [[...new Set([gitDir, commonDir])], liveDir(ws.stateDir)];
    const isGit = (path: string): boolean =>
      !path.endsWith('.lock') && gitDirs.some((dir) => IN_GIT.test(within(dir, path) ?? '..'));
    watchers.push(
      start(gitDirs, isGit, { about: 'git' }).on('all', () => doubt({ about: 'git' })),
      // Until its folder exists, chokidar watches the one above it.
      start([agents], () => true, { about: 'agents' }).on('all', (_, path) => {
        if (within(agents, path) !== undefined) doubt({ about: 'agents' });
      }),
    );
  }

  return {
    async close() {
      top.close();
      await Promise.all([checkout, ...watchers].map((watcher) => watcher.close()));
    },
  };
}
