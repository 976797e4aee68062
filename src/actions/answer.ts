import type { Answer } from '../core/findings/finding';
import { findingsOf } from '../core/gate/subject';
import { Fault, refuse, requireText } from '../core/outcome';
import { appendLog } from '../core/task/splice';
import { some } from '../core/words';
import type { Context } from './context';
import { decide, type Decided } from './decide';
import { subjectOf } from './situation';

/** Answers a finding in writing. The next reviewer sees the answer. */
export async function answerFinding(
  ctx: Context,
  ref: string,
  findingId: string,
  { kind, text: given }: Omit<Answer, 'by'>,
): Promise<Decided> {
  const text = requireText(given, 'The answer');
  return decide(ctx, ref, async (moment) => {
    const { task, stamp } = moment;
    const findings = findingsOf(await subjectOf(ctx.ws, moment, 'done'));
    const finding = findings.find(({ id }) =>
      [id, id.slice('F-'.length)].some((name) => name.toLowerCase() === findingId.toLowerCase()),
    );
    if (!finding) {
      const open = findings.filter(({ status }) => status === 'open').map(({ id }) => id);
      throw new Fault(
        'unknown-finding',
        `${task.id} has no finding ${findingId}.`,
        open.length > 0 ? `Its open findings are ${some(open, 10)}.` : 'It has no open finding.',
      );
    }
    if (finding.source === 'scope' && finding.status === 'open') {
      return refuse(
        'out-of-scope',
        `${finding.message} No answer clears that.`,
        'Undo the change. Otherwise only a person can let it in.',
      );
    }
    if (finding.answer?.kind === kind && finding.answer.text === text && stamp.actor.kind !== 'person')
      return undefined;
    return {
      summary: `answer ${finding.id}`,
      events: [{ type: 'answered', finding: finding.id, kind, text }],
      edit: (file) =>
        appendLog(file, { at: stamp.at, by: stamp.actor.name, text: `${finding.id} ${kind}: ${text}` }),
    };
  });
}
