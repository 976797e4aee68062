import type { Entry, Repository } from './repository';

export interface Warning {
  repo: Repository;
  message: string;
}

/** How the gate stands across some boards. */
export interface Tally {
  /** In review, and ready to land. */
  passing: Entry[];
  /** The rest of review. */
  held: Entry[];
  invalid: Entry[];
  busy: Entry[];
  /** Git hooks that are missing or outdated. */
  unarmed: Warning[];
  notices: Warning[];
}

export function tallyOf(repositories: readonly Repository[]): Tally {
  const tally: Tally = { passing: [], held: [], invalid: [], busy: [], unarmed: [], notices: [] };
  for (const repo of repositories) {
    const { hooks, notices } = repo.overview;
    if (hooks && hooks.kind !== 'armed') tally.unarmed.push({ repo, message: hooks.message });
    tally.notices.push(...notices.map(({ message, fix }) => ({ repo, message: `${message} ${fix}` })));
    for (const entry of repo.entries()) {
      if (entry.task.state === 'review') tally[repo.doneGate(entry)?.ok ? 'passing' : 'held'].push(entry);
      if (repo.standing(entry)?.kind === 'invalid') tally.invalid.push(entry);
      if (repo.progress(entry.task.id)) tally.busy.push(entry);
    }
  }
  return tally;
}
