/**
 * Every message between the extension and the board's webview. Each end validates what arrives.
 *
 * The view says `ready` before its code has loaded; the host answers with `board`, then only with `patch`. Whatever costs more than
 * reading a task file is sent on demand: each `watch-…` message replaces the last of its kind, and the host
 * answers it at once and again whenever the answer changes. `ready` ends every watch.
 */
import * as v from 'valibot';
import { findingSchema, type TrackedFinding } from './core/findings/finding';
import type { Gate, Reason, Remedy, Standing } from './core/gate/reason';
import { PRIORITIES, STATES } from './core/task/task';

// The few pure values that both ends must agree on. The view takes nothing else from the core but types.
export { priorityRank } from './core/graph';
export { compareIds, sortKey } from './core/task/ids';
export { holdsWords } from './core/task/search';
export { isBefore, nextState, PRIORITIES, STATES } from './core/task/task';
export { plural, some } from './core/words';

const text = v.string();
const texts = v.array(text);
const count = v.number();
const flag = v.boolean();
const state = v.picklist(STATES);
/** ISO 8601. */
const time = text;
/** A short id for a repository, the same after a window reload. */
const repo = text;
/** Names one card; see {@link cardKey}. */
const key = text;

/** Survives a move. Files that share an id are told apart by `duplicatePath`. */
export function cardKey(repo: string, id: string, duplicatePath?: string): string {
  return [repo, id, ...(duplicatePath === undefined ? [] : [duplicatePath])].join('\t');
}

const remedy = v.variant('do', [
  v.object({ do: v.literal('edit-task'), line: v.optional(count) }),
  v.object({ do: v.literal('edit-file'), path: text }),
  v.object({ do: v.literal('show-task'), id: text }),
  v.object({ do: v.literal('move'), to: state }),
  v.object({ do: v.literal('accept'), paths: texts }),
  v.object({ do: v.literal('answer'), finding: text }),
  v.object({ do: v.literal('approve-spec') }),
  v.object({ do: v.literal('start') }),
  v.object({ do: v.literal('submit') }),
  v.object({ do: v.literal('check') }),
  v.object({ do: v.literal('review-myself') }),
  v.object({ do: v.literal('run-reviewer') }),
  v.object({ do: v.literal('send-back') }),
  v.object({ do: v.literal('attest') }),
  v.object({ do: v.literal('override') }),
]) satisfies v.GenericSchema<Remedy>;

const reasons = v.array(
  v.object({ code: text, message: text, fix: text, remedies: v.optional(v.array(remedy)) }),
) satisfies v.GenericSchema<Reason[]>;

const status = v.picklist(['met', 'unmet', 'settled']);
const gate = v.object({
  to: state,
  ok: flag,
  reasons,
  conditions: v.array(v.object({ id: text, label: text, gate: state, status, reasons })),
}) satisfies v.GenericSchema<Gate>;

const standing = v.variant('kind', [
  v.object({ kind: v.literal('verified') }),
  v.object({ kind: v.literal('unverified') }),
  v.object({ kind: v.literal('invalid'), reasons }),
]) satisfies v.GenericSchema<Standing>;

const finding = v.object({
  ...findingSchema.entries,
  status: v.picklist(['open', 'fixed', 'dismissed', 'accepted', 'void']),
  answer: v.optional(v.object({ kind: v.picklist(['fixed', 'dismissed']), text, by: text })),
  unseen: flag,
}) satisfies v.GenericSchema<TrackedFinding>;

const agent = v.object({
  /** `asks-person`: the stop gate sent it back as often as it may, and now asks for a person. */
  status: v.picklist(['working', 'needs-input', 'finished', 'failed', 'usage-limit', 'asks-person']),
  tool: text,
  since: time,
  /** Its hooks have not reported in. */
  unguarded: flag,
  /** Its process is alive, so there is a terminal or log to show and nothing to resume. */
  running: flag,
  message: v.optional(text),
});

/** What is known of every task without asking git. An absent field means none. */
const card = v.object({
  key,
  repo,
  id: text,
  title: text,
  state,
  role: v.optional(text),
  priority: v.optional(v.picklist(PRIORITIES)),
  parent: v.optional(text),
  labels: texts,
  criteria: v.object({ met: count, total: count }),
  /** Ids of the dependencies that are not done. */
  blockedBy: texts,
  derived: v.optional(v.picklist(['inbox', 'refining', 'blocked'])),
  frozen: v.optional(flag),
  /** The first thing wrong with the file. */
  problem: v.optional(text),
  /** Only in done, and absent until it is known. */
  standing: v.optional(standing),
  agent: v.optional(agent),
  /** Work in progress on this task, such as a step of its landing. */
  progress: v.optional(v.object({ label: text, cancellable: flag })),
  /** Why the running queue has not started it. */
  queueWait: v.optional(text),
  /** Why its board writes wait, such as a rebase in progress. */
  writesWait: v.optional(text),
});

