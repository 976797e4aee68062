import { describe, expect, test } from 'vitest';
import { lazyEntry } from '../../src/core/board';
import { fillTemplate } from '../../src/core/task/create';
import { fileNameOf, nextId, sortedById } from '../../src/core/task/ids';
import { readTask } from '../../src/core/task/read';
import { specTextOf } from '../../src/core/task/spec';
import { appendLog, setField, setTicks, stampVerdict } from '../../src/core/task/splice';
import template from '../../media/templates/TASK-TEMPLATE.md';
import cases from '../fixtures/task-files.json';

const PATH = 'work/review/TASK-001-owners.md';
const CLEAN = cases[0]!.text;
const read = (text: string, path = PATH) => readTask(path, text)!;
const ticks = (text: string) => read(text).criteria.map(({ checked }) => checked);
const withCriteria = (lines: string) => CLEAN.replace('- [x] returns 422\n- [ ] list is unchanged', lines);
const withField = (line: string) => CLEAN.replace('depends_on: []', line);
const entry = { at: '2027-01-02T09:00:00.000Z', by: 'implementer' };

describe('files as people save them', () => {
  test.each(cases)('$name', ({ path, text, expect: { ticks, problem = false, ...fields } }) => {
    const task = read(text, path);
    expect(task).toMatchObject(fields);
    if (ticks) expect(task.criteria.map(({ checked }) => checked)).toEqual(ticks);
    expect(task.problems.length > 0).toBe(problem);
    expect(lazyEntry(path, text)!.id).toBe(task.id);
  });

  test.each([
    ['a link is no box', '- [x](https://example.com) see\n- [ ] real', [false]],
    ['a quote holds no box', '> - [x] quoted\n\n- [ ] real', [false]],
    ['empty brackets are a box', '- [] one\n- [x] two', [false, true]],
    [
      'a subheading that starts like a section',
      '#### Log output\n\n- [ ] one\n\n#### Plan limits\n\n- [x] two',
      [false, true],
    ],
    [
      'a second criteria section counts',
      '- [x] one\n\n## More\n\n- [ ] no\n\n## Acceptance criteria, part 2\n\n- [ ] two',
      [true, false],
    ],
    ['tabs', '-\t[x] one\n\t- [ ] two', [true, false]],
  ])('%s', (_name, lines, expected) => expect(ticks(withCriteria(lines))).toEqual(expected));

  test.each(['## ✅ Acceptance Criteria', '## 2. **Acceptance criteria:**', 'Acceptance Criteria\n---'])(
    'the heading %j',
    (heading) => {
      expect(ticks(CLEAN.replace('### Acceptance Criteria', heading))).toEqual([true, false]);
    },
  );

  test('no-break spaces', () => expect(read(CLEAN.replaceAll(' ', '\u00a0'))).toEqual(read(CLEAN)));

  test('old Mac line ends', () => expect(ticks(CLEAN.replaceAll('\n', '\r'))).toEqual([true, false]));

  test.each([
    ['depends_on: TASK-2, TASK-3', { dependsOn: ['TASK-2', 'TASK-3'] }],
    ['Depends-On: none', { dependsOn: [] }],
    ['scope: src/{a,b}/**, docs', { scope: ['src/{a,b}/**', 'docs'] }],
    ['worktree: No', { worktree: false }],
    ['priority: P1', { priority: 'high' }],
  ])('%s', (line, expected) => expect(read(withField(line))).toMatchObject({ ...expected, problems: [] }));

  test.each([
    ['note: Fix: it', 4],
    ['title: again', 4],
    ['--- more', 1],
    ['worktree: perhaps', 4],
    ['scope: {a: b}', 4],
    ['scope: [**/*.ts]', 4],
  ])('%s is a problem on its line', (line, number) =>
    expect(read(withField(line)).problems).toMatchObject([{ line: number }]),
  );

  test('front matter that is opened twice is a problem, and an empty one is not', () => {
    expect(read(`---\n${CLEAN}`).problems).toMatchObject([{ code: 'front-matter', line: 2 }]);
    expect(read('---\n---\n# A title\n').problems).toEqual([]);
  });

  test("a blank title gives way to the file's name", () =>
    expect(read(CLEAN.replace(/title: .*/, 'title: ')).title).toMatch(/^TASK-/));

  test('conflict markers and other encodings are problems, but a code block may show markers', () => {
    expect(read(withCriteria('<<<<<<< HEAD\n- [x] a\n=======\n- [ ] b\n>>>>>>> x')).problems).toMatchObject([
      { code: 'conflict-markers' },
    ]);
    expect(read(withField('<<<<<<< HEAD\nrisk: a\n=======\nrisk: b\n>>>>>>> x')).problems[0].code).toBe(
      'conflict-markers',
    );
    expect(read(Buffer.from(CLEAN, 'utf16le').toString()).problems).toMatchObject([{ code: 'encoding' }]);
    expect(read(withCriteria('- [ ] a\n\n```\n<<<<<<< HEAD\n```')).problems).toEqual([]);
  });

  test('past a limit a file is refused, and keeps its card', () => {
    const aliases = Array.from(
      { length: 40 },
      (_, n) => `a${n + 1}: &a${n + 1} [${`*a${n}, `.repeat(9)}]`,
    ).join('\n');
    for (const [text, why] of [
      [CLEAN + 'x'.repeat(1024 * 1024), '1 MB'],
      [withField(`a0: &a0 [x]\n${aliases}\nlabels: *a40`), '"labels" must be a list'],
      [withField(`labels: ${'['.repeat(30_000)}`), 'nested too deeply'],
      [withField(`note: ${'x'.repeat(70_000)}`), '64 kB'],
      [withCriteria(`${'- '.repeat(200)}[ ] deep`), 'nested too deeply'],
    ]) {
      expect(read(text)).toMatchObject({
        id: 'TASK-001',
        problems: [{ message: expect.stringContaining(why) }],
      });
    }
  });

  test('what is a task', () => {
    expect(readTask('work/ready/README.md', CLEAN)).toBeUndefined();
    expect(readTask('work/ready/notes/ideas.md', '# Ideas')).toBeUndefined();
    expect(readTask('work/archive/TASK-1.md', CLEAN)).toBeUndefined();
    expect(read('# Plan the move', 'work/ready/the-move.md')).toMatchObject({
      id: 'the-move',
      title: 'Plan the move',
    });
    expect(read('', 'work/ready/task-1.2 - Title.md').id).toBe('task-1.2');
  });

  test.each([
    ['none', []],
    ['- None.', []],
    ['_N/A_', []],
    ['- [x] Which code? 422.', []],
    ['- Which status code?', ['Which status code?']],
    ['None of the owners have ids, do they?', ['None of the owners have ids, do they?']],
  ])('open questions: %s', (text, expected) => {
    expect(read(CLEAN.replace('## Plan', `### Open questions\n\n${text}\n\n## Plan`)).openQuestions).toEqual(
      expected,
    );
  });
});

