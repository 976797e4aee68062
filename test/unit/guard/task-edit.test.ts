import { expect, test } from 'vitest';
import { taskEditReasons } from '../../../src/core/guard/task-edit';
import { readTask } from '../../../src/core/task/read';
import { TASK_TEXT } from './scene';

const version = (state, text) => ({ text, task: readTask(`work/${state}/TASK-001-x.md`, text) });
const APPROVED = version('active', TASK_TEXT).task.specDigest;
const codes = (...args) => taskEditReasons(...args).map(({ code }) => code);

test.each([
  ['## Log\n', '## Log\n- tried approve\n', [], []],
  ['[ ] Write', '[x] Write', [], []],
  ['## Todo', '## Plan\nSteps.\n## Todo', [], []],
  ['- [ ] It works', '* [ ] It   *works*', [], []],
  ['\n', '\r\n', [], []],
  ['scope:', 'labels: [a]\nscope:', [], []],
  ['[ ] It', '[x] It', ['tick-edit'], ['tick-edit']],
  ['## Verdict\n', '## Verdict\napprove\n', ['verdict-edit'], ['verdict-edit']],
  ['## Verdict', '## Verdict: **Approve**', ['verdict-edit'], ['verdict-edit']],
  ['## Verdict\n', '## Verdict\nLooks good\n', ['verdict-edit'], []],
  ['It works', 'It compiles', ['spec-edit'], []],
  ['- [ ] It works\n', '', ['spec-edit'], []],
  ['src/**', '"**"', ['spec-edit'], []],
  ['scope:', 'agent: anywhere\nscope:', ['spec-edit'], []],
  ['id: TASK-001', 'id: TASK-009', ['spec-edit'], []],
])('%j to %j', (old, replacement, whenApproved, inDraft) => {
  const edit = (state) => [version(state, TASK_TEXT), version(state, TASK_TEXT.replaceAll(old, replacement))];
  expect(codes(...edit('active'), APPROVED)).toEqual(whenApproved);
  expect(codes(...edit('backlog'), APPROVED)).toEqual(whenApproved);
  expect(codes(...edit('active'), undefined)).toEqual(whenApproved);
  expect(codes(...edit('backlog'), undefined)).toEqual(inDraft);
});

test('a changed spec may be put back as it was approved, but not changed further', () => {
  const changed = version('active', TASK_TEXT.replace('works', 'runs'));
  expect(codes(changed, version('active', TASK_TEXT), APPROVED)).toEqual([]);
  expect(codes(changed, version('active', TASK_TEXT.replace('works', 'flies')), APPROVED)).toEqual([
    'spec-edit',
  ]);
});

test('a new file may not arrive ticked, or stand in for an approved task', () => {
  expect(codes(undefined, version('backlog', TASK_TEXT), undefined)).toEqual([]);
  expect(codes(undefined, version('backlog', TASK_TEXT.replace('[ ] It', '[x] It')), undefined)).toEqual([
    'tick-edit',
  ]);
  expect(codes(undefined, version('active', TASK_TEXT.replace('works', 'runs')), APPROVED)).toEqual([
    'spec-edit',
  ]);
});
