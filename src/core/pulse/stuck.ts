import type { LiveAgent } from '../agent/live';
import type { Subject } from '../gate/subject';
import { isFrozen, rejectedRounds } from '../ledger/history';
import { plural } from '../words';

const DAY_MS = 86_400_000;
export const STUCK_AFTER_DAYS = 3;

export interface Activity extends Pick<Subject, 'task' | 'ledger' | 'config'> {
  agent: LiveAgent | undefined;
  /** Times of commits to its branch or its file, in milliseconds. */
  commits: number[];
}

/** Why a task that is under way makes no progress; undefined if it does. */
export function whyStuck(
  { task, ledger, config, agent, commits }: Activity,
  now: number,
): string | undefined {
  if (isFrozen(ledger, config)) return `frozen after ${plural(rejectedRounds(ledger), 'rejected round')}`;
  if (task.state === 'active' && agent?.status === 'failed') return 'its agent failed';
  if (task.state === 'active' && agent?.status === 'usage-limit') return 'its agent hit a usage limit';
  if (agent?.status === 'asks-person') return 'its agent asks for a person';
  const signs = [
    ...ledger.records.map(({ at }) => Date.parse(at)),
    ...commits,
    ...(agent ? [agent.lastSeen] : []),
  ];
  const days = Math.floor((now - Math.max(...signs)) / DAY_MS);
  return signs.length > 0 && days >= STUCK_AFTER_DAYS ? `nothing has happened for ${days} days` : undefined;
}