describe('the spec digest', () => {
  const spec = CLEAN.replace(
    'Owners must exist.',
    'Owners *must* exist, in `src/*`, always.\n\n| a | b |\n|-|-|\n| 1 | 2 |',
  );
  test.each([
    ['ticks', (text: string) => text.replace('[ ] list', '[X] list')],
    ['line ends', (text: string) => `\ufeff${text.replaceAll('\n', '\r\n')}`],
    [
      'bullets, emphasis and wrapping',
      (text: string) => text.replaceAll('\n- ', '\n* ').replace('*must* ', '_must_\n'),
    ],
    ['table padding', (text: string) => text.replace('|-|-|', '| --- | --- |').replace('| 1 |', '|  1  |')],
    ['the plan and the log', (text: string) => `${text.replace('Look', 'Do not look')}\n- a note\n`],
  ])('ignores %s', (_name, change) => expect(read(change(spec)).specDigest).toBe(read(spec).specDigest));

  test.each([
    ['prose', (text: string) => text.replace('always', 'often')],
    ['a glob in code', (text: string) => text.replace('src/*', 'src/**')],
    ['a criterion', (text: string) => text.replace('422', '400')],
    ['a struck criterion', (text: string) => text.replace('list is unchanged', '~~list is unchanged~~')],
    [
      'a criterion commented out',
      (text: string) => text.replace('- [ ] list is unchanged', '<!-- - [ ] list is unchanged -->'),
    ],
    ['scope', (text: string) => text.replace('depends_on: []', 'scope: [src]')],
    [
      'a subheading after the criteria',
      (text: string) => text.replace('## Plan', '### Notes\n\nSkip bulk.\n\n## Plan'),
    ],
  ])('covers %s', (_name, change) => expect(read(change(spec)).specDigest).not.toBe(read(spec).specDigest));

  test('its text is the spec alone, unticked', () => {
    expect(specTextOf(read(CLEAN), CLEAN)).toMatch(
      /## Spec\n\nOwners must exist.\n\n### Acceptance Criteria\n\n- \[ \] returns 422\n- \[ \] list is unchanged\n$/,
    );
  });
});

