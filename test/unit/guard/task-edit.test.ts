import fc from 'fast-check';
import { expect, test } from 'vitest';
import { editsOnlyNotes, writesPlainDraft } from '../../../src/core/guard/harmless-edit';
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

  const isWaved = (state, ledger = '') => {
    const [before, after] = edit(state).map(({ task, text }) => ({ path: task.path, text }));
    return writesPlainDraft({ before, after }, () => ledger);
  };
  expect(isWaved('backlog')).toBe(inDraft.length === 0 && !old.startsWith('id'));
  expect([isWaved('active'), isWaved('backlog', '{"type":"spec-approved"}')]).toEqual([false, false]);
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

test('an edit that passes as notes alone has no reason against it, in any state', () => {
  const pieces = [
    ...[
      '\n',
      '\r',
      '- a note\n',
      '- [x] ',
      'approve',
      '<!--',
      '-->',
      '```\n',
      '> ',
      '    ',
      '---\n',
      '===\n',
    ],
    ...['## Plan\n', '## Spec\n', '## Verdict', '### More\n', '### Acceptance Criteria\n', 'agent: x\n'],
  ];
  const splice = fc.tuple(
    fc.nat(TASK_TEXT.length),
    fc.nat(12),
    fc.array(fc.constantFrom(...pieces), { maxLength: 3 }),
  );
  const spliced = (text, [at, length, added]) => text.slice(0, at) + added.join('') + text.slice(at + length);
  const answers = new Set();
  const agrees = fc.property(splice, splice, fc.constantFrom('backlog', 'active'), (first, second, state) => {
    const before = version(state, spliced(TASK_TEXT, first));
    const after = version(state, spliced(before.text, second));
    const { path } = before.task;
    const passes = editsOnlyNotes({ before: { path, text: before.text }, after: { path, text: after.text } });
    answers.add(passes);
    if (passes) expect([codes(before, after, undefined), codes(before, after, APPROVED)]).toEqual([[], []]);
  });
  fc.assert(agrees, { seed: 7, numRuns: 5000 });
  expect(answers).toEqual(new Set([true, false]));
});
