import { existsSync, lstatSync, readFileSync } from 'node:fs';
import { join, posix } from 'node:path';
import { type Refusal, refuse } from '../../core/outcome';
import { some } from '../../core/words';
import { ifExists, inside, remove } from '../files';
import { gitFault, type GitResult } from '../git';
import type { Workspace } from '../workspace';
import { waitForIndex } from './readiness';

/** How many paths go on a command line, to spare git a look at every other file. */
const MAX_NAMED = 50;

/** Runs a command that writes the user's index, again if it lost the index's lock to another process. */
async function onIndex(ws: Workspace, args: string[], input?: string): Promise<GitResult> {
  for (let tries = 1; ; tries++) {
    const result = await ws.git.attempt(args, { input, uninterruptible: true });
    if (!result.stderr.includes('index.lock') || tries === 5 || (await waitForIndex(ws.repository)))
      return result;
  }
}

export async function updateIndex(ws: Workspace, options: string[], lines: readonly string[]): Promise<void> {
  if (lines.length === 0) return;
  const args = ['update-index', '-z', ...options];
  const result = await onIndex(ws, args, lines.map((line) => `${line}\0`).join(''));
  if (result.code !== 0) throw gitFault(args, result);
}

async function refreshIndex(ws: Workspace): Promise<void> {
  const args = ['update-index', '-q', '--refresh'];
  const result = await onIndex(ws, args);
  if (result.code > 1) throw gitFault(args, result);
}

/** A link counts, and a folder, which may be a submodule's, does not. */
function hasFile({ root }: Workspace, path: string): boolean {
  return ifExists(() => !lstatSync(join(root, path)).isDirectory()) ?? false;
}

interface Delta {
  path: string;
  status: string;
  /** The path's entry afterwards, for `update-index --index-info`. */
  entry: string;
}

async function deltas(ws: Workspace, from: string, to: string): Promise<Delta[]> {
  const raw = await ws.git.text(['diff-tree', '-r', '-z', '--no-renames', from, to]);
  return [...raw.matchAll(/:\d+ (\d+) \w+ (\w+) (\w)\0([^\0]+)\0/g)].map(
    ([, mode = '', id = '', status = '', path = '']) => ({
      path,
      status,
      entry: `${mode} ${id}\t${path}`,
    }),
  );
}

/** What git would delete without a word if it is ignored: the user's files where the change puts a file or a folder. */
async function inTheWay(ws: Workspace, changes: readonly Delta[]): Promise<string[]> {
  const tracked = new Set(changes.flatMap(({ path, status }) => (status === 'A' ? [] : path)));
  const taken = new Set<string>();
  for (const { path } of changes.filter(({ status }) => status === 'A'))
    for (let at = path; at !== '.'; at = posix.dirname(at)) taken.add(at);
  const files = [...taken].filter((path) => !tracked.has(path) && hasFile(ws, path));

  const isFolder = (path: string): boolean => existsSync(join(ws.root, path)) && !hasFile(ws, path);
  const folders = changes
    .filter(({ path, status, entry }) => status !== 'D' && !entry.startsWith('160000') && isFolder(path))
    .map(({ path }) => `:(literal)${path}`);
  if (folders.length === 0) return files;
  return [...files, ...(await ws.git.list(['ls-files', '-z', '--others', '--', ...folders]))];
}

/** Refuses if bringing the checkout from a commit to a tree would touch something that the user has not committed. */
export async function clashWithEdits(ws: Workspace, from: string, to: string): Promise<Refusal | undefined> {
  const changes = await deltas(ws, from, to);
  const where = changes.length > MAX_NAMED ? [] : changes.map(({ path }) => `:(literal)${path}`);
  const edits = await ws.git.list(['status', '--porcelain', '-z', '--no-renames', '-uno', '--', ...where]);
  const edited = new Set(edits.map((line) => line.slice(3)));
  const overwritten = changes.map(({ path }) => path).filter((path) => edited.has(path));
  let cause = some([...new Set([...overwritten, ...(await inTheWay(ws, changes))])]);
  if (cause === '') {
    const tryOut = (): Promise<GitResult> => onIndex(ws, ['read-tree', '-n', '-m', '-u', from, to]);
    let trial = await tryOut();
    // A file that was only touched looks edited until the index is refreshed, which visits every file.
    if (trial.code !== 0) trial = await refreshIndex(ws).then(tryOut);
    if (trial.code === 0) return undefined;
    cause = trial.stderr;
  }
  return refuse(
    'clash',
    `Landing would overwrite your uncommitted changes: ${cause}`,
    'Commit them or put them aside, then land again. Nothing was changed.',
  );
}

/** Brings landed code into the checkout. */
export async function checkOutCode(ws: Workspace, from: string, to: string): Promise<void> {
  if ((await onIndex(ws, ['read-tree', '-m', '-u', from, to])).code !== 0) await finishCheckout(ws, from, to);
}

/** As `checkOutCode`, where a crash, a full disk or an edit has come between. An edited file stays as it is. */
export async function finishCheckout(ws: Workspace, from: string, to: string): Promise<void> {
  const differingFrom = async (tree: string): Promise<Set<string>> =>
    new Set(await ws.git.list(['diff', '--name-only', '-z', '--no-renames', tree]));
  const [changes, edited] = await Promise.all([deltas(ws, from, to), differingFrom(from)]);
  const isUntouched = ({ path, status }: Delta): boolean =>
    !existsSync(join(ws.root, path)) || (status !== 'A' && !edited.has(path));
  // Once the index has dropped a file, git cannot tell whether it was edited.
  for (const change of changes)
    if (change.status === 'D' && hasFile(ws, change.path) && isUntouched(change))
      remove(inside(ws.root, change.path));
  await updateIndex(
    ws,
    ['--index-info'],
    changes.map(({ entry }) => entry),
  );

  const behind = await differingFrom(to);
  let input = '';
  for (const change of changes.filter(({ path, status }) => status !== 'D' && behind.has(path)))
    if (isUntouched(change) || (await isCutShort(ws, to, change.path))) input += `${change.path}\0`;
  await ws.git.bytes(['checkout-index', '-f', '-z', '--stdin'], { input });
}

/** Whether a file holds only the start of what a tree has for it, so that writing it again loses nothing. */
async function isCutShort(ws: Workspace, tree: string, path: string): Promise<boolean> {
  const file = join(ws.root, path);
  if (!lstatSync(file).isFile()) return false;
  const { stdout: whole } = await ws.git.attempt(['cat-file', '--filters', `${tree}:${path}`]);
  const part = readFileSync(file);
  return part.equals(whole.subarray(0, part.length));
}
