import { join } from 'node:path';
import { type Ledger, parseLedger } from '../core/ledger/ledger';
import { idOfLedger, LEDGER_DIR, ledgerPath } from '../core/paths';
import { namesIn, readText } from './files';

/**
 * A task's ledger as it is on disk. With the `committed` text, records that were deleted from the file since
 * still count: taking a rejection out by hand changes nothing.
 */
export function readLedger({ root }: { root: string }, id: string, committed = ''): Ledger {
  const text = readText(join(root, ledgerPath(id))) ?? '';
  return parseLedger(id, text.startsWith(committed) ? text : `${text}\n${committed}`);
}

/** The ids that have a ledger. Such an id stays taken after its task file is deleted. */
export function ledgerIds({ root }: { root: string }): string[] {
  return namesIn(join(root, LEDGER_DIR)).flatMap((name) => idOfLedger(`${LEDGER_DIR}/${name}`) ?? []);
}
