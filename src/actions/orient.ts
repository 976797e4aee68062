import { join } from 'node:path';
import { bullets, fenced } from '../core/agent/template';
import type { Board } from '../core/board';
import type { TrackedFinding } from '../core/findings/finding';
import { forAgent, publicReason } from '../core/gate/reason';
import { command } from '../core/gate/subject';
import { listReasons } from '../core/guard/denials';
import { nextStep } from '../core/guard/next-step';
import { describeCheck } from '../core/ledger/describe-check';
import { verdictsOf } from '../core/ledger/history';
import type { Outcome } from '../core/outcome';
import { sortedById } from '../core/task/ids';
import { taskJson } from '../core/task/json';
import { bodyOf } from '../core/task/spec';
import { STATES, type Task } from '../core/task/task';
import { oneLine, printable, some } from '../core/words';
import { loadBoard } from '../host/board-files';
import { readTerritory } from '../host/territory';
import type { Workspace } from '../host/workspace';
import type { Context } from './context';
import { failureLogs } from './failed-checks';
import { queueOf } from './queue';
import { showTask, type Shown } from './show';

const MAX_ROWS = 15;

/** `text` is markdown for an agent with no memory, and `facts` the same for programs. */
export interface Orientation {
  text: string;
  facts: object;
}

function section(heading: string, ...paragraphs: string[]): string[] {
  const filled = paragraphs.filter((paragraph) => paragraph !== '');
  return filled.length > 0 ? [`## ${heading}`, ...filled] : [];
}

function describeFinding({
  id,
  severity,
  source,
  file,
  line,
  citation,
  quote,
  message,
}: TrackedFinding): string {
  const place = file === undefined ? '' : ` at ${file}${line === undefined ? '' : `:${line}`} (${citation})`;
  return [`${id}, ${severity}, from ${source}${place}`, message, ...(quote ? [fenced(quote)] : [])].join(
    '\n',
  );
}

function lastRejection({ ledger, task }: Shown): string[] {
  const review = verdictsOf(ledger).at(-1);
  if (review?.verdict !== 'changes-requested') return [];
  const unmet = review.criteria
    .filter(({ met }) => !met)
    .map(({ n, evidence }) =>
      `Criterion ${n} (${task.criteria[n - 1]?.text ?? 'since removed'}) is not met. ${evidence}`.trim(),
    );
  return section('The last review requested changes', review.note, bullets(unmet));
}

function whereabouts(ws: Workspace, shown: Shown): string {
  const { task, status, worktree, branch, work, rounds, config, checks } = shown;
  const known = work.kind === 'known' ? work : undefined;
  const rows: [string, string | undefined][] = [
    ['State', status === task.state ? status : `${task.state} (${status})`],
    ['Task file', join(ws.root, task.path)],
    ['Work in', worktree ?? (task.worktree ? undefined : "the board's checkout; a person commits")],
    ['Branch', branch && known ? `${branch}, to land on ${known.base}` : branch],
    ['Role', task.role],
    ['Scope', task.scope.join(', ')],
    ['Must not touch', task.mustNotTouch.join(', ')],
    ['Territory', readTerritory(ws, task.role).join(', ')],
    ['Rounds used', `${rounds} of ${config.maxRounds}`],
    ['Changed so far', some(known?.paths ?? [], MAX_ROWS)],
    ['Not committed', some(known?.uncommitted ?? [], MAX_ROWS)],
  ];
  return bullets([
    ...rows.flatMap(([name, value]) => (value ? `${name}: ${value}` : [])),
    ...checks.map((result) => `Check ${describeCheck(result)}`),
  ]);
}

async function orientTask(ws: Workspace, ref: string): Promise<Orientation> {
  const shown = await showTask({ ws }, ref);
  const { task, status, rounds, config, branch = null, worktree = null } = shown;
  const findings = shown.findings.filter((finding) => finding.status === 'open');
  const { turn, reasons, say } = nextStep(shown);
  const todo = turn === 'implementer' ? task.todos.findIndex(({ checked }) => !checked) : -1;
  const nextTodo =
    todo < 0
      ? ''
      : `Todo ${todo + 1} is open: ${task.todos[todo]?.text ?? ''}\nTick it with ${command('todo', task, String(todo + 1))}.`;
  const text = [
    `# ${task.id}: ${oneLine(task.title)}`,
    whereabouts(ws, shown),
    ...section('The task file', fenced(bodyOf(shown.text).trim(), 'markdown')),
    ...lastRejection(shown),
    ...section('Open findings', bullets(findings.map(describeFinding))),
    ...section('Failed checks', ...failureLogs(ws, shown.checks)),
    ...section('Next', nextTodo, listReasons(reasons), say),
  ].join('\n\n');
  const next = {
    turn,
    say,
    reasons: reasons.map(forAgent).map(publicReason),
  };
  return {
    text,
    facts: {
      ...taskJson(task),
      status,
      branch,
      worktree,
      rounds,
      maxRounds: config.maxRounds,
      findings,
      next,
    },
  };
}

function rows<T>(items: readonly T[], describe: (item: T) => string): string {
  const rest = items.length > MAX_ROWS ? [`And ${items.length - MAX_ROWS} more.`] : [];
  return bullets([...items.slice(0, MAX_ROWS).map(describe), ...rest]);
}

function orientBoard(ws: Workspace, board: Board): Orientation {
  const name = ({ id, title }: Task): string => `${id}: ${oneLine(title)}`;
  const column = (state: 'active' | 'review'): string =>
    rows(sortedById(board.inState(state)), (entry) => name(entry.task()));
  const counts = STATES.map((state) => [state, board.inState(state).length] as const);
  const queue = queueOf({ ws, caller: { kind: 'agent', name: 'agent' } }, board);
  const first = queue.find(({ waits }) => waits.length === 0)?.task;
  const say = first
    ? `To take the next task, run ${command('start', first, '--no-launch')}, then ${command('orient', first)}.`
    : 'No task can start. `workgate promote` moves approved, unblocked tasks to ready, and `workgate new` drafts one.';
  const text = [
    `# The Workgate board in ${join(ws.root, 'work')}`,
    `${counts.map(([state, count]) => `${state} ${count}`).join(', ')}. Only Workgate moves a task to done, after a review.`,
    ...section('Active', column('active')),
    ...section('In review', column('review')),
    ...section(
      'Queue',
      rows(queue, ({ task, waits }) =>
        [name(task), ...waits.map(({ message }) => `Waits: ${message}`)].join('\n'),
      ),
    ),
    ...section('Next', say),
  ].join('\n\n');
  const queued = queue.map(({ task, waits }) => ({
    id: task.id,
    title: task.title,
    canStart: waits.length === 0,
  }));
  return { text, facts: { counts: Object.fromEntries(counts), queue: queued, next: { say } } };
}

/** Rebuilds from disk what a new agent needs: of a task, by default that of the worktree, or else of the board. */
export async function orient({ ws }: Pick<Context, 'ws'>, ref = ws.hereTask): Promise<Outcome<Orientation>> {
  const { text, facts } = ref === undefined ? orientBoard(ws, loadBoard(ws)) : await orientTask(ws, ref);
  return { ok: true, text: printable(text), facts };
}
