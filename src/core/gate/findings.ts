import { placeOf } from '../findings/finding';
import { oneLine, shellWord, some } from '../words';
import type { Reason } from './reason';
import { command, findingsOf, onWork } from './subject';

export const withinScope = onWork((work, subject) => {
  const { task } = subject;
  const strays = findingsOf(subject).filter(({ source, status }) => source === 'scope' && status === 'open');
  const paths = strays.flatMap(({ file }) => file ?? []);
  const reasons: Reason[] = [];
  if (strays.length > 0) {
    reasons.push({
      code: 'out-of-scope',
      message: `${some(
        strays.map(({ message }) => message.slice(0, -1)),
        3,
      )}.`,
      fix: `Undo that, or let it in with ${command('accept', task, paths.slice(0, 3).map(shellWord).join(' '))}.`,
      agentFix: 'Undo that. If the task needs it, say so in the log and leave it for a person.',
      remedies: [{ do: 'accept', paths }],
    });
  }
  if (work.settings.length > 0) {
    reasons.push({
      code: 'settings-on-branch',
      message: `The branch changes ${some(work.settings)}. Nothing in work/ or .workgate/ lands from a task.`,
      fix: "Undo that on the branch, or move the file elsewhere. A person makes such changes in the board's checkout.",
    });
  }
  return reasons;
});

export const findingsAnswered = onWork((_work, subject) => {
  const findings = findingsOf(subject).filter(({ source }) => source !== 'scope');
  if (findings.length === 0) return undefined;
  return findings.flatMap(({ id, status, unseen, message, file, line }): Reason[] => {
    const place = file === undefined ? '' : ` (${placeOf({ file, line })})`;
    if (status === 'open') {
      const fix = `Run ${command('answer', subject.task, `${id} --fixed "…"`)}, or --dismiss with a reason.`;
      return [
        {
          code: 'finding-open',
          message: `Finding ${id}${place} has no answer: ${oneLine(message)}`,
          fix,
          remedies: [{ do: 'answer', finding: id }],
        },
      ];
    }
    if (!unseen) return [];
    return [
      {
        code: 'answer-unseen',
        message: `No reviewer or person has seen the answer to finding ${id}${place}: ${oneLine(message)}`,
        fix: 'Review the work again, with that answer in view.',
        agentFix: 'The next review will see it.',
        remedies: [{ do: 'review-myself' }, { do: 'run-reviewer' }],
      },
    ];
  });
});
