import type { Board } from '../core/board';
import { criteriaMet, ledgerDamage, unreviewed } from '../core/gate/approval';
import { judge } from '../core/gate/judge';
import type { Gate, Standing } from '../core/gate/reason';
import { invalidDone, recordedStanding } from '../core/gate/standing';
import { receiptOf, verdictsOf } from '../core/ledger/history';
import { predatesWorkgate } from '../host/adoption';
import { configAt } from '../host/history/snapshot';
import { readLedger } from '../host/ledger-files';
import type { Workspace } from '../host/workspace';
import { type Situation, subjectOf } from './situation';

/** Judges tasks in done. Make one for many tasks: it asks git once where Workgate came in, and only if it must. */
export function standingJudge(ws: Workspace): (situation: Situation) => Promise<Standing> {
  let predates: Promise<(path: string) => boolean> | undefined;
  return async (situation) => {
    const { task, ledger } = situation;
    const isOld =
      !receiptOf(ledger) &&
      (ws.noGit !== undefined || (await (predates ??= predatesWorkgate(ws.git)))(task.path));
    const recorded = recordedStanding(task, ledger, isOld);
    if (recorded) return recorded;
    if (verdictsOf(ledger).length === 0)
      return invalidDone(task, ledger, [
        ...ledgerDamage(situation),
        unreviewed(task),
        ...criteriaMet(situation),
      ]);
    const { ok, reasons } = await judgeArrival(ws, situation);
    return ok ? { kind: 'verified' } : invalidDone(task, ledger, reasons);
  };
}

export function standingOf(ws: Workspace, situation: Situation): Promise<Standing> {
  return standingJudge(ws)(situation);
}

/** The standing of every task in done, by path. */
export async function standingsOf(ws: Workspace, board: Board): Promise<Map<string, Standing>> {
  const [standings, judgeOne] = [new Map<string, Standing>(), standingJudge(ws)];
  for (const task of board.tasks('done'))
    standings.set(task.path, await judgeOne({ task, ledger: readLedger(ws, task.id), board }));
  return standings;
}

/** A task that was moved to done by hand, as of the commit that put it there; as of now if there is none yet. */
async function judgeArrival(ws: Workspace, situation: Situation): Promise<Gate> {
  const { path } = situation.task;
  const arrival = await ws.git.text([
    'log',
    '-1',
    '--no-show-signature',
    '--format=%H',
    '--no-renames',
    '--diff-filter=A',
    '--',
    `:(literal)${path}`,
  ]);
  const [committed] = arrival === '' ? [] : await ws.git.objects([`HEAD:${path}`]);
  // A config that the same commit weakened does not count.
  const view = committed
    ? { at: arrival, asReviewed: true, config: await configAt(ws.git, `${arrival}^`) }
    : {};
  return judge(await subjectOf(ws, situation, 'done', view), { to: 'done', by: 'hand' });
}
