import { basename, join } from 'node:path';
import { ledgerDamage } from '../../core/gate/approval';
import { readable } from '../../core/gate/spec';
import { command } from '../../core/gate/subject';
import { relabelRows, renumberedPath, tipsOf } from '../../core/history/twins';
import { lastOf } from '../../core/ledger/history';
import { appendEvents, type Ledger, parseLedger, sealLine } from '../../core/ledger/ledger';
import { Fault } from '../../core/outcome';
import { branchOf, ledgerPath, ROADMAP_PATH, WORK_DIR } from '../../core/paths';
import { syncRoadmap } from '../../core/roadmap';
import { idInName, nextId } from '../../core/task/ids';
import { readTask } from '../../core/task/read';
import { setField } from '../../core/task/splice';
import type { Task, TaskHead } from '../../core/task/task';
import { readAgent } from '../../host/agents/live';
import { loadBoard } from '../../host/board-files';
import type { BoardCommit, FileWrite } from '../../host/commit/prepare';
import type { Desk } from '../../host/commit/readiness';
import { commitToBoard } from '../../host/commit/write';
import { readText } from '../../host/files';
import { ledgerIds, readLedger } from '../../host/ledger-files';
import { isIntact, writeMarker } from '../../host/place';
import type { Workspace } from '../../host/workspace';
import { freeFolderFor, worktreeCommand, worktreeEntry } from '../../host/worktrees';
import { actorOf, type Context } from '../context';
import { mustPass } from './symptom';
import { namesAt, type Twin, twinsOf } from './twins';

/** Whether a reference means the shared id. */
type Names = (ref: string | undefined) => boolean;

interface Renumbering {
  commit: BoardCommit;
  to: string;
  path: string;
  /** This clone's branch for the id goes with the task, and so does its worktree. */
  takesBranch: boolean;
}

/** Gives one of the tasks that share an id the next free one. Its records, its dependents and its worktree follow. */
export async function renumber(ctx: Context, id: string): Promise<string> {
  const { ws } = ctx;
  let planned: Renumbering | undefined;
  mustPass(await commitToBoard(ws, async (desk) => (planned = await plan(ctx, desk, id)).commit));
  const { commit, to, path, takesBranch } = planned as Renumbering;
  if (takesBranch) {
    const entry = worktreeEntry(ws, id);
    await ws.git.bytes(['branch', '--move', branchOf(id), branchOf(to)]);
    if (entry && isIntact(entry)) await worktreeCommand(ws, ['move', entry.top, freeFolderFor(ws, to)]);
    if (entry) writeMarker(entry, { ...entry.marker, task: to, file: basename(path) });
  }
  return `${commit.message}.`;
}

