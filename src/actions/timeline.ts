import { lastOf } from '../core/ledger/history';
import type { Ledger } from '../core/ledger/ledger';
import { type Commit, type Step, timelineOf } from '../core/timeline';
import type { Git } from '../host/git';
import { readLedger } from '../host/ledger-files';
import { commitOfRecord } from '../host/record-commit';
import type { Workspace } from '../host/workspace';

const MOST_COMMITS = 100;

/** Empty where this clone does not have the branch, as after a teammate's landing. */
async function branchCommits(git: Git, ledger: Ledger): Promise<Commit[]> {
  const started = lastOf(ledger, 'started');
  if (started?.branch === undefined) return [];
  const last = lastOf(ledger, 'landed') ?? lastOf(ledger, 'submitted');
  const names = [last?.from ?? started.from, `refs/heads/${started.branch}`, last?.commit ?? ''];
  const [from, branch, recorded] = await git.commits(names);
  const tip = branch ?? recorded;
  if (from === undefined || tip === undefined) return [];

  const format = ['-z', '--no-show-signature', '--format=%H%n%aI%n%an%n%s'];
  const log = await git.list(['log', ...format, '--reverse', `-${MOST_COMMITS}`, `${from}..${tip}`]);
  return log.map((entry) => {
    const [commit = '', at = '', author = '', subject = ''] = entry.split('\n');
    return { commit, at, author, subject };
  });
}

/** "How did this get to done?", from the task's ledger and git. */
export async function readTimeline(ws: Workspace, id: string): Promise<Step[]> {
  const ledger = readLedger(ws, id);
  const receipt = lastOf(ledger, 'landed');
  const [commits, landing] = await Promise.all([
    branchCommits(ws.git, ledger),
    receipt && commitOfRecord(ws.git, receipt),
  ]);
  return timelineOf(ledger.records, { commits, landing });
}