const verdict = v.picklist(['approve', 'changes-requested', 'inconclusive']);
const judgedCriteria = v.array(v.object({ n: count, met: flag, evidence: text }));

/** What the ledger and git add to a card. Computed only for cards on screen. */
const insight = v.object({
  key,
  /** The gate into the next column. Absent in done. */
  gate: v.optional(gate),
  /** The address of the pull request whose merge it waits for. */
  pullRequest: v.optional(text),
  /** The latest verdict. */
  review: v.optional(
    v.object({
      verdict,
      by: text,
      criteria: judgedCriteria,
      /** Why the reviewer is from the author's own vendor. */
      fallback: v.optional(text),
      /** The spec or the code has changed since, or the work was submitted again. */
      outdated: v.optional(flag),
    }),
  ),
  rounds: v.object({ used: count, max: count }),
  openFindings: count,
  specialists: v.array(v.object({ name: text, why: text })),
  /** Checks that passed only on their rerun. */
  flaky: texts,
  /** Other running tasks whose diffs touch the same files. */
  collisions: v.array(v.object({ id: text, paths: texts })),
});

const timelineEntry = v.object({
  at: time,
  /** A ledger record's type, or `commit`. */
  kind: text,
  actor: text,
  summary: text,
  detail: v.optional(text),
  tone: v.picklist(['neutral', 'good', 'bad', 'warning']),
  costUsd: v.optional(count),
  /** Handed back in `open-log`. */
  log: v.optional(text),
  commit: v.optional(text),
});

const detail = v.object({
  insight,
  path: text,
  /** The file's markdown, without front matter. */
  body: text,
  criteria: v.array(v.object({ text, checked: flag })),
  scope: texts,
  dependsOn: texts,
  branch: v.optional(text),
  /** Whether there is a diff to open. */
  hasChange: flag,
  /** Names the spec and code on show. A verdict quotes it, so that it cannot approve what came later. */
  revision: text,
  /** No checks are configured, so an approval's note is the attestation. */
  attests: flag,
  /** Present when the spec was edited after its approval. */
  specChange: v.optional(v.object({ approved: text, current: text })),
  findings: v.array(finding),
  /** Oldest first. */
  timeline: v.array(timelineEntry),
});

const need = v.object({
  key,
  id: text,
  title: text,
  kind: v.picklist([
    'input',
    'failed',
    'stalled',
    'frozen',
    'invalid',
    'spec',
    'scope',
    'review',
    'land',
    'merge',
  ]),
  /** What the person is asked to do. */
  summary: text,
  since: v.optional(time),
  /** How many tasks wait for this one. */
  blocks: count,
});

const repository = v.object({
  id: repo,
  name: text,
  limits: v.partial(v.object({ active: count, review: count })),
  roles: texts,
  queueRunning: flag,
  /** What holds for the whole repository: invalid config, no git, board writes waiting. */
  notices: reasons,
});

/** `repos` lists only the folders that have a board. `absent` says why another lacks the one that it should have. */
const workspace = v.object({
  trusted: flag,
  hasFolder: flag,
  repos: v.array(repository),
  absent: v.optional(reasons),
});

/** An edge runs from a dependency to the task that needs it. */
const graph = v.object({
  edges: v.array(v.tuple([key, key])),
  criticalPaths: v.array(v.array(key)),
  cycles: v.array(v.array(key)),
});

const flow = v.object({
  /** Oldest first; `week` is its Monday as YYYY-MM-DD. */
  donePerWeek: v.array(v.object({ week: text, count })),
  timeInState: v.array(v.object({ state, medianMs: count, tasks: count })),
  firstRound: v.object({ approved: count, reviewed: count }),
});

/** Something to do to one task. The host asks natively for what is missing, such as an override's reason. */
const action = v.variant('do', [
  remedy,
  v.object({ do: v.literal('verdict'), approve: flag, criteria: judgedCriteria, note: text, revision: text }),
  v.object({ do: v.literal('reply'), finding: text, kind: v.picklist(['fixed', 'dismissed']), text }),
  v.object({ do: v.literal('open-finding'), finding: text }),
  v.object({ do: v.literal('open-diff'), sinceLastRound: flag }),
  v.object({ do: v.literal('open-log'), log: text }),
  v.object({ do: v.literal('open-commit'), commit: text }),
  v.object({ do: v.literal('open-pull-request') }),
  v.object({ do: v.literal('sync') }),
  /** Back from an invalid done, to where it came from. */
  v.object({ do: v.literal('move-back') }),
  v.object({ do: v.literal('show-agent') }),
  v.object({ do: v.literal('resume') }),
  v.object({ do: v.literal('hand-over') }),
  /** Stops what the card's `progress` shows. */
  v.object({ do: v.literal('cancel') }),
  /** Goes to the terminal, diff or card of this task's item in Needs me. */
  v.object({ do: v.literal('attend') }),
]);

