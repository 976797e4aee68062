import { accessSync, constants, copyFileSync, existsSync, mkdirSync, writeFileSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { ROADMAP_PATH, stateOfPath, WORK_DIR } from '../../core/paths';
import { repeatedInRoadmap, type RoadmapTask, syncRoadmapRows } from '../../core/roadmap';
import { idInName } from '../../core/task/ids';
import { isWholeText } from '../../core/words';
import { loadBoard } from '../board-files';
import { inside, readText } from '../files';
import { readTaskText, taskPaths } from '../task-files';
import type { Workspace } from '../workspace';
import { digestOfFile, type Plan } from './journal';
import type { Desk } from './readiness';
import type { Stage } from './stage';

export interface FileWrite {
  path: string;
  /** Where the file is now, if it moves. */
  from?: string;
  /** Its new text. Without one, it is committed byte for byte as it is on disk. */
  text?: string;
}

export interface BoardCommit {
  message: string;
  files: FileWrite[];
  /** Tasks whose roadmap rows are to be in step. */
  rows: RoadmapTask[];
  /** Paths that the commit takes out, which are already gone from the disk. */
  gone?: string[];
  /** For a landing: the merged tree, which stands in for HEAD's. */
  tree?: string;
  /** Called under the lock, once the commit is on its branch. */
  onCommit?: () => void;
}

/** Where HEAD still has a task file that was moved or renamed by hand. */
export async function formerPaths(ws: Workspace, path: string): Promise<string[]> {
  const { stdout } = await ws.git.attempt(['ls-tree', '-r', '-z', '--name-only', 'HEAD', '--', WORK_DIR]);
  const nameOf = (each: string): string => idInName(each) ?? basename(each);
  const committed = stdout.toString().split('\0');
  return committed.filter(
    (old) => nameOf(old) === nameOf(path) && stateOfPath(old) && !existsSync(join(ws.root, old)),
  );
}

/** A board's first commit draws the line before which done is unverified, so what is done must be in it. */
function doneAlready({ root }: Workspace, { files }: BoardCommit): FileWrite[] {
  const own = new Set(files.flatMap(({ path, from }) => [path, from]));
  const isText = (path: string): boolean => typeof readTaskText(root, path) === 'string';
  return taskPaths(root, [`${WORK_DIR}/done`])
    .filter((path) => !own.has(path) && isText(path))
    .map((path) => ({ path }));
}

/** Fails now, while nothing has changed, if the file could not be written later. */
function checkWritable(root: string, path: string): void {
  let folder = dirname(inside(root, path));
  while (!existsSync(folder)) folder = dirname(folder);
  accessSync(folder, constants.W_OK);
}

/** The tasks that a merge has left with several rows. */
function repeatedRows(ws: Workspace, roadmap: string): RoadmapTask[] {
  const ids = repeatedInRoadmap(roadmap);
  const board = ids.length > 0 ? loadBoard(ws) : undefined;
  return ids.flatMap((id) => board?.find(id)[0]?.task() ?? []);
}

/**
 * Makes the commit on the stage. Neither the branch, the user's index nor the
 * checkout changes, so a full disk or a refused signature here loses nothing.
 */
export async function prepare(ws: Workspace, desk: Desk, stage: Stage, change: BoardCommit): Promise<Plan> {
  const { folder } = stage;
  if (change.tree !== undefined) await stage.git(['read-tree', change.tree]);

  const onDisk = change.rows.length > 0 ? readText(join(ws.root, ROADMAP_PATH)) : undefined;
  const rows = [...repeatedRows(ws, onDisk ?? ''), ...change.rows];
  const withRows = (text: string): string => syncRoadmapRows(text, rows);
  const synced = onDisk !== undefined && isWholeText(onDisk) ? withRows(onDisk) : onDisk;
  const roadmap: FileWrite[] = synced === onDisk ? [] : [{ path: ROADMAP_PATH, text: synced }];
  const files = [...change.files, ...roadmap, ...(desk.hasBoard ? [] : doneAlready(ws, change))];

  const plan: Omit<Plan, 'commit' | 'index'> = { moves: [], writes: [] };
  for (const { path, from = path, text } of files) {
    for (const each of new Set([path, from])) checkWritable(ws.root, each);
    mkdirSync(dirname(join(folder, path)), { recursive: true });
    if (from !== path) plan.moves.push({ from, to: path });
    if (text === undefined) copyFileSync(join(ws.root, from), join(folder, path));
    else {
      writeFileSync(join(folder, path), text);
      plan.writes.push({ path, was: digestOfFile(join(ws.root, from)) });
    }
  }

  const gone = [...plan.moves.map(({ from }) => from), ...(change.gone ?? [])];
  const paths = files.map(({ path }) => path);
  await stage.git(['update-index', '--add', '--remove', '-z', '--stdin'], [...gone, ...paths].join('\0'));

  // The user's own edits to the roadmap stay theirs: the commit and their index get the rows alone.
  const { committed, staged } = desk.roadmap;
  const hasEdits =
    synced !== onDisk && committed && (committed.id !== staged?.id || committed.data.toString() !== onDisk);
  const roadmapEntry = async (data: Buffer): Promise<string> =>
    `100644 ${await ws.git.text(['hash-object', '-w', '--stdin'], { input: withRows(data.toString()) })}\t${ROADMAP_PATH}`;
  if (hasEdits) await stage.git(['update-index', '--index-info'], `${await roadmapEntry(committed.data)}\n`);

  const tree = await stage.git(['write-tree']);
  const options = [...(desk.head === undefined ? [] : ['-p', desk.head]), ...(desk.signs ? ['-S'] : [])];
  const commit = await ws.git.text(['commit-tree', ...options, tree], { input: `${change.message}\n` });
  const index = {
    paths: [...gone, ...paths].filter((path) => !hasEdits || path !== ROADMAP_PATH),
    entries: hasEdits && staged ? [await roadmapEntry(staged.data)] : [],
  };
  const code =
    change.tree !== undefined && desk.head !== undefined ? { from: desk.head, to: change.tree } : undefined;
  return { ...plan, commit, index, code };
}
