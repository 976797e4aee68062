import { commandFor, fixFor, keyOf, type Red } from '../../core/pulse/fix';
import type { Line } from '../../core/pulse/report';
import { shellWord } from '../../core/words';
import { loadBoard } from '../../host/board-files';
import { withLock } from '../../host/lock';
import { noteResult } from '../../host/red-streaks';
import { newTask } from '../new';
import type { Reading } from './reading';

/** Notes a result. For one that was red on an earlier day too, says how its fix gets onto the board. */
export function followStreak(reading: Reading, subject: Red, isRed: boolean): Promise<Line[]> {
  const { ws, now, file, from } = reading;
  return withLock(ws.stateDir, 'pulse', async (): Promise<Line[]> => {
    const since = noteResult(ws.stateDir, keyOf(subject), isRed, now);
    if (since === undefined) return [];
    const opening = `It has been red since ${since}.`;
    const open = loadBoard(ws)
      .heads()
      .find(({ state, labels }) => state !== 'done' && labels.includes(keyOf(subject)));
    if (open)
      return [{ text: `${opening} ${open.id} is filed for it, and is in ${open.state}.`, task: open.id }];

    const fix = fixFor(subject);
    const filed = file ? await newTask(reading, fix) : undefined;
    if (filed?.ok) return [{ text: `${opening} Filed ${filed.task.id}.`, task: filed.task.id }];
    const hindrance = filed ? ` It could not be filed: ${filed.reasons[0]?.message ?? ''}` : '';
    const command = `${ws.root === from ? '' : `cd ${shellWord(ws.root)} && `}${commandFor(fix)}`;
    return [{ text: `${opening}${hindrance} File the fix with:`, command }];
  });
}