async function plan({ ws, caller }: Context, desk: Desk, id: string): Promise<Renumbering> {
  const [board, ledger] = [loadBoard(ws), readLedger(ws, id)];
  const twins = await twinsOf(ws, board, ledger);
  const [keeper, mover] = [twins[0], twins.at(-1)] as [Twin, Twin];
  await requireSettled(ws, twins, ledger);

  const to = nextId([
    ...board.entries.flatMap((entry) => [entry.id, idInName(entry.path) ?? entry.id]),
    ...ledgerIds(ws),
  ]);
  const moved = { ...mover.task, id: to, path: renumberedPath(mover.task.path, id, to) };
  const started = lastOf(mover, 'started');
  const takesBranch = mover.branch === 'here';
  if (mover.branch === 'elsewhere' && (mover.task.state === 'active' || mover.task.state === 'review'))
    throw new Fault(
      'worktree-elsewhere',
      `${mover.task.path} needs a new id, and its branch, which must be renamed with it, is in another clone.`,
      `Run \`workgate doctor --fix\` in that clone. If it is gone, first run ${command('move', { id: mover.task.path }, 'ready')}.`,
    );
  if (takesBranch && readAgent(ws.stateDir, id)?.running)
    throw new Fault('agent-running', `An agent is at work on ${id}.`, 'Stop it, and try again.');

  const stamp = { actor: actorOf(caller, desk.user), at: new Date().toISOString() };
  const record = `${sealLine(to, { type: 'renumbered', from: id, to }, stamp, tipsOf(mover.records))}\n`;
  const inherited =
    mover.records.map(({ digest }) => `${ledger.lines.get(digest) ?? ''}\n`).join('') + record;
  const restarted =
    started && mover.branch && mover.task.state !== 'done'
      ? [
          {
            type: 'started' as const,
            seat: started.seat,
            base: started.base,
            from: started.from,
            branch: branchOf(to),
          },
        ]
      : [];
  const text = (path: string): string => readText(join(ws.root, path)) ?? '';
  const names = (ref: string | undefined): boolean => ref !== undefined && board.find(ref)[0]?.id === id;
  const following = await followers(ws, board.heads(), names, mover.task, keeper.task);
  const files: FileWrite[] = [
    { path: moved.path, from: mover.task.path, text: setField(text(mover.task.path), 'id', to) },
    { path: ledgerPath(to), text: appendEvents(parseLedger(to, inherited), restarted, stamp) },
    ...(mover.records.length > 0
      ? [{ path: ledgerPath(id), text: appendEvents(ledger, [], stamp) + record }]
      : []),
    ...following.map((head) => ({ path: head.path, text: pointedAt(text(head.path), head, names, to) })),
  ];

  const roadmap = text(ROADMAP_PATH);
  const relabelled = relabelRows(roadmap, { mover: mover.task, keeper: keeper.task, following, to });
  const rows = [keeper.task, moved];
  if (relabelled !== roadmap) files.push({ path: ROADMAP_PATH, text: rows.reduce(syncRoadmap, relabelled) });
  const message = `${id}: renumber ${basename(mover.task.path)} to ${to}`;
  return {
    commit: { message, files, rows: relabelled === roadmap ? rows : [] },
    to,
    path: moved.path,
    takesBranch,
  };
}

/** Workgate's commits run no hook, so this one must not carry in a copy that was put in done by hand. */
async function requireSettled(ws: Workspace, twins: Twin[], ledger: Ledger): Promise<void> {
  const [reason] = [
    ...twins.flatMap(({ task }) => readable({ task, ledger })),
    ...ledgerDamage({ task: (twins[0] as Twin).task, ledger }),
  ];
  if (reason) throw new Fault(reason.code, reason.message, reason.fix);
  for (const { task } of twins.filter((twin) => twin.task.state === 'done')) {
    const [committed] = await ws.git.texts([`HEAD:${task.path}`]);
    if (readTask(task.path, committed ?? '')?.specDigest === task.specDigest) continue;
    throw new Fault(
      'invalid-done',
      `${task.path} was put in done, or changed there, by hand.`,
      'Delete it, or undo that, first.',
    );
  }
}

/** The open tasks that name the id and mean the renumbered one: they were made where it was and its twin was not. */
async function followers(
  ws: Workspace,
  heads: TaskHead[],
  names: Names,
  mover: Task,
  keeper: Task,
): Promise<TaskHead[]> {
  const found: TaskHead[] = [];
  for (const head of heads) {
    if (head.state === 'done' || head.path === mover.path || ![head.parent, ...head.dependsOn].some(names))
      continue;
    const log = await ws.git.text([
      'rev-list',
      '--topo-order',
      'HEAD',
      '--',
      `${WORK_DIR}/*/${basename(head.path)}`,
    ]);
    const there = await namesAt(ws, log.split('\n').at(-1) ?? '');
    if (there.has(basename(mover.path)) && !there.has(basename(keeper.path))) found.push(head);
  }
  return found;
}

function pointedAt(text: string, { dependsOn, parent }: TaskHead, names: Names, to: string): string {
  const updated = dependsOn.some(names)
    ? setField(
        text,
        'depends_on',
        dependsOn.map((ref) => (names(ref) ? to : ref)),
      )
    : text;
  return names(parent) ? setField(updated, 'parent', to) : updated;
}
