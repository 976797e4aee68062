import { parseConfig } from '../../core/config/parse';
import type { Config } from '../../core/config/schema';
import type { LedgerEdit } from '../../core/history/ledgers';
import { judgeLanding } from '../../core/history/receipt';
import type { Arrival } from '../../core/history/report';
import { receiptOf } from '../../core/ledger/history';
import { type Ledger, parseLedger } from '../../core/ledger/ledger';
import type { RecordOf } from '../../core/ledger/record';
import { reasonOf } from '../../core/outcome';
import { CONFIG_PATH, isBoardPath } from '../../core/paths';
import type { Task } from '../../core/task/task';
import type { Git, GitObject } from '../git';
import { rolePath, territoryIn } from '../territory';
import { treeDigest } from '../work/trees';
import { changesOf, type Head } from './log';

/** A task that a commit puts in done together with a new receipt. */
export interface Landing {
  commit: Head;
  task: Task;
  ledger: Ledger;
  receipt: RecordOf<'landed'>;
  squashed: boolean;
}

/** Finds a task's landing in a commit. Undefined if the commit brings it no receipt: an older one does not speak of this commit. */
export function landingsIn(
  commit: Head,
  ledgers: readonly LedgerEdit[],
): (task: Task) => Landing | undefined {
  const byId = new Map(ledgers.map((edit) => [edit.id, edit]));
  const decisions = ledgers.flatMap(({ added }) =>
    added.filter(({ type }) => type === 'landed' || type === 'reviewed'),
  );
  return (task) => {
    const edit = byId.get(task.id);
    if (!edit?.added.some(({ type }) => type === 'landed')) return undefined;
    const ledger = parseLedger(task.id, edit.text);
    const receipt = receiptOf(ledger);
    if (!receipt || !edit.added.some(({ digest }) => digest === receipt.digest)) return undefined;
    return { commit, task, ledger, receipt, squashed: decisions.length > 1 };
  };
}

/** Judges any number of landings with three processes. The rules are the parent's, which the commit cannot weaken. */
export async function judgeLandings(git: Git, landings: readonly Landing[]): Promise<Map<Landing, Arrival>> {
  // A squash, or a board's first commit, may hold thousands of landings.
  const commits = [...new Set(landings.map(({ commit }) => commit))];
  const places = new Map(commits.map((commit, place) => [commit, place]));
  const [changes, trees, rules] = await Promise.all([
    changesOf(git, commits),
    git.objects(commits.map(({ id }) => `${id}^{tree}`)),
    git.texts(
      landings.flatMap(({ commit, task }) =>
        [CONFIG_PATH, rolePath(task.role)].map((path) => `${commit.id}^:${path}`),
      ),
    ),
  ]);
  const configs = new Map<string | undefined, Config>();
  const judged = (landing: Landing, index: number): Arrival => {
    const place = places.get(landing.commit) ?? -1;
    const [change, tree] = [changes[place], trees[place]];
    const [configText, roleText] = [rules[2 * index], rules[2 * index + 1]];
    try {
      if (!change || !tree) throw new Error(`Git gave no change for ${landing.commit.id}.`);
      const config = configs.get(configText) ?? parseConfig(configText);
      configs.set(configText, config);
      const territory = territoryIn(rolePath(landing.task.role), roleText);
      return judgeLanding({
        ...landing,
        change,
        tree: treeDigest({ code: codeEntries(tree) }),
        config,
        territory,
      });
    } catch (error) {
      return { kind: 'refused', reasons: [reasonOf(error)] };
    }
  };
  return new Map(landings.map((landing, index) => [landing, judged(landing, index)]));
}

const TYPES: Record<string, string> = { '040000': 'tree', '160000': 'commit' };

/** A raw tree's entries as `git ls-tree` prints them, which would take a process for each landing. */
function codeEntries({ id, data }: GitObject): string[] {
  const entries: string[] = [];
  for (let at = 0; at < data.length;) {
    const [space, end] = [data.indexOf(' ', at), data.indexOf(0, at)];
    const [mode, name] = [
      data.toString('latin1', at, space).padStart(6, '0'),
      data.toString('utf8', space + 1, end),
    ];
    at = end + 1 + id.length / 2;
    if (!isBoardPath(name))
      entries.push(`${mode} ${TYPES[mode] ?? 'blob'} ${data.toString('hex', end + 1, at)}\t${name}`);
  }
  return entries;
}
