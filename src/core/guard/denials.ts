import { bullets } from '../agent/template';
import { forAgent, type Reason } from '../gate/reason';
import { printable, shellWord } from '../words';
import { UNKNOWN } from './machine';

// An agent reads these, so no fix names a person's command.

const ASK = 'If it is needed, stop and say so: a person can do it.';

function denial(code: string, message: string, fix: string): Reason {
  return { code, message: message.replaceAll(UNKNOWN, '…'), fix };
}

export const denials = {
  ledger: (path: string) =>
    denial(
      'ledger-edit',
      `${path} is part of the ledger, which only Workgate writes.`,
      'Use `workgate log`, `todo`, `answer`, `check` or `submit`.',
    ),
  settings: (path: string) =>
    denial('settings-edit', `${path} is part of Workgate's settings, which agents do not change.`, ASK),
  hookFile: (path: string) =>
    denial(
      'hooks-edit',
      `${path} holds or controls hooks that guard the board, and agents do not change it.`,
      ASK,
    ),
  gitFile: (path: string) =>
    denial('git-edit', `${path} is one of git's own files.`, 'Use git commands instead.'),
  hooksOff: (what: string) =>
    denial(
      'hooks-off',
      `${what} would switch off hooks that guard the board.`,
      'Leave the hooks on, and mend what they report.',
    ),
  disguise: (name: string) =>
    denial(
      'hooks-off',
      `Clearing ${name} would hide that an agent runs this command.`,
      'Run it with the environment as it is.',
    ),
  personOnly: (what: string) =>
    denial(
      'person-only',
      `${what} is for a person to do, never an agent.`,
      'Finish your own part, then stop and say what is left for a person.',
    ),
  destructive: (what: string) =>
    denial(
      'destructive',
      `${what} would destroy work or data for good.`,
      `Name the few files that you mean, or undo with a new commit. ${ASK}`,
    ),
  tooComplex: () =>
    denial(
      'too-complex',
      'This call is too large or too deeply nested for Workgate to follow.',
      'Split it into smaller ones.',
    ),
  unclear: (path: string) =>
    denial(
      'unclear-write',
      `Workgate cannot tell what this would put in ${path}.`,
      'Name the task file outright, and change it with your edit tool, `workgate log` or `workgate todo`.',
    ),
  boardCopy: (path: string, real: string) =>
    denial(
      'board-copy',
      `${path} here is only a copy. A task branch never carries board files.`,
      `The one board is in ${real}. Use \`workgate log\` and \`workgate todo\`, or edit the task's file there.`,
    ),
  otherCheckout: (path: string, id: string) =>
    denial(
      'outside-worktree',
      `${path} is outside the checkout where ${id} is worked on.`,
      `Write there instead: \`workgate orient ${shellWord(id)}\` names it.`,
    ),
  seat: (path: string, seat: string) =>
    denial(
      'outside-territory',
      `A ${seat} does not change ${path}.`,
      'Say what should change, and leave it to the implementer.',
    ),
  outOfBounds: (path: string, why: string, id: string) =>
    denial(
      'out-of-scope',
      `${path} ${why}.`,
      `Stay within the scope that \`workgate orient ${shellWord(id)}\` shows, and keep scratch files in the temporary folder. If the task needs this path, say so with \`workgate log\` and leave it for a person.`,
    ),
  verdict: (id: string) =>
    denial(
      'verdict-edit',
      `This changes the Verdict of ${id}, which only a recorded review writes.`,
      `Run \`workgate submit ${shellWord(id)}\` and stop: someone else reviews the work.`,
    ),
  ticks: (id: string) =>
    denial(
      'tick-edit',
      `This changes the ticks of ${id}'s acceptance criteria, which only a recorded review sets.`,
      `Leave them. Tick your own todos with \`workgate todo ${shellWord(id)} N\`.`,
    ),
  spec: (id: string) =>
    denial(
      'spec-edit',
      `This changes the approved spec of ${id}.`,
      `Plan, Todo and Log are yours to edit. If the spec is wrong, say so with \`workgate log ${shellWord(id)} "…"\` and stop.`,
    ),
  taskRemoved: (id: string) =>
    denial('task-removed', `This takes ${id} off the board, and its spec is approved.`, ASK),
} satisfies Record<string, (...details: string[]) => Reason>;

const MAX_LISTED = 12;

/** Reasons as an agent reads them: each once, and with nothing that only a person may do. */
export function listReasons(reasons: readonly Reason[]): string {
  const items = [
    ...new Set(reasons.map(forAgent).map(({ code, message, fix }) => `${message} (${code})\n${fix}`)),
  ];
  const rest = items.length > MAX_LISTED ? [`And ${items.length - MAX_LISTED} more.`] : [];
  return printable(bullets([...items.slice(0, MAX_LISTED), ...rest]));
}
