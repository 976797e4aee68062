import { judge } from '../gate/judge';
import type { Reason } from '../gate/reason';
import { command, type Subject } from '../gate/subject';
import { lastOf, since, verdictsOf } from '../ledger/history';
import type { Ledger } from '../ledger/ledger';
import { rerollReason } from '../review/round';
import { isBefore, type TaskHead } from '../task/task';
import { isBusy, type LiveAgent } from './live';

/** The work cannot be reviewed like this. */
const BROKEN = ['conflict', 'uncommitted', 'check-failed', 'check-spent'];
const UNFINISHED = ['finding-open', 'unpaired-change', 'settings-on-branch'];
const UNJUDGED = [
  'not-reviewed',
  'changes-requested',
  'approval-unrecorded',
  'approval-stale',
  'review-incomplete',
  'answer-unseen',
  'ledger-damaged',
];

export type Step = { do: 'implement' | 'review' | 'wait'; why: Reason } | { do: 'land' };

/** What the done gate holds against the work itself, findings aside, in words for its implementer. */
export function faultsInWork(subject: Subject): Reason[] {
  const codes = [...BROKEN, ...UNFINISHED, 'out-of-scope'].filter((code) => code !== 'finding-open');
  return judge(subject, { to: 'done', by: 'agent' }).reasons.filter(({ code }) => codes.includes(code));
}

/** Whose turn it is on a task in review, read off the done gate. */
export function queueStep(subject: Subject): Step {
  const { task, ledger, work, config } = subject;
  const { reasons, conditions } = judge(subject, { to: 'done', by: 'workgate' });
  const among = (codes: string[]): Reason | undefined => reasons.find(({ code }) => codes.includes(code));

  const [held] = conditions.filter(({ gate }) => isBefore(gate, 'review')).flatMap((each) => each.reasons);
  if (held) return { do: 'wait', why: held };
  if (work.kind === 'unknown') return { do: 'wait', why: work.reason };

  const broken = among(BROKEN);
  if (broken)
    return { do: broken.code === 'uncommitted' && !task.worktree ? 'wait' : 'implement', why: broken };
  const unjudged = among(UNJUDGED);
  if (unjudged) {
    const last = verdictsOf(ledger).at(-1);
    const isBack =
      last?.verdict === 'changes-requested' &&
      !lastOf(
        since(ledger, (each) => each === last),
        'submitted',
      );
    return { do: isBack || rerollReason(subject, work) ? 'implement' : 'review', why: unjudged };
  }
  const unfinished = among(UNFINISHED);
  if (unfinished) return { do: 'implement', why: unfinished };
  if (reasons[0]) return { do: 'wait', why: reasons[0] };
  if (config.autoLand) return { do: 'land' };
  const fix = `Land it with ${command('move', task, 'done')}, or set "autoLand" in the config.`;
  const remedies: Reason['remedies'] = [{ do: 'move', to: 'done' }];
  return { do: 'wait', why: { code: 'ready-to-land', message: 'It passes the done gate.', fix, remedies } };
}

/** With no hooks, an agent in a terminal never says that its turn ended. Having submitted says so instead. */
export function isAtWork(agent: LiveAgent, ledger: Ledger): boolean {
  const submitted = Date.parse(lastOf(ledger, 'submitted')?.at ?? '') > agent.startedAt;
  return isBusy(agent) && (agent.guarded || agent.mode === 'headless' || !submitted);
}

/** Why an agent that is not at work left its task unfinished. */
export function whyStopped(task: TaskHead, { seat, status, detail }: LiveAgent): Reason {
  const resume = `Resume it with ${command('start', task, '--resume')}`;
  const say = (code: string, what: string, fix: string): Reason => ({
    code,
    message: [`${seat.tool} ${what}.`, detail].filter(Boolean).join(' '),
    fix,
    remedies: [{ do: 'start' }],
  });
  switch (status) {
    case 'usage-limit':
      return say(
        status,
        'reached its usage limit',
        `${resume} later, or hand it over with ${command('start', task, '--tool NAME')}.`,
      );
    case 'asks-person':
      return say(status, 'needs a person', `Look into it. ${resume}.`);
    case 'failed':
      return say('agent-failed', 'failed', `${resume}.`);
    default:
      return say('not-submitted', 'stopped with the work unfinished', `${resume}.`);
  }
}