const draft = v.object({
  title: text,
  criteria: texts,
  scope: texts,
  dependsOn: texts,
  role: v.optional(text),
  priority: v.optional(v.picklist(PRIORITIES)),
});

const toHost = v.variant('type', [
  v.object({ type: v.literal('ready') }),
  /** The cards of `board` are on screen. */
  v.object({ type: v.literal('painted') }),
  v.object({ type: v.literal('watch-cards'), keys: v.array(key) }),
  v.object({ type: v.literal('watch-drag'), key: v.nullable(key) }),
  v.object({ type: v.literal('watch-detail'), key: v.nullable(key) }),
  v.object({ type: v.literal('watch-search'), query: text }),
  v.object({ type: v.literal('watch-graph'), on: flag }),
  /** A null `repo` is all of them. */
  v.object({ type: v.literal('watch-flow'), on: flag, repo: v.nullable(repo) }),
  /** `act`, `create` and `queue` are each answered by one `outcome`, whatever happens. */
  v.object({ type: v.literal('act'), request: count, key, action }),
  v.object({ type: v.literal('create'), request: count, repo, draft }),
  v.object({ type: v.literal('queue'), request: count, repo, run: flag }),
  v.object({
    type: v.literal('command'),
    name: v.picklist(['initialize', 'open-folder', 'manage-trust', 'plan', 'walkthrough']),
  }),
]);

const toView = v.variant('type', [
  /**
   * Replaces all cards. A large board starts with the top of each column (lowest ids; highest in done) and
   * `complete: false`; once they are `painted` the rest follows in patches, the last with `complete: true`.
   */
  v.object({ type: v.literal('board'), workspace, cards: v.array(card), complete: flag }),
  /** Applied as one step, removals first. */
  v.object({ type: v.literal('patch'), put: v.array(card), remove: v.array(key), complete: flag }),
  v.object({ type: v.literal('workspace'), workspace }),
  /** The top of the ranked list, and its full length. */
  v.object({ type: v.literal('needs'), items: v.array(need), total: count }),
  /** Any of the watched cards, in any number of messages. */
  v.object({ type: v.literal('insights'), insights: v.array(insight) }),
  /** The dragged card's gates into the columns after its own, in any number of messages. */
  v.object({ type: v.literal('drag-gates'), key, gates: v.array(gate) }),
  v.object({ type: v.literal('detail'), detail }),
  /**
   * The cards whose file holds every word of the query, whatever the case. For an `inverted` repository, where
   * most do, `keys` names those that do not.
   */
  v.object({ type: v.literal('matches'), query: text, keys: v.array(key), inverted: v.array(repo) }),
  v.object({ type: v.literal('graph'), graph }),
  v.object({ type: v.literal('flow'), flow }),
  /** No reasons means done, or dismissed by the user. `created` is a new task's card. */
  v.object({ type: v.literal('outcome'), request: count, reasons, created: v.optional(key) }),
  /** Shows on its card why a native command was refused. `heading` reads like "Cannot move to done". */
  v.object({ type: v.literal('refused'), key, heading: text, reasons }),
  /** Scrolls to a card and, unless `at` is `card`, opens that part of its detail pane. */
  v.object({
    type: v.literal('reveal'),
    key,
    at: v.picklist(['card', 'gate', 'spec', 'review', 'findings', 'timeline']),
  }),
  v.object({ type: v.literal('show'), view: v.picklist(['board', 'graph', 'flow', 'new-task']) }),
]);

export type Card = v.InferOutput<typeof card>;
export type AgentView = v.InferOutput<typeof agent>;
export type Insight = v.InferOutput<typeof insight>;
export type Detail = v.InferOutput<typeof detail>;
export type TimelineEntry = v.InferOutput<typeof timelineEntry>;
export type Need = v.InferOutput<typeof need>;
export type RepositoryView = v.InferOutput<typeof repository>;
export type WorkspaceView = v.InferOutput<typeof workspace>;
export type GraphView = v.InferOutput<typeof graph>;
export type FlowView = v.InferOutput<typeof flow>;
export type Action = v.InferOutput<typeof action>;
export type Draft = v.InferOutput<typeof draft>;
export type ToHost = v.InferOutput<typeof toHost>;
export type ToView = v.InferOutput<typeof toView>;

/** A card's `data-vscode-context`: keys for the `when` clauses of its native menu, and its commands' argument. */
export interface CardContext {
  webviewSection: 'card';
  key: string;
  taskState: Card['state'];
  agentStatus: AgentView['status'] | 'none';
  agentRunning: boolean;
  frozen: boolean;
  invalidDone: boolean;
  preventDefaultContextMenuItems: true;
}

/** Throws on anything that is not a message to the host. */
export function parseToHost(message: unknown): ToHost {
  return v.parse(toHost, message);
}

/** Throws on anything that is not a message to the view. */
export function parseToView(message: unknown): ToView {
  return v.parse(toView, message);
}
