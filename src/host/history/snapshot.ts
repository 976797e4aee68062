import { Board, lazyEntry } from '../../core/board';
import { parseConfig } from '../../core/config/parse';
import type { Config } from '../../core/config/schema';
import { type Ledger, parseLedger } from '../../core/ledger/ledger';
import { CONFIG_PATH, ledgerPath, stateOfPath, WORK_DIR } from '../../core/paths';
import type { TaskHead } from '../../core/task/task';
import type { Git } from '../git';
import { rolePath, territoryIn } from '../territory';

export async function boardAt(git: Git, commit: string): Promise<Board> {
  const files = (await git.list(['ls-tree', '-r', '-z', '--full-tree', commit, '--', WORK_DIR]))
    .map((entry) => ({
      id: entry.slice(0, entry.indexOf('\t')).split(' ')[2] ?? '',
      path: entry.slice(entry.indexOf('\t') + 1),
    }))
    .filter(({ path }) => stateOfPath(path) && !/\/\.[^/]*$/.test(path));
  const texts = await git.texts(files.map(({ id }) => id));
  return new Board(files.flatMap(({ path }, index) => lazyEntry(path, texts[index] ?? '') ?? []));
}

export async function ledgersAt(git: Git, commit: string, ids: readonly string[]): Promise<Ledger[]> {
  const texts = await git.texts(ids.map((id) => `${commit}:${ledgerPath(id)}`));
  return ids.map((id, index) => parseLedger(id, texts[index] ?? ''));
}

export async function ledgerAt(git: Git, commit: string, id: string): Promise<Ledger> {
  const [ledger] = await ledgersAt(git, commit, [id]);
  return ledger as Ledger;
}

/** The defaults where the commit has none. Throws a `Fault` if it is invalid. */
export async function configAt(git: Git, commit: string): Promise<Config> {
  const [text] = await git.texts([`${commit}:${CONFIG_PATH}`]);
  return parseConfig(text);
}

export async function territoryAt(git: Git, commit: string, { role }: TaskHead): Promise<string[]> {
  const [text] = await git.texts([`${commit}:${rolePath(role)}`]);
  return territoryIn(rolePath(role), text);
}
