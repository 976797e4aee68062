import type { LiveAgent } from '../../core/agent/live';
import type { TaskNeed } from '../../core/attention';
import type { Config } from '../../core/config/schema';
import type { Gate, Reason, Standing } from '../../core/gate/reason';
import type { Task } from '../../core/task/task';
import type { HookStatus } from '../../host/hooks/status';
import type { Card } from '../../protocol';

/** More of a column than a screen shows. These go first, from the reader to the host and from there to a view. */
export const FIRST_ROWS = 16;

type OnCard = 'key' | 'labels' | 'criteria' | 'problem' | 'blockedBy' | 'derived' | 'frozen';

/** All that the host keeps of a task: enough to draw, list and find it. For more it asks the reader. */
export type Summary = Pick<
  Task,
  'id' | 'title' | 'state' | 'path' | 'role' | 'priority' | 'parent' | 'specDigest'
> &
  Pick<Card, OnCard>;

export interface CountedNeed extends TaskNeed {
  /** How many tasks wait for this one. */
  blocks: number;
}

/** What this window is doing by itself, and so needs no person for. */
export interface Occupation {
  /** Ids of the tasks that are being checked, reviewed or landed. */
  busy: string[];
  queueRunning: boolean;
}

/** What holds for a repository as a whole. */
export interface Overview {
  hasBoard: boolean;
  /** The workspace is trusted, and the board is at the top of a repository. */
  usesGit: boolean;
  config: Config;
  roles: string[];
  notices: Reason[];
  /** Undefined without git. */
  hooks: HookStatus | undefined;
  /** Why a task's board writes wait, by id. */
  writesWait: Map<string, string>;
}

export type News =
  | { about: 'tasks'; put: Summary[]; removed: string[]; complete: boolean }
  | { about: 'overview'; overview: Overview }
  | { about: 'agents'; agents: LiveAgent[] }
  | { about: 'standings'; standings: Map<string, Standing> }
  | { about: 'done-gate'; key: string; gate: Gate }
  /** By key, for the tasks whose need came, changed or went. */
  | { about: 'needs'; needs: Map<string, CountedNeed | undefined> }
  /** Any gate or insight may have changed. */
  | { about: 'gates' }
  /** The board is now in another checkout. */
  | { about: 'relocated' };

/** What the reader may call in the extension host. */
export interface Listener {
  news(handle: number, news: News): Promise<void>;
  warn(message: string): void;
}
