import * as v from 'valibot';
import { describe, expect, it } from 'vitest';
import { doneNeed, needOf, ranked, stallsAt, Waiting } from '../../src/core/attention.ts';
import { Board } from '../../src/core/board.ts';
import { configSchema } from '../../src/core/config/schema.ts';
import { judge } from '../../src/core/gate/judge.ts';
import { readTask } from '../../src/core/task/read.ts';
import { AGENT, ledgerOf, MINUTE, PERSON, reviewed, START, submitted, timeAt, WORKGATE } from './story.ts';

const SPEC = '## Spec\n### Acceptance Criteria\n- [x] Rejects an unknown owner\n';
const taskIn = (state, body = SPEC, id = 'TASK-001', front = '') =>
  readTask(`work/${state}/${id}-x.md`, `---\nid: ${id}\nscope: [src/**]\n${front}---\n${body}`)!;
const spec = taskIn('ready').specDigest;
const specApproved = [0, PERSON, { type: 'spec-approved', spec }];
const handedIn = [specApproved, [5, AGENT, submitted()]];
const verdict = (minute, word) => [minute, WORKGATE, reviewed(word, { spec })];

const agentThat = (status, more = {}) => ({
  status,
  running: true,
  guarded: true,
  startedAt: START + MINUTE,
  since: START + 2 * MINUTE,
  lastSeen: START + 2 * MINUTE,
  ...more,
});

/** What the task needs at `minute`, with its done gate from the real validator. */
function need(state, beats, { minute = 9, body = SPEC, settings = {}, paths = ['src/a.js'], ...rest } = {}) {
  const task = taskIn(state, body);
  const config = v.parse(configSchema, { version: 1, checks: [{ name: 't', run: 't' }], ...settings });
  const subject = { task, ledger: ledgerOf(...beats), board: Board.of([task]), config };
  const work = {
    ...{ kind: 'known', branch: 'b', base: 'main', code: 'c1', tree: 't', paths },
    ...{ findings: [], uncommitted: [], settings: [], landing: { kind: 'merge', tree: 't' } },
  };
  const gate = judge({ ...subject, work, territory: [] }, { to: 'done', by: 'person' });
  return needOf({ ...subject, gate, busy: false, queueRunning: false, ...rest }, START + minute * MINUTE);
}

describe('specs', () => {
  it('asks for the approval of a complete spec, quietly', () => {
    expect(need('backlog', [])).toMatchObject({ kind: 'spec', place: 'spec', news: false });
    expect(need('backlog', [specApproved])).toBeUndefined();
  });

  it('leaves drafts alone', () => {
    expect(need('backlog', [], { body: 'An idea.' })).toBeUndefined();
    expect(need('backlog', [], { body: `${SPEC}### Open questions\n- Which code?\n` })).toBeUndefined();
  });

  it('leads to the diff of a spec that was edited after its approval', () => {
    const body = `${SPEC}- [ ] And more\n`;
    expect(need('active', [specApproved], { body })).toMatchObject({ kind: 'spec', place: 'spec-diff' });
  });
});

describe('agents', () => {
  it.each([
    ['needs-input', true, 'input', 'terminal'],
    ['asks-person', true, 'input', 'terminal'],
    ['usage-limit', true, 'failed', 'terminal'],
    ['failed', false, 'failed', 'gate'],
    ['finished', false, 'stalled', 'gate'],
  ])('%s needs a person', (status, running, kind, place) => {
    const agent = agentThat(status, { running });
    expect(need('active', [specApproved], { agent })).toMatchObject({
      kind,
      place,
      since: timeAt(2),
      news: true,
    });
  });

  it('counts as stalled after ten silent minutes, or an hour when no hook reports', () => {
    const at = (minute, guarded) =>
      need('active', [specApproved], { minute, agent: agentThat('working', { guarded }) });
    expect([at(11, true), at(61, false)]).toEqual([undefined, undefined]);
    expect([at(12, true)?.kind, at(62, false)?.kind]).toEqual(['stalled', 'stalled']);
    expect(stallsAt(agentThat('working'))).toBe(START + 12 * MINUTE);
    expect(stallsAt(agentThat('finished'))).toBeUndefined();
  });

  it.each(['working', 'finished', 'failed'])('is out of the picture once it has submitted: %s', (status) => {
    expect(need('review', handedIn, { agent: agentThat(status) })?.kind).toBe('review');
  });

  it('is left to fix what a review found', () => {
    const rejected = [...handedIn, verdict(6, 'changes-requested')];
    const late = START + 7 * MINUTE;
    expect(need('review', rejected, { agent: agentThat('finished') })?.summary).toBe(
      'Send the findings back',
    );
    expect(need('review', rejected, { agent: agentThat('working', { lastSeen: late }) })).toBeUndefined();
    expect(need('review', rejected, { agent: agentThat('failed', { startedAt: late }) })?.kind).toBe(
      'failed',
    );
  });
});

