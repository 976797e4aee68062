import type { LiveAgent } from './agent/live';
import type { Board, Entry } from './board';
import type { Gate, Standing } from './gate/reason';
import { hasCriteria, hasScope, noOpenQuestions, readable, specApproved } from './gate/spec';
import { NOT_INSPECTED, type Subject } from './gate/subject';
import { dependenciesOf } from './graph';
import { isFrozen, lastOf, rejectedRounds } from './ledger/history';
import type { LedgerRecord } from './ledger/record';
import { oneLine, plural } from './words';

const MINUTE = 60_000;
/** An agent whose hooks never reported says nothing while it works, so its silence means less. */
const STALL_MS = { guarded: 10 * MINUTE, unguarded: 60 * MINUTE };
/** Keeps the count linear on a board that is one long chain. */
export const MOST_COUNTED = 100;

export type NeedKind =
  'input' | 'failed' | 'stalled' | 'frozen' | 'invalid' | 'spec' | 'scope' | 'review' | 'land' | 'merge';

/** The one thing that a task asks of a person now. */
export interface TaskNeed {
  kind: NeedKind;
  summary: string;
  /** Where a person deals with it: the agent's terminal, a diff, or a part of the card. */
  place: 'terminal' | 'diff' | 'spec-diff' | 'gate' | 'spec' | 'findings';
  /** An ISO time. Absent when nothing on record says. */
  since?: string;
  /** It came about with no person at the controls, so nobody knows of it yet. */
  news: boolean;
}

export interface Situation extends Pick<Subject, 'task' | 'ledger' | 'board' | 'config'> {
  agent?: LiveAgent;
  /** The gate into done, for a task in review. Without it, the last verdict is taken at its word. */
  gate?: Gate;
  /** Workgate is checking, reviewing or landing it. */
  busy: boolean;
  /** A running queue reviews, sends back and, with `autoLand`, lands by itself. */
  queueRunning: boolean;
}

type Rule = (situation: Situation, now: number) => TaskNeed | undefined;

function after(record: LedgerRecord | undefined): Pick<TaskNeed, 'since' | 'news'> {
  return { since: record?.at, news: record !== undefined && record.actor.kind !== 'person' };
}

/** The record that last put the next move into someone else's hands. */
function lastTurn({ records }: Situation['ledger']): LedgerRecord | undefined {
  return records.findLast(({ type }) => type === 'moved' || type === 'submitted' || type === 'reviewed');
}

/** When a working agent will count as stalled, unless it is heard from first. */
export function stallsAt(agent: LiveAgent | undefined): number | undefined {
  if (!agent?.running || agent.status !== 'working') return undefined;
  return agent.lastSeen + STALL_MS[agent.guarded ? 'guarded' : 'unguarded'];
}

const frozen: Rule = ({ ledger, config }) => {
  if (!isFrozen(ledger, config)) return undefined;
  const summary = `Frozen after ${plural(rejectedRounds(ledger), 'rejected round')}`;
  return { kind: 'frozen', summary, place: 'findings', ...after(lastOf(ledger, 'reviewed')) };
};

/** An agent may stay in its terminal after it has handed its work in. It owes more only if it goes on. */
function owesWork({ task, ledger, agent }: Situation): boolean {
  if (!agent || (task.state !== 'active' && task.state !== 'review')) return false;
  const turn = lastTurn(ledger);
  const turnAt = Date.parse(turn?.at ?? '');
  if (task.state === 'active' || !(turnAt >= agent.startedAt)) return true;
  const wasRejected = turn?.type === 'reviewed' && turn.verdict === 'changes-requested';
  return wasRejected && agent.status === 'working' && agent.lastSeen > turnAt;
}

const heldAgent: Rule = (situation, now) => {
  const { agent, queueRunning } = situation;
  if (!agent) return undefined;
  const need = (kind: NeedKind, what: string, since = agent.since): TaskNeed => ({
    kind,
    summary: agent.detail ? `${what}: ${oneLine(agent.detail)}` : what,
    place: agent.running ? 'terminal' : 'gate',
    since: new Date(since).toISOString(),
    news: true,
  });
  if (agent.status === 'needs-input' && agent.running) return need('input', 'The agent waits for input');
  if (!owesWork(situation)) return undefined;
  if (agent.status === 'asks-person') return need('input', 'The agent asks for a person');
  if (agent.status === 'usage-limit') return need('failed', 'The agent hit its usage limit');
  if (agent.status === 'failed') return need('failed', 'The agent failed');
  if (agent.status === 'finished')
    return queueRunning ? undefined : need('stalled', 'The agent stopped without submitting');
  return now >= (stallsAt(agent) ?? Infinity)
    ? need('stalled', 'The agent has gone quiet', agent.lastSeen)
    : undefined;
};

const spec: Rule = (situation) => {
  const subject: Subject = { ...situation, work: NOT_INSPECTED, territory: [] };
  const approval = specApproved(subject, { to: 'ready', by: 'workgate' });
  const code = Array.isArray(approval) ? approval[0]?.code : undefined;
  const { task, ledger } = situation;
  if (code === 'spec-changed') {
    const summary = 'Its approved spec changed';
    return { kind: 'spec', summary, place: 'spec-diff', since: ledger.records.at(-1)?.at, news: false };
  }
  // A person who starts or judges a task approves its spec by that act, so later columns ask nothing.
  if (code === undefined || (task.state !== 'backlog' && task.state !== 'ready')) return undefined;
  const isDraft = [readable, hasCriteria, noOpenQuestions, hasScope].some((rule) => rule(subject)?.length);
  if (isDraft) return undefined;
  return {
    kind: 'spec',
    summary: 'Approve the spec',
    place: 'spec',
    since: ledger.records[0]?.at,
    news: false,
  };
};

