import { join } from 'node:path';
import { unreviewed } from '../../core/gate/approval';
import { recordedStanding } from '../../core/gate/standing';
import { verdictsOf } from '../../core/ledger/history';
import { readText } from '../../host/files';
import type { Head } from '../../host/history/log';
import { boardAt, ledgersAt } from '../../host/history/snapshot';
import type { Workspace } from '../../host/workspace';
import type { Replay } from './replay';

/** The commits whose parents a shallow clone lacks. To git they look as if they added every file. */
export function shallowCuts({ repository }: Workspace): Set<string> {
  return new Set(readText(join(repository.commonDir, 'shallow'))?.split('\n'));
}

/** With no history behind a commit, only a ledger that itself lacks the proof is a fault. The rest is unverified. */
export async function judgeCut(
  { git }: Workspace,
  { id: commit, subject }: Head,
  result: Replay,
): Promise<void> {
  const why =
    'This clone is shallow: this commit and those before it were not replayed. Run `git fetch --unshallow`.';
  result.unverified.push({ commit, kind: 'shallow', why });

  const tasks = (await boardAt(git, commit)).tasks('done');
  const ledgers = await ledgersAt(
    git,
    commit,
    tasks.map(({ id }) => id),
  );
  for (const [index, task] of tasks.entries()) {
    const ledger = ledgers[index];
    if (!ledger) continue;
    const standing = recordedStanding(task, ledger, ledger.records.length === 0);
    const isUnreviewed = !standing && verdictsOf(ledger).at(-1)?.verdict !== 'approve';
    if (standing?.kind === 'invalid' || isUnreviewed) {
      const reasons = standing?.kind === 'invalid' ? standing.reasons : [unreviewed(task)];
      result.violations.push({ commit, subject: `${subject}, or before it`, task: task.id, reasons });
    } else {
      result.unverified.push({
        commit,
        task: task.id,
        kind: 'shallow',
        why: 'It entered done before this shallow clone begins.',
      });
    }
  }
}
