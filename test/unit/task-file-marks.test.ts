import * as v from 'valibot';
import { describe, expect, it } from 'vitest';
import { Board } from '../../src/core/board.ts';
import { configSchema } from '../../src/core/config/schema.ts';
import { readTask } from '../../src/core/task/read.ts';
import { fieldAt, fieldsOf, namedBy, smallestEdit, wordsOf } from '../../src/core/task/fields.ts';
import { marksOf } from '../../src/core/marks.ts';
import { ledgerOf, PERSON } from './story.ts';

const SOUND = `---
id: TASK-001
title: Reject unknown owners
agent: backend
depends_on: [TASK-002]
scope: [src/**]
---

## Spec

### Acceptance Criteria

- [ ] An unknown owner gets a 422

### Open questions

none

## Verdict
`;

function marks(text: string, { state = 'backlog', beats = [], saved = [] } = {}) {
  const task = readTask(`work/${state}/TASK-001-x.md`, text)!;
  const board = Board.of([task, readTask('work/active/TASK-002-y.md', '# Y')!]);
  const config = v.parse(configSchema, { version: 1, strictSpecs: true });
  const open = { text, task, board, config, ledger: ledgerOf(...beats), roles: ['docs', 'backend'] };
  return marksOf(open, saved).map(({ reason, start, end, edits }) => ({
    code: reason.code,
    on: text.slice(start, end),
    edits,
  }));
}

it('marks nothing in a sound task, even one that waits for another', () => {
  expect(marks(SOUND)).toEqual([]);
});

describe.each([
  ['LF', (text: string) => text],
  ['CRLF', (text: string) => text.replaceAll('\n', '\r\n')],
])('with %s', (_, saveAs) => {
  it.each([
    ['unreadable', 'title: Reject unknown owners', 'title: Fix: it', 'title: Fix: it'],
    ['unreadable', '[src/**]', '[**/*.{a,b}, "src/**"]', 'scope: [**/*.{a,b}, "src/**"]'],
    ['dependency-missing', '[TASK-002]', '[TASK-002, TASK-404]', 'TASK-404'],
    ['dependency-missing', ' [TASK-002]', '\n  - "TASK-404"\n  - 2', 'TASK-404'],
    ['placeholder', '- [ ] An', '- [ ] TBD\n- [ ] An', '- [ ] TBD'],
    ['no-questions-section', '### Open questions\n\nnone\n\n', '', '## Spec'],
    ['unknown-role', 'backend', 'bakend', 'agent: bakend'],
  ])('marks %s where it is, and its first fix clears it', (code, sound, faulty, on) => {
    const [mark, ...others] = marks(saveAs(SOUND.replace(sound, faulty)));
    expect([mark, others]).toMatchObject([{ code, on }, []]);
    expect(marks(mark.edits[0].text)).toEqual([]);
    expect(mark.edits[0].text).toBe(saveAs(mark.edits[0].text.replaceAll('\r', '')));
  });
});

it('offers no fix that would answer for the user', () => {
  expect(marks(SOUND.replace('none', '- Which status?'))).toEqual([
    { code: 'open-questions', on: '### Open questions', edits: [] },
  ]);
  const [{ edits }] = marks(SOUND.replace('- [ ] An unknown owner gets a 422\n', ''));
  expect(marks(edits[0].text).map(({ code }) => code)).toEqual(['no-criteria']);
});

it('marks a spec that was edited after its approval, in any column', () => {
  const beats = [
    [0, PERSON, { type: 'spec-approved', spec: readTask('work/ready/a.md', SOUND)!.specDigest }],
  ];
  expect(marks(SOUND, { state: 'review', beats })).toEqual([]);
  expect(marks(SOUND.replace('422', '404'), { state: 'review', beats })).toMatchObject([
    { code: 'spec-changed' },
  ]);
});

it("takes cycles and typed approvals from the saved file's gate", () => {
  const saved = ['dependency-cycle', 'approval-unrecorded', 'not-reviewed'].map((code) => ({ code }));
  expect(marks(SOUND, { saved }).map(({ on }) => on)).toEqual(['depends_on: [TASK-002]', '## Verdict']);
});

it('holds a task in done to nothing but its standing', () => {
  expect(marks('# An old task', { state: 'done' })).toEqual([]);
  expect(marks(SOUND, { state: 'done', saved: [{ code: 'invalid-done' }] })).toMatchObject([
    { on: '## Verdict' },
  ]);
});

it('finds fields while their YAML is half typed', () => {
  const text = '---\ndepends-on: [TASK-2, 3, TA # later\nagent: \n---\nagent: prose';
  expect(wordsOf(text, fieldsOf(text)[0]).map(({ word }) => word)).toEqual(['TASK-2', '3', 'TA']);
  const offsets = [text.indexOf('TA '), text.indexOf('agent: ') + 7, text.length];
  expect(offsets.map((offset) => namedBy(fieldAt(text, offset)))).toEqual(['task', 'role', undefined]);
});

it('replaces no more than changed', () => {
  expect(smallestEdit('a b c', 'a x c')).toEqual({ start: 2, end: 3, text: 'x' });
  expect(smallestEdit('aa', 'aaa')).toEqual({ start: 2, end: 2, text: 'a' });
});