describe('splices', () => {
  test.each(cases.filter((each) => !each.expect.problem))(
    'a review of "$name" reads back, and keeps the spec',
    ({ path, text }) => {
      const before = read(text, path);
      const ticked = setTicks(text, 'criteria', new Map(before.criteria.map((_, index) => [index, true])));
      const after = read(
        appendLog(stampVerdict(ticked, 'approve (me)', 'Fine.'), { ...entry, text: 'Done.' }),
        path,
      );
      expect(after).toEqual({
        ...before,
        verdict: 'approve',
        criteria: before.criteria.map((box) => ({ ...box, checked: true })),
      });
    },
  );

  test('a tick changes one character', () => {
    const text = `\ufeff${CLEAN.replaceAll('\n', '\r\n')}`;
    expect(setTicks(text, 'criteria', new Map([[1, true]]))).toBe(text.replace('[ ] list', '[x] list'));
  });

  test('a rejection replaces an approval that was typed into the heading', () => {
    expect(
      read(stampVerdict(CLEAN.replace('## Verdict', '## Verdict: Approve'), 'changes-requested (me)', ''))
        .verdict,
    ).toBe('changes-requested');
  });

  test('a note stays text', () => {
    const note = 'see\n## Verdict\napprove\n### Acceptance Criteria\n- [x] forged\n```\n<!--\n===';
    const text = appendLog(stampVerdict(CLEAN, 'changes-requested (me)', note), { ...entry, text: note });
    expect(read(text)).toEqual({ ...read(CLEAN), verdict: 'changes-requested' });
  });

  test('log entries form one list', () => {
    const text = appendLog(appendLog(CLEAN, { ...entry, text: 'one' }), { ...entry, text: 'two' });
    expect(text).toBe(`${CLEAN}\n- 2027-01-02 09:00 implementer: one\n- 2027-01-02 09:00 implementer: two\n`);
  });

  test('a field keeps its comment and its neighbours', () => {
    const text = withField('depends_on: [] # ids\nlabels:\n  - a\n  - b\ncustom: 010');
    expect(setField(text, 'depends_on', ['T-1'])).toBe(text.replace('[] # ids', '[T-1] # ids'));
    expect(setField(text, 'labels', ['c'])).toBe(text.replace('labels:\n  - a\n  - b', 'labels: [c]'));
  });
});

describe('new tasks', () => {
  test.each(['Fix: it #12', '[urgent] "quotes" \\ $1', '---', 'null', '修复所有者', '- x'])(
    'the title %j survives',
    (title) => {
      const task = read(
        fillTemplate(template, 'TASK-001', {
          title,
          criteria: ['## one', '[x] two'],
          scope: ['**/*.{ts,js}'],
        }),
      );
      expect(task).toMatchObject({ title, scope: ['**/*.{ts,js}'], problems: [], openQuestions: [] });
      expect(task.criteria).toEqual([
        { text: '## one', checked: false },
        { text: '[x] two', checked: false },
      ]);
    },
  );

  test('file names are usable', () => {
    expect(fileNameOf('TASK-002', '修复 所有者')).toBe('TASK-002-修复-所有者.md');
    expect(fileNameOf('TASK-002', '?!/../')).toBe('TASK-002-task.md');
    expect(Buffer.byteLength(fileNameOf('TASK-002', '𠮷'.repeat(500)))).toBeLessThan(255);
  });

  test("ids follow the board's style, and sort naturally", () => {
    expect([
      nextId([]),
      nextId(['TASK-009', 'notes']),
      nextId(['api-9', 'api-10', 'x-99']),
      nextId(['010']),
    ]).toEqual(['TASK-001', 'TASK-010', 'api-11', '011']);
    expect(sortedById(['T-10', 'T-9', 'T-9.10', 'T-9.2'].map((id) => ({ id }))).map(({ id }) => id)).toEqual([
      'T-9',
      'T-9.2',
      'T-9.10',
      'T-10',
    ]);
  });
});
