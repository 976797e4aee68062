import { MAX_SEND_BACKS } from '../core/agent/live';
import { listReasons } from '../core/guard/denials';
import { nextStep } from '../core/guard/next-step';
import { printable } from '../core/words';
import { readSendBacks, reportAgent } from '../host/agents/live';
import { loadBoard } from '../host/board-files';
import { whyNotWritable } from '../host/commit/readiness';
import type { Context } from './context';
import { failureLogs } from './failed-checks';
import { showTask } from './show';

export type Stop = { kind: 'pass' } | { kind: 'send-back' | 'ask-person'; message: string };

/** Judges an implementer that wants to stop, and reports a send-back or a call for a person. It runs no check. */
export async function stopGate({ ws }: Pick<Context, 'ws'>, ref: string): Promise<Stop> {
  const askPerson = (id: string, message: string): Stop => {
    reportAgent(ws.stateDir, id, { type: 'asks-person', detail: message });
    return { kind: 'ask-person', message };
  };
  // While the board's checkout is busy or on another branch, no submit can succeed.
  const blocked = (await whyNotWritable(ws, ref))?.reasons[0]?.message;
  const board = loadBoard(ws);
  if (blocked !== undefined && board.find(ref).length === 0) return askPerson(ref, blocked);

  const shown = await showTask({ ws }, ref, board);
  const { id } = shown.task;
  const { turn, reasons } = nextStep(shown);
  if (turn === 'elsewhere') return { kind: 'pass' };
  const cause = reasons[0]?.message ?? '';
  if (turn === 'person' || blocked !== undefined) return askPerson(id, blocked ?? cause);
  const sent = readSendBacks(ws.stateDir, id);
  if (sent >= MAX_SEND_BACKS) return askPerson(id, `The agent was sent back ${sent} times. ${cause}`);

  reportAgent(ws.stateDir, id, { type: 'sent-back' });
  const paragraphs = [
    `Workgate sends you back (${sent + 1} of ${MAX_SEND_BACKS}): ${id} is not finished.\n${listReasons(reasons)}`,
    ...failureLogs(ws, shown.checks),
    'If you cannot finish, say why with `workgate log`.',
  ];
  return { kind: 'send-back', message: printable(paragraphs.join('\n\n')) };
}
