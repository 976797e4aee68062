import * as v from 'valibot';
import { digest } from '../digest';
import {
  type Actor,
  envelopeSchema,
  isEvent,
  LEDGER_VERSION,
  type LedgerEvent,
  type LedgerRecord,
} from './record';

/** A line that is not a sound record. `line` counts from 1. */
export interface Damage {
  line: number;
  text: string;
  why: string;
}

export interface Ledger {
  id: string;
  /** The task's sound records, each after those that it follows. */
  records: LedgerRecord[];
  /** Every sound line by its digest, in file order, records that left with a renumbered task included. */
  lines: Map<string, string>;
  damage: Damage[];
  /** A newer Workgate wrote to it, so this one may neither judge by it nor add to it. */
  newer: boolean;
}

/** Covers the record's keys in the order that they were written. */
function digestOf(record: object): string {
  return digest(JSON.stringify({ ...record, digest: undefined }));
}

/** The record on a line, or why there is none. */
function readLine(text: string): LedgerRecord | 'newer' | { why: string } {
  if (/^([<=>|])\1{6}/.test(text)) return { why: 'is a conflict marker' };
  let data: unknown;
  try {
    data = JSON.parse(text);
  } catch {
    return { why: 'is cut short or is not JSON' };
  }
  if (v.is(envelopeSchema, data) && isEvent(data)) {
    return digestOf(data) === data.digest ? data : { why: 'does not match its digest' };
  }
  return v.is(newerSchema, data) ? 'newer' : { why: 'is not a record that Workgate wrote' };
}

const newerSchema = v.object({ v: v.pipe(v.number(), v.gtValue(LEDGER_VERSION)) });

/** Never throws: what cannot be trusted is listed as damage. An absent ledger is the empty text. */
export function parseLedger(id: string, text: string): Ledger {
  const ledger: Ledger = { id, records: [], lines: new Map(), damage: [], newer: false };
  const lineOf = new Map<string, number>();
  const all: LedgerRecord[] = [];
  for (const [index, raw] of text.split('\n').entries()) {
    const line = raw.trim();
    if (line === '') continue;
    const read = readLine(line);
    if (read === 'newer') ledger.newer = true;
    else if (!('digest' in read)) ledger.damage.push({ line: index + 1, text: line, why: read.why });
    else if (!lineOf.has(read.digest)) {
      lineOf.set(read.digest, index + 1);
      ledger.lines.set(read.digest, line);
      all.push(read);
    }
  }

  const ordered = inCausalOrder(all);
  const left = ancestorsOf(ordered, (record) => record.type === 'renumbered' && record.from === id);
  const adopted = ancestorsOf(ordered, (record) => record.type === 'renumbered' && record.to === id);
  const mended = ancestorsOf(ordered, (record) => record.type === 'mended');
  for (const record of ordered.filter((record) => !left.has(record.digest))) {
    const harm = (why: string): number =>
      ledger.damage.push({ line: lineOf.get(record.digest) ?? 0, text: '', why });
    const isOwn = record.task.toLowerCase() === id.toLowerCase() || adopted.has(record.digest);
    if (isOwn) ledger.records.push(record);
    if (mended.has(record.digest)) continue;
    if (!isOwn) harm(`belongs to ${record.task}`);
    else if (!record.prev.every((prev) => lineOf.has(prev))) harm('follows a record that is missing');
  }
  return ledger;
}

/** Records that two clones wrote apart fall in by time, but never ahead of one that they follow. */
function inCausalOrder(records: LedgerRecord[]): LedgerRecord[] {
  if (
    records.every((record, index) => index === 0 || record.prev.includes(records[index - 1]?.digest ?? ''))
  ) {
    return records;
  }
  const byDigest = new Map(records.map((record) => [record.digest, record]));
  const placed = new Set<LedgerRecord>();
  const pending = records.toSorted((a, b) => (a.at + a.digest < b.at + b.digest ? 1 : -1));
  for (let record = pending.at(-1); record; record = pending.at(-1)) {
    const earlier = record.prev
      .map((prev) => byDigest.get(prev))
      .find((other) => other && !placed.has(other));
    if (earlier) pending.push(earlier);
    else placed.add(pending.pop() ?? record);
  }
  return [...placed];
}

/** Digests of the chosen records and of all that they follow. */
function ancestorsOf(ordered: LedgerRecord[], chosen: (record: LedgerRecord) => boolean): Set<string> {
  const found = new Set<string>();
  if (!ordered.some(chosen)) return found;
  for (const record of ordered.toReversed()) {
    if (chosen(record) || found.has(record.digest))
      for (const each of [record.digest, ...record.prev]) found.add(each);
  }
  return found;
}

export interface Stamp {
  actor: Actor;
  /** An ISO time. */
  at: string;
}

/** One line of a ledger, without its line end. */
export function sealLine(id: string, event: LedgerEvent, { actor, at }: Stamp, prev: string[]): string {
  const record = { v: LEDGER_VERSION, task: id, at, actor, ...event, prev };
  return JSON.stringify({ ...record, digest: digestOf(record) });
}

/** The ledger's text with events added. Damage is taken out first, and kept in a `mended` record. */
export function appendEvents(ledger: Ledger, events: readonly LedgerEvent[], stamp: Stamp): string {
  const lines = [...ledger.lines.values()];
  const dropped = ledger.damage.map(({ text }) => text).filter(Boolean);
  const mending: LedgerEvent[] = ledger.damage.length > 0 ? [{ type: 'mended', dropped }] : [];
  const known = mending.length > 0 ? lines.map((line) => JSON.parse(line) as LedgerRecord) : ledger.records;
  const followed = new Set(known.flatMap((record) => record.prev));
  let prev = known.map((record) => record.digest).filter((each) => !followed.has(each));
  for (const event of [...mending, ...events]) {
    const line = sealLine(ledger.id, event, stamp, prev);
    lines.push(line);
    prev = [(JSON.parse(line) as LedgerRecord).digest];
  }
  return lines.map((line) => `${line}\n`).join('');
}

/** The ledger as it will be, for judging a move together with the records that it brings. */
export function withEvents(ledger: Ledger, events: readonly LedgerEvent[], stamp: Stamp): Ledger {
  return events.length === 0
    ? ledger
    : { ...parseLedger(ledger.id, appendEvents(ledger, events, stamp)), newer: ledger.newer };
}
