import * as v from 'valibot';
import { findingSchema } from '../findings/finding';
import { STATES } from '../task/task';

export const LEDGER_VERSION = 1;

const text = v.string();
const texts = v.array(text);

/** `script` is the CLI with neither a terminal nor an agent's markers. */
const actor = v.object({ kind: v.picklist(['person', 'script', 'agent', 'workgate']), name: text });

/** An agent CLI in a seat. */
const seat = v.object({ tool: text, vendor: text, model: v.optional(text) });

/** The change that a record is about: `code` is its digest, and it runs from `from` to `commit`. */
const subject = { code: text, commit: text, from: v.optional(text) };

const checkRun = {
  name: text,
  command: text,
  /** Digest of the tree under test, board files aside. */
  tree: text,
  commit: text,
  outcome: v.picklist(['passed', 'failed', 'timed-out', 'could-not-run']),
  exitCode: v.nullable(v.number()),
  durationMs: v.number(),
  /** Folder of the log and kept files, under Workgate's part of git's common directory. */
  log: v.optional(text),
};

const usage = v.partial(
  v.object({
    durationMs: v.number(),
    inputTokens: v.number(),
    outputTokens: v.number(),
    costUsd: v.number(),
  }),
);

const events = [
  v.object({ type: v.literal('created'), file: text }),
  v.object({ type: v.literal('imported'), source: text, done: v.boolean() }),
  v.object({ type: v.literal('renumbered'), from: text, to: text }),
  /** Keeps the lines that were taken out of a damaged ledger. No verdict from before it counts. */
  v.object({ type: v.literal('mended'), dropped: texts }),
  v.object({ type: v.literal('moved'), from: v.picklist(STATES), to: v.picklist(STATES) }),
  v.object({ type: v.literal('spec-approved'), spec: text }),
  v.object({
    type: v.literal('started'),
    /** Absent when no agent was launched. */
    seat: v.optional(seat),
    /** Absent for `worktree: false`. */
    branch: v.optional(text),
    base: text,
    from: text,
  }),
  v.object({ type: v.literal('submitted'), ...subject, findings: v.array(findingSchema) }),
  v.object({ type: v.literal('checked'), ...checkRun }),
  v.object({
    type: v.literal('reviewed'),
    ...subject,
    spec: text,
    /** `person`, `reviewer`, or a stage of the review chain. */
    stage: text,
    /** Absent when a person reviewed. */
    seat: v.optional(seat),
    /** Why the reviewer is from the author's own vendor. */
    fallback: v.optional(text),
    verdict: v.picklist(['approve', 'changes-requested', 'inconclusive']),
    criteria: v.array(v.object({ n: v.number(), met: v.boolean(), evidence: text })),
    findings: v.array(findingSchema),
    /** Digests of the `answered` records that the reviewer was shown. */
    seen: texts,
    note: text,
    usage: v.optional(usage),
  }),
  /** Findings without a verdict: a specialist's, or a person's line comments. */
  v.object({
    type: v.literal('raised'),
    ...subject,
    source: text,
    /** What woke the specialist. */
    why: v.optional(text),
    /** Why the specialist gave no usable report. */
    failure: v.optional(text),
    seat: v.optional(seat),
    findings: v.array(findingSchema),
    usage: v.optional(usage),
  }),
  v.object({ type: v.literal('answered'), finding: text, kind: v.picklist(['fixed', 'dismissed']), text }),
  v.object({ type: v.literal('attested'), code: text, note: text }),
  v.object({ type: v.literal('accepted'), paths: texts }),
  v.object({
    type: v.literal('overridden'),
    lifts: v.array(v.picklist(['freeze', 'overlap', 'checks'])),
    reason: text,
  }),
  v.object({ type: v.literal('pr-opened'), ...subject, url: text }),
  /** The receipt. */
  v.object({
    type: v.literal('landed'),
    ...subject,
    spec: text,
    /** `merge`: this commit holds the code. `present`: the base held it already. */
    how: v.picklist(['merge', 'present']),
    /** Digest of this commit's own change. */
    change: text,
    /** The tree that the checks ran on. */
    tree: text,
    author: text,
    reviewers: texts,
    /** `person`, `cross-vendor`, or `same-vendor: ` and the reason. */
    independence: text,
    checks: v.array(v.object({ name: text, command: text, flaky: v.boolean() })),
  }),
] as const;

const eventSchemas = new Map<unknown, (typeof events)[number]>(
  events.map((event) => [event.entries.type.literal, event]),
);

/** A variant schema would try each type in turn, for every line of every ledger. */
export function isEvent(data: object): data is LedgerEvent {
  const schema = 'type' in data && eventSchemas.get(data.type);
  return schema ? v.is(schema, data) : false;
}

export const envelopeSchema = v.object({
  v: v.literal(LEDGER_VERSION),
  task: text,
  at: text,
  actor,
  /** Digests of the records that this one follows: several after two clones' ledgers were merged. */
  prev: texts,
  digest: text,
});

export type Actor = v.InferOutput<typeof actor>;
export type Seat = v.InferOutput<typeof seat>;
export type Usage = v.InferOutput<typeof usage>;
/** What happened, before it is sealed into a record. */
export type LedgerEvent = v.InferOutput<(typeof events)[number]>;
export type LedgerRecord = LedgerEvent & v.InferOutput<typeof envelopeSchema>;
export type EventOf<T extends LedgerEvent['type']> = Extract<LedgerEvent, { type: T }>;
export type RecordOf<T extends LedgerEvent['type']> = Extract<LedgerRecord, { type: T }>;