describe('work in review', () => {
  const approved = [...handedIn, verdict(6, 'approve')];

  it('goes from review to landing', () => {
    expect(need('review', handedIn)).toMatchObject({
      kind: 'review',
      place: 'diff',
      since: timeAt(5),
      news: true,
    });
    expect(need('review', handedIn, { busy: true })).toBeUndefined();
    expect(need('review', approved)).toMatchObject({ kind: 'land', since: timeAt(6), news: true });
  });

  it('is no news to the person who approved it', () => {
    const own = [6, PERSON, reviewed('approve', { spec, stage: 'person', seat: undefined })];
    expect(need('review', [...handedIn, own])).toMatchObject({ kind: 'land', news: false });
  });

  it('goes by the ledger where the gate was not asked', () => {
    const kinds = [handedIn, approved].map((beats) => need('review', beats, { gate: undefined })?.kind);
    expect(kinds).toEqual(['review', 'land']);
  });

  it('asks for a scope change to be accepted, queue or not', () => {
    expect(need('review', handedIn, { paths: ['docs/a.md'], queueRunning: true })?.kind).toBe('scope');
  });

  it('asks for an override after three rejections', () => {
    const rejections = [6, 7, 8].map((minute) => verdict(minute, 'changes-requested'));
    expect(need('review', [...handedIn, ...rejections])?.summary).toBe('Frozen after 3 rejected rounds');
  });

  it('leaves to a running queue what the queue does', () => {
    const queueRunning = true;
    expect(need('review', handedIn, { queueRunning })).toBeUndefined();
    expect(need('review', [...handedIn, verdict(6, 'changes-requested')], { queueRunning })).toBeUndefined();
    expect(need('review', [...handedIn, verdict(6, 'inconclusive')], { queueRunning })?.kind).toBe('review');
    expect(need('review', approved, { queueRunning })?.kind).toBe('land');
    expect(need('review', approved, { queueRunning, settings: { autoLand: true } })).toBeUndefined();
  });
});

it('lists a done task only when it is invalid', () => {
  expect(doneNeed({ kind: 'invalid', reasons: [] })?.kind).toBe('invalid');
  expect(doneNeed({ kind: 'unverified' })).toBeUndefined();
});

describe('ranking', () => {
  const item = (summary, kind, place, minute, blocks) => ({
    summary,
    kind,
    place,
    since: timeAt(minute),
    blocks,
  });

  it('weighs the wait by what is held up, within tiers', () => {
    const order = ranked(
      [
        item('old spec', 'spec', 'spec', -9000, 5),
        item('fresh review', 'review', 'diff', 55, 0),
        item('old review', 'review', 'diff', 30, 0),
        item('blocking landing', 'land', 'gate', 50, 4),
        item('question', 'input', 'terminal', 60, 0),
      ],
      START + 60 * MINUTE,
    );
    expect(order.map(({ summary }) => summary)).toEqual([
      'question',
      'blocking landing',
      'old review',
      'fresh review',
      'old spec',
    ]);
  });

  function waitingOn(fronts: string[]) {
    const tasks = fronts.map((front, n) => taskIn('backlog', SPEC, `T-${n}`, `${front}\n`));
    const board = Board.of(tasks);
    const waiting = new Waiting(board);
    for (const entry of board.entries) waiting.add(entry);
    return waiting;
  }

  it('counts each waiting task once, through diamonds, parents and cycles', () => {
    const diamond = waitingOn([
      '',
      'depends_on: T-0',
      'depends_on: 0',
      'depends_on: [T-1, T-2]',
      'parent: T-3',
    ]);
    expect(['T-0', 'T-1', 'T-3', 'T-4'].map((id) => diamond.count(id))).toEqual([3, 1, 0, 1]);
    expect(waitingOn(['depends_on: T-1', 'depends_on: T-0']).count('T-0')).toBe(1);
  });

  it('stops counting a long chain at a hundred', () => {
    expect(waitingOn(Array.from({ length: 500 }, (_, n) => `depends_on: T-${n - 1}`)).count('T-0')).toBe(100);
  });
});
