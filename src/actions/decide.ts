import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { newerLedger } from '../core/gate/spec';
import { command } from '../core/gate/subject';
import { appendEvents, type Stamp } from '../core/ledger/ledger';
import type { LedgerEvent } from '../core/ledger/record';
import { type Outcome, type Refusal, refuse } from '../core/outcome';
import { ledgerPath, pathIn } from '../core/paths';
import { readTask } from '../core/task/read';
import type { State, Task } from '../core/task/task';
import { oneLine } from '../core/words';
import { loadBoard } from '../host/board-files';
import { readTaskText } from '../host/task-files';
import { formerPaths } from '../host/commit/prepare';
import { type Desk, onOtherBranch, WAITING } from '../host/commit/readiness';
import { commitToBoard, type Composed } from '../host/commit/write';
import { readLedger } from '../host/ledger-files';
import { cancelled } from '../host/lock';
import { dropHeldNotes, heldNotes, withNotes } from '../host/waiting';
import { actorOf, type Context } from './context';
import type { Situation } from './situation';

/** A task under the board's lock: nothing else writes until the decision is committed. */
export interface Moment extends Situation {
  /** Who decides, and when. */
  stamp: Stamp;
  desk: Desk;
}

export interface Decision {
  /** The commit's subject, after the task's id. */
  summary: string;
  events: LedgerEvent[];
  to?: State;
  /** A splice of the task file. */
  edit?: (text: string) => string;
  /** For a landing: the merged tree, and the rest of the commit message. */
  landing?: { tree: string | undefined; body: string };
}

/** `commit` is absent if there was nothing to write. */
export type Decided = Outcome<{ task: Task; commit: string | undefined }>;
export type Decider = (
  moment: Moment,
) => Promise<Decision | Refusal | undefined> | Decision | Refusal | undefined;

/**
 * Rereads a task under the lock, asks `decider` what follows (undefined: nothing), and commits its records,
 * its edit and its move as one. `decider` is asked again if the task or the branch changes meanwhile.
 */
export async function decide(ctx: Context, ref: string, decider: Decider): Promise<Decided> {
  const { ws } = ctx;
  let after: Task | undefined;

  const compose = async (desk: Desk): Promise<Composed> => {
    const elsewhere = await onOtherBranch(ws, desk, ref);
    if (elsewhere) return elsewhere;
    const board = loadBoard(ws);
    const entry = board.entry(ref);
    const committed = ws.git.texts([`HEAD:${ledgerPath(entry.id)}`, `HEAD:${entry.path}`]);
    const task = (after = board.withTwins(entry.task()));
    const text = readTaskText(ws.root, task.path);
    const [committedLedger, committedText] = await committed;
    const ledger = readLedger(ws, task.id, committedLedger);
    if (ledger.newer) return { ok: false, reasons: [newerLedger(task.id)] };

    const stamp = { actor: actorOf(ctx.caller, desk.user), at: new Date().toISOString() };
    const decision = await decider({ task, ledger, board, stamp, desk });
    if (!decision) return 'unchanged';
    if ('reasons' in decision) return decision;
    if (typeof text === 'string' && readTaskText(ws.root, task.path) !== text) return 'again';

    const { to = task.state, edit, landing } = decision;
    const path = pathIn(task.path, to);
    if (path !== task.path && existsSync(join(ws.root, path)))
      return refuse('path-taken', `${path} exists already.`, 'Rename or delete one of the two files.');
    if (to === 'done' && !landing && readTask(path, committedText ?? '')?.specDigest !== task.specDigest)
      return notLanded(task);
    const obstacle = task.problems.find(
      ({ code }) => code === 'unreadable' || (edit && ['encoding', 'too-large'].includes(code)),
    );
    if (obstacle)
      return refuse(
        'unreadable',
        `${task.path}: ${obstacle.message}`,
        'Mend the file first. Nothing was written.',
      );

    const edited =
      typeof text === 'string' ? withNotes(edit?.(text) ?? text, heldNotes(ws, task.id)) : undefined;
    after = (edited !== undefined && edited !== text && readTask(path, edited)) || {
      ...task,
      path,
      state: to,
    };
    const moved: LedgerEvent[] = to === task.state ? [] : [{ type: 'moved', from: task.state, to }];
    return {
      message: [oneLine(`${task.id}: ${decision.summary}`), landing?.body ?? []].flat().join('\n\n'),
      files: [
        { path: ledgerPath(task.id), text: appendEvents(ledger, [...decision.events, ...moved], stamp) },
        { path, from: task.path, text: edited === text ? undefined : edited },
      ],
      gone: committedText === undefined ? await formerPaths(ws, task.path) : [],
      rows: [after],
      tree: landing?.tree,
      onCommit: () => dropHeldNotes(ws, task.id),
    };
  };

  const written = await commitToBoard(ws, compose);
  return written.ok ? { ...written, task: after as Task } : written;
}

/** Workgate's commits run no hook, so they must not carry in a move to done, or an edit there, made by hand. */
function notLanded(task: Task): Refusal {
  return refuse(
    'invalid-done',
    `${task.id} was put in done, or changed there, by hand.`,
    `Move it back first, with ${command('move', task, 'review')}.`,
  );
}

/** For results that were costly to get: waits for the user to finish a rebase or come back to the branch. */
export async function decidePatiently(ctx: Context, ref: string, decider: Decider): Promise<Decided> {
  for (let told = false; ; told = true) {
    const decided = await decide(ctx, ref, decider);
    const wait = decided.ok ? undefined : decided.reasons.find(({ code }) => WAITING.includes(code));
    if (!wait) return decided;
    if (!told) ctx.progress?.(wait.message);
    await sleep(1000);
    if (ctx.signal?.aborted) throw cancelled();
  }
}
