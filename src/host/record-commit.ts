import type { LedgerRecord } from '../core/ledger/record';
import { ledgerPath } from '../core/paths';
import type { Git } from './git';

/** The commit that put a record into its ledger. Undefined while the record is uncommitted. */
export async function commitOfRecord(git: Git, { task, digest }: LedgerRecord): Promise<string | undefined> {
  const search = [`-S"digest":"${digest}"`, '--', `:(literal)${ledgerPath(task)}`];
  return (await git.text(['log', '-1', '--no-show-signature', '--format=%H', ...search])) || undefined;
}
