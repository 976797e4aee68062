import { appendEvents, parseLedger } from '../../src/core/ledger/ledger.ts';
import type { Actor, LedgerEvent } from '../../src/core/ledger/record.ts';

export const MINUTE = 60_000;
/** A Wednesday. */
export const START = Date.parse('2026-03-04T09:00:00Z');

export const PERSON: Actor = { kind: 'person', name: 'Demo User' };
export const AGENT: Actor = { kind: 'agent', name: 'writer' };
export const WORKGATE: Actor = { kind: 'workgate', name: 'workgate' };

/** Minutes after `START`, who, and what. */
export type Beat = [minute: number, actor: Actor, event: LedgerEvent];

export const timeAt = (minute: number) => new Date(START + minute * MINUTE).toISOString();

/** A sealed ledger that tells the given story. */
export function ledgerOf(...beats: Beat[]) {
  return beats.reduce(
    (ledger, [minute, actor, event]) =>
      parseLedger('TASK-001', appendEvents(ledger, [event], { actor, at: timeAt(minute) })),
    parseLedger('TASK-001', ''),
  );
}

export const submitted = (code = 'c1'): LedgerEvent => ({
  type: 'submitted',
  code,
  commit: code,
  findings: [],
});

export const reviewed = (verdict, more = {}): LedgerEvent => ({
  type: 'reviewed',
  code: 'c1',
  commit: 'c1',
  spec: 's',
  stage: 'reviewer',
  seat: { tool: 'judge', vendor: 'beta' },
  verdict,
  criteria: [],
  findings: [],
  seen: [],
  note: '',
  ...more,
});

export const landed: LedgerEvent = {
  type: 'landed',
  code: 'c1',
  commit: 'c1',
  spec: 's',
  how: 'merge',
  change: 'c1',
  tree: 't',
  author: 'writer',
  reviewers: ['judge'],
  independence: 'cross-vendor',
  checks: [{ name: 'test', command: 'npm test', flaky: true }],
};