const TO_REVIEW = [
  'not-reviewed',
  'approval-unrecorded',
  'approval-stale',
  'review-incomplete',
  'answer-unseen',
];
const ONLY_A_PERSON_REVIEWS = ['phase-needs-person', 'no-evidence', 'ledger-damaged'];

/** With a protected base: the pull request whose merge is all that an approved task still waits for. */
export function awaitedPullRequest({
  ledger,
  config,
  gate,
}: Pick<Situation, 'ledger' | 'config' | 'gate'>): string | undefined {
  const opened = lastOf(ledger, 'pr-opened');
  const isUnmerged =
    gate?.ok && gate.conditions.some(({ id, status }) => id === 'merged' && status === 'settled');
  return config.land === 'pr' && isUnmerged && opened?.code === lastOf(ledger, 'reviewed')?.code
    ? opened?.url
    : undefined;
}

const inReview: Rule = (situation) => {
  const { task, ledger, config, gate, queueRunning } = situation;
  if (task.state !== 'review' || owesWork(situation)) return undefined;
  const has = (...codes: string[]): boolean =>
    gate?.reasons.some(({ code }) => codes.includes(code)) ?? false;
  const turn = lastTurn(ledger);
  const need = (kind: NeedKind, summary: string, place: TaskNeed['place']): TaskNeed => ({
    kind,
    summary,
    place,
    ...after(turn),
  });
  const unlessQueued = (needed: TaskNeed): TaskNeed | undefined => (queueRunning ? undefined : needed);

  if (awaitedPullRequest(situation) !== undefined)
    return need('merge', 'Merge its pull request, then sync', 'gate');
  if (gate?.ok) return queueRunning && config.autoLand ? undefined : need('land', 'Ready to land', 'gate');
  if (has('out-of-scope')) return need('scope', 'Went outside its scope', 'gate');
  if (has('check-spent')) return need('frozen', 'A check failed on its rerun too', 'gate');
  if (has('sub-task-open', 'dependency-open')) return undefined;
  if (turn?.type === 'reviewed' && turn.verdict === 'inconclusive')
    return need('review', 'The reviewer reached no verdict', 'diff');
  if (turn?.type === 'reviewed' && turn.verdict === 'changes-requested')
    return unlessQueued(need('stalled', 'Send the findings back', 'findings'));
  if (!gate && turn?.type === 'reviewed') return need('land', 'Approved: see whether it can land', 'gate');
  if (!gate || has(...TO_REVIEW, 'changes-requested'))
    return unlessQueued(need('review', 'Review the work', 'diff'));
  if (has(...ONLY_A_PERSON_REVIEWS)) return need('review', 'Review the work yourself', 'diff');
  if (has('finding-open')) return unlessQueued(need('stalled', 'Findings wait for an answer', 'findings'));
  return need('stalled', oneLine(gate.reasons[0]?.message ?? ''), 'gate');
};

/** A task in done asks for a person only when it has no right to be there. */
export function doneNeed(standing: Standing | undefined): TaskNeed | undefined {
  return standing?.kind === 'invalid'
    ? { kind: 'invalid', summary: 'In done without passing the gate', place: 'gate', news: false }
    : undefined;
}

/** For a task short of done. Undefined when it can get on without a person, or is a draft not ready for one. */
export function needOf(situation: Situation, now: number): TaskNeed | undefined {
  if (situation.busy) return undefined;
  return (
    frozen(situation, now) ?? heldAgent(situation, now) ?? spec(situation, now) ?? inReview(situation, now)
  );
}

/** The ids of the tasks that wait directly for each task. Filled one task at a time, so it never holds a thread. */
export class Waiting {
  private readonly behind = new Map<string, string[]>();

  constructor(private readonly board: Board) {}

  add(entry: Entry): void {
    if (entry.state === 'done') return;
    const task = entry.head();
    for (const { id } of dependenciesOf(this.board, task)) this.link(id, task.id);
    for (const { id, state } of task.parent === undefined ? [] : this.board.find(task.parent))
      if (state !== 'done') this.link(task.id, id);
  }

  /** How many unfinished tasks wait for this one, directly or not, up to {@link MOST_COUNTED}. */
  count(id: string): number {
    const reached = new Set([id]);
    for (const each of reached) {
      if (reached.size > MOST_COUNTED) return MOST_COUNTED;
      for (const next of this.behind.get(each) ?? []) reached.add(next);
    }
    return reached.size - 1;
  }

  private link(first: string, then: string): void {
    if (!this.behind.get(first)?.push(then)) this.behind.set(first, [then]);
  }
}

/** Without tiers, a pile of old drafts would bury the agent that stopped a minute ago. */
function tierOf({ kind, place }: TaskNeed): number {
  if (kind === 'input' || kind === 'invalid') return 0;
  return place === 'spec' ? 2 : 1;
}

/**
 * Agents that wait for input and invalid dones come first, then work under way, then new specs. Within each,
 * by the time waited multiplied by the tasks held up, the task itself included. Ties keep their order.
 */
export function ranked<T extends TaskNeed & { blocks: number }>(needs: readonly T[], now: number): T[] {
  return needs
    .map((need) => {
      const waited = Math.max(now - Date.parse(need.since ?? ''), 0) || 0;
      return { need, tier: tierOf(need), cost: (waited + MINUTE) * (need.blocks + 1) };
    })
    .sort((a, b) => a.tier - b.tier || b.cost - a.cost)
    .map(({ need }) => need);
}
