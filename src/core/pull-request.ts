import type { TrackedFinding } from './findings/finding';
import type { Gate } from './gate/reason';
import { findingsOf, type KnownWork, type Subject } from './gate/subject';
import { allOf, checkResults, type CheckStatus, lastOf } from './ledger/history';
import type { RecordOf, Seat } from './ledger/record';
import { oneLine, plural } from './words';

export interface PullRequestText {
  title: string;
  body: string;
}

/** GitHub refuses a title over 256 characters, and a body over 65,536. */
const MAX_TITLE = 250;
const MAX_BODY = 60_000;
const MAX_TEXT = 600;

const CHECK_WORDS: Record<CheckStatus, string> = {
  'not-run': 'not run on this commit',
  passed: 'passed',
  flaky: 'flaky: passed on its rerun',
  failed: 'failed',
  spent: 'failed twice',
  'could-not-run': 'could not run',
};

/** Notes for whoever reviews the pull request, from the ledger alone: what ran, what it found, what became of that. */
export function pullRequestText(subject: Subject, work: KnownWork, gate: Gate): PullRequestText {
  const { task } = subject;
  const findings = findingsOf(subject);
  const listed = (...statuses: TrackedFinding['status'][]): string[] =>
    findings.filter(({ status }) => statuses.includes(status)).map(findingItem);
  const holds = gate.reasons.map(({ message }) => `- ${text(message)}`);

  const body = [
    `**${text(task.id)}**: ${text(task.title)}\n\nThese notes are about commit ${work.commit}.`,
    section(
      'Acceptance criteria',
      task.criteria.map((box) => `- [${box.checked ? 'x' : ' '}] ${text(box.text)}`),
    ),
    section('What ran', [...checkItems(subject, work), ...reviewItems(subject, work)]),
    section('What it found', [
      findings.length === 0 ? 'No findings.' : `${plural(findings.length, 'finding')} in all.`,
      ...listed('open', 'void'),
    ]),
    section('What was fixed', listed('fixed')),
    section('What was dismissed, and why', listed('dismissed', 'accepted')),
    section('Done gate', gate.ok ? ['Nothing holds this change back.'] : holds),
  ].join('\n\n');
  const cut = `${body.slice(0, body.lastIndexOf('\n', MAX_BODY))}\n\nCut here. The task's ledger has the rest.`;
  return {
    title: oneLine(`${task.id}: ${task.title}`).slice(0, MAX_TITLE),
    body: `${body.length > MAX_BODY ? cut : body}\n`,
  };
}

function section(heading: string, lines: string[]): string {
  return `## ${heading}\n\n${lines.join('\n') || 'Nothing.'}`;
}

/** Text that cannot become markup, notify a person or close an issue. */
function text(raw: string): string {
  const line = oneLine(raw);
  return (line.length > MAX_TEXT ? `${line.slice(0, MAX_TEXT)}…` : line)
    .replace(/[\\`*<>[\]|~&$]|(?<![\p{L}\p{N}])_|_(?![\p{L}\p{N}])|^#/gu, '\\$&')
    .replace(/(?<![\w\\])@[\w/-]+|(?<![\w\\/.-])(?:[\w./-]*#|GH-)\d+|https?:\/\/[^\s\\]+/gi, '`$&`');
}

function checkItems({ ledger, config }: Subject, work: KnownWork): string[] {
  const attested = lastOf(ledger, 'attested');
  if (config.checks.length === 0) {
    const by =
      attested?.code === work.code && ` ${text(attested.actor.name)} attests: ${text(attested.note)}`;
    return [`- No checks are configured.${by || ''}`];
  }
  return checkResults(ledger, config.checks, work.tree).map(({ check, status, last }) => {
    const time = last ? `, ${(last.durationMs / 1000).toFixed(1)} s` : '';
    return `- Check **${text(check.name)}** (${text(check.run)}): ${CHECK_WORDS[status]}${time}`;
  });
}

function reviewItems({ ledger }: Subject, work: KnownWork): string[] {
  const when = ({ code }: { code: string }): string => (code === work.code ? '' : ', on an earlier version');
  const who = (seat: Seat | undefined, { actor }: RecordOf<'raised' | 'reviewed'>): string =>
    text(seat ? `${seat.tool} (${[seat.vendor, seat.model].filter(Boolean).join(', ')})` : actor.name);
  return [
    ...allOf(ledger, 'raised').map((record) => {
      const result = record.failure ?? plural(record.findings.length, 'finding');
      return `- Reading for **${text(record.source)}** by ${who(record.seat, record)}${when(record)}: ${text(result)}`;
    }),
    ...allOf(ledger, 'reviewed').map((record) => {
      const fallback =
        record.fallback === undefined ? '' : ` Same vendor as the author: ${text(record.fallback)}`;
      const opening = `- Review (${text(record.stage)}) by ${who(record.seat, record)}${when(record)}`;
      return `${opening}: **${record.verdict}**. ${text(record.note)}${fallback}`.trimEnd();
    }),
  ];
}

function findingItem({
  severity,
  source,
  file,
  line,
  message,
  status,
  answer,
  unseen,
}: TrackedFinding): string {
  const place = file === undefined ? '' : `, ${text(file)}${line === undefined ? '' : `:${line}`}`;
  const outcomes: Record<TrackedFinding['status'], string> = {
    open: 'Not answered yet.',
    void: 'It cites nothing in the commit, and binds nobody.',
    accepted: 'A person accepted this change of scope.',
    fixed: `Fixed: ${text(answer?.text ?? '')}`,
    dismissed: `Dismissed by ${text(answer?.by ?? '')}: ${text(answer?.text ?? '')}`,
  };
  const pending = unseen ? ' (No reviewer has seen this answer.)' : '';
  return `- **${severity}** (${text(source)}${place}): ${text(message)}\n  - ${outcomes[status]}${pending}`;
}
