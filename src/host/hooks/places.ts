import { join } from 'node:path';
import type { Workspace } from '../workspace';

export const FILTER_NAME = 'workgate.sh';

/** Where the hooks keep their files: all under git's common directory, which no branch can edit. */
export interface Places {
  common: string;
  /** Git's default folder for hooks, which every worktree shares. */
  shared: string;
  /** Workgate's own folder. It is apart from the caches, so that deleting those disarms nothing. */
  home: string;
  validator: string;
  bases: string;
  runtimes: string;
  /** Names the board's checkout, whose config the filter reads. */
  board: string;
}

export function placesOf(ws: Workspace): Places {
  const common = ws.repository.commonDir;
  const home = join(common, 'workgate-hooks');
  return {
    common,
    shared: join(common, 'hooks'),
    home,
    validator: join(home, 'workgate.cjs'),
    bases: join(home, 'bases'),
    runtimes: join(home, 'runtimes'),
    board: join(home, 'board'),
  };
}
