import { describe, expect, it } from 'vitest';
import { flowOf, journeyOf } from '../../src/core/flow.ts';
import { timelineOf } from '../../src/core/timeline.ts';
import {
  AGENT,
  landed,
  ledgerOf,
  MINUTE,
  PERSON,
  reviewed,
  START,
  submitted,
  timeAt,
  WORKGATE,
} from './story.ts';

const moved = (minute, from, to) => [minute, PERSON, { type: 'moved', from, to }];
const check = (minute, outcome, exitCode) => [
  minute,
  AGENT,
  {
    type: 'checked',
    name: 'test',
    command: 'npm test',
    tree: 't',
    commit: 'c1',
    outcome,
    exitCode,
    durationMs: 1500,
    log: `logs/${minute}`,
  },
];

describe('the timeline', () => {
  const { records } = ledgerOf(
    [0, PERSON, { type: 'spec-approved', spec: 's' }],
    [
      1,
      PERSON,
      {
        type: 'started',
        seat: { tool: 'writer', vendor: 'alpha', model: 'fast' },
        branch: 'b',
        base: 'main',
        from: 'c0',
      },
    ],
    check(3, 'failed', 1),
    check(4, 'passed', 0),
    [5, AGENT, submitted()],
    [
      6,
      WORKGATE,
      reviewed('approve', {
        note: 'Sound.',
        fallback: 'none other is installed',
        usage: { costUsd: 0.25, durationMs: 120_000 },
      }),
    ],
    [7, PERSON, { type: 'overridden', lifts: ['checks'], reason: 'The runner was down.' }],
    [8, PERSON, landed],
  );
  const commit = (minute, subject) => ({ commit: subject, at: timeAt(minute), author: 'Demo User', subject });
  const steps = timelineOf(records, {
    commits: [commit(2, 'second'), commit(0.99, 'first')],
    landing: 'abc',
  });
  const step = (kind) => steps.findLast((each) => each.kind === kind);

  it('tells who did what, with commits in between', () => {
    expect(steps.map(({ actor, summary }) => `${actor} ${summary}`)).toEqual([
      'Demo User approved the spec',
      'Demo User gave it to writer (alpha, fast)',
      'Demo User committed "first"',
      'Demo User committed "second"',
      'workgate ran the check "test": failed with exit code 1',
      'workgate ran the check "test": passed on its rerun (flaky)',
      'writer submitted the work',
      'judge (beta) approved the work',
      'Demo User overrode the checks',
      'Demo User landed it',
    ]);
  });

  it('carries logs, cost, reasons and the landing commit', () => {
    expect(step('checked')).toMatchObject({ log: 'logs/4', tone: 'warning', detail: 'npm test (1.5 s)' });
    expect(step('reviewed')).toMatchObject({
      costUsd: 0.25,
      detail: "Sound.\nFrom the author's own vendor: none other is installed\n2 min",
    });
    expect(step('overridden')?.detail).toBe('The runner was down.');
    expect(step('landed')).toMatchObject({ commit: 'abc', detail: expect.stringContaining('test (flaky)') });
  });

  it("keeps the ledger's order when a clock was wrong", () => {
    const skewed = ledgerOf([9, AGENT, submitted()], [1, WORKGATE, reviewed('approve')]);
    expect(timelineOf(skewed.records).map(({ kind }) => kind)).toEqual(['submitted', 'reviewed']);
  });
});

describe('flow', () => {
  const WEEK = 7 * 24 * 60;
  const created = [0, PERSON, { type: 'created', file: 'x' }];
  const flow = (...stories) =>
    flowOf(
      stories.map((beats) => journeyOf(ledgerOf(...beats).records)),
      START,
    );

  it('counts landings by the week that starts on Monday', () => {
    const monday = -(2 * 24 + 9) * 60;
    const reopened = [[0, PERSON, landed], moved(1, 'done', 'review')];
    const { donePerWeek } = flow(
      ...[monday, monday - 1, -WEEK, -20 * WEEK].map((at) => [[at, PERSON, landed]]),
      reopened,
    );
    expect(donePerWeek).toHaveLength(8);
    expect(donePerWeek.filter(({ count }) => count > 0)).toEqual([
      { week: '2026-02-23', count: 2 },
      { week: '2026-03-02', count: 1 },
    ]);
  });

  it('takes the median of finished stays, a second visit included', () => {
    const { timeInState } = flow(
      [created, moved(10, 'backlog', 'ready')],
      [created, moved(10, 'backlog', 'ready'), moved(15, 'ready', 'backlog'), moved(35, 'backlog', 'ready')],
      [moved(99, 'backlog', 'ready')],
    );
    expect(timeInState).toEqual([
      { state: 'backlog', medianMs: 20 * MINUTE, tasks: 2 },
      { state: 'ready', medianMs: 5 * MINUTE, tasks: 1 },
      { state: 'active', medianMs: 0, tasks: 0 },
      { state: 'review', medianMs: 0, tasks: 0 },
    ]);
  });

  it('counts a first round as approved only if every stage approved', () => {
    const says = (verdict, code = 'c1') => [1, WORKGATE, reviewed(verdict, { code })];
    const { firstRound } = flow(
      [says('inconclusive'), says('approve')],
      [says('changes-requested'), says('approve', 'c2')],
      [says('approve'), says('changes-requested')],
      [says('inconclusive')],
    );
    expect(firstRound).toEqual({ approved: 1, reviewed: 3 });
  });
});
