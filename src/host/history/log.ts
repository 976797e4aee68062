import type { Blob, Commit, Edit, TextOf } from '../../core/history/commit';
import { Fault } from '../../core/outcome';
import { type Change, CODE_ONLY, parsePatch, PATCH_OPTIONS } from '../../core/patch';
import { LEDGER_DIR, WORK_DIR } from '../../core/paths';
import type { Git } from '../git';

export type Head = Omit<Commit, 'edits'>;

const DONE_AND_LEDGERS = ['--', `:(top,icase)${WORK_DIR}/done`, `:(top)${LEDGER_DIR}`];
const SUBMODULE = '160000';

/** The commits that `git rev-list` gives for these revisions, each after its parents. */
export async function listCommits(git: Git, revisions: readonly string[]): Promise<Head[]> {
  const options = ['--reverse', '--topo-order', '--no-commit-header', '--format=%H %P%x00%s'];
  const lines = await git.text(['rev-list', ...options, '--end-of-options', ...revisions, '--']);
  return lines
    .split('\n')
    .filter(Boolean)
    .map((line) => {
      const [ids = '', subject = ''] = line.split('\0');
      const [id = '', ...parents] = ids.trim().split(' ');
      return { id, parents, subject };
    });
}

/** Adds each commit's edits, to done and the ledgers unless `pathspec` says otherwise. One process for any number. */
export async function withEdits(
  git: Git,
  heads: readonly Head[],
  pathspec = DONE_AND_LEDGERS,
): Promise<Commit[]> {
  if (heads.length === 0) return [];
  const pairs = heads.flatMap(({ id, parents }) =>
    parents.length === 0 ? id : parents.map((parent) => `${id} ${parent}`),
  );
  const options = [
    '--stdin',
    '--always',
    '--root',
    '-r',
    '-z',
    '--raw',
    '--no-renames',
    '--ignore-submodules=none',
  ];
  const fields = await git.list(['diff-tree', ...options, ...pathspec], { input: `${pairs.join('\n')}\n` });

  const lists: Edit[][] = [];
  for (let at = 0; at < fields.length; at++) {
    const field = fields[at] ?? '';
    if (field.startsWith(':')) {
      const [oldMode = '', newMode = '', oldId = '', newId = ''] = field.slice(1).split(' ');
      lists
        .at(-1)
        ?.push({ path: fields[++at] ?? '', before: side(oldMode, oldId), after: side(newMode, newId) });
    } else lists.push([]);
  }
  let next = 0;
  return heads.map((head) => ({
    ...head,
    edits: lists.slice(next, (next += Math.max(1, head.parents.length))),
  }));
}

function side(mode: string, id: string): Blob | undefined {
  return mode === '000000' ? undefined : { mode, id };
}

/** Reads both sides of these edits with one process. */
export async function readEdits(git: Git, edits: readonly Edit[]): Promise<TextOf> {
  const blobs = edits.flatMap(({ before, after }) => [before ?? [], after ?? []].flat());
  const ids = [...new Set(blobs.filter(({ mode }) => mode !== SUBMODULE).map(({ id }) => id))];
  const texts = await git.texts(ids);
  const missing = ids.find((_id, index) => texts[index] === undefined);
  if (missing !== undefined) {
    throw new Fault(
      'object-missing',
      `The repository lacks the object ${missing}.`,
      'Fetch it, or run `git fsck`.',
    );
  }
  const byId = new Map(ids.map((id, index) => [id, texts[index]]));
  return ({ id }) => byId.get(id) ?? '';
}

/** Each commit's change to the code against its first parent, with one process. */
export async function changesOf(git: Git, heads: readonly Head[]): Promise<Change[]> {
  if (heads.length === 0) return [];
  const input = heads.map(({ id, parents }) => `${[id, ...parents.slice(0, 1)].join(' ')}\n`).join('');
  const patches = await git.bytes(
    ['diff-tree', '--stdin', '--always', '--root', ...PATCH_OPTIONS, ...CODE_ONLY],
    { input },
  );
  // Every line of a patch has a prefix, so a bare id between line feeds can only be the next commit's.
  return `\n${patches.toString('latin1')}`
    .split(/\n[0-9a-f]{40,64}(?=\n)/)
    .slice(1)
    .map(parsePatch);
}

/** The paths that differ between two commits, among those of a `pathspec`. With no `from`, all that `to` holds. */
export function pathsBetween(
  git: Git,
  from: string | undefined,
  to: string,
  pathspec: readonly string[] = [],
): Promise<string[]> {
  const options = ['-r', '-z', '--name-only'];
  return git.list(
    from === undefined
      ? ['ls-tree', ...options, '--full-tree', to, ...pathspec]
      : ['diff-tree', ...options, '--no-renames', '--ignore-submodules=none', from, to, ...pathspec],
  );
}
