import fc from 'fast-check';
import { expect, test } from 'vitest';
import { Board, lazyEntry } from '../../src/core/board';
import { underWay } from '../../src/core/gate/under-way';
import { matcher, placesOf } from '../../src/core/globs';
import { readTask } from '../../src/core/task/read';
import { appendLog, setField, setTicks, stampVerdict } from '../../src/core/task/splice';
import cases from '../fixtures/task-files.json';

const PATH = 'work/review/TASK-001-owners.md';
const runs = { seed: Number(process.env.FUZZ_SEED ?? 7), numRuns: Number(process.env.FUZZ_RUNS ?? 500) };

const PIECES = [
  '## Verdict',
  '### Acceptance Criteria',
  '## Log',
  '# T',
  '- [x] a',
  '  - [ ] b',
  '1. [ ] c',
  '- plain',
  '-',
  'approve',
  '```',
  '~~~',
  '<!--',
  '-->',
  '> ',
  '---',
  '===',
  '<div>',
  '[r]: x',
  '| a |',
  '    ',
  '\t',
  'id: X-2',
  'a: *b',
  '\u2028',
  '\x1b[31m',
  '$&',
  '',
];
const markdown = fc
  .array(
    fc.tuple(
      fc.oneof({ weight: 4, arbitrary: fc.constantFrom(...PIECES) }, fc.string()),
      fc.constantFrom('\n', '\n\n', '\r\n', ' '),
    ),
  )
  .map((parts) => parts.flat().join(''));
const sound = fc.constantFrom(...cases.filter((each) => !each.expect.problem).map(({ text }) => text));
const mangled = fc
  .tuple(sound, fc.nat(300), fc.nat(20), markdown)
  .map(([text, at, cut, junk]) => text.slice(0, at) + junk + text.slice(at + cut));

/** Whether `after` is `before` with text put in at one place. */
function onlyInserts(before: string, after: string) {
  let common = 0;
  while (common < before.length && before[common] === after[common]) common++;
  return after.length >= before.length && after.endsWith(before.slice(common));
}

test('any text gives a card, and the same one whether it is read lazily or whole', () => {
  fc.assert(
    fc.property(fc.oneof(mangled, markdown, fc.string({ unit: 'binary' })), (text) => {
      const [task, entry] = [readTask(PATH, text)!, lazyEntry(PATH, text)!];
      expect(entry.id).toBe(task.id);
      expect(task).toMatchObject(entry.head());
    }),
    runs,
  );
});

test('a log entry is one insertion, and changes nothing that is read', () => {
  fc.assert(
    fc.property(sound, markdown, markdown, (text, by, note) => {
      const after = appendLog(text, { at: '2027-01-02T09:00', by, text: note });
      expect(onlyInserts(text, after)).toBe(true);
      expect(readTask(PATH, after)).toEqual(readTask(PATH, text));
    }),
    runs,
  );
});

test('a verdict is one insertion, and changes only the verdict', () => {
  fc.assert(
    fc.property(sound, markdown, (text, note) => {
      const after = stampVerdict(text, 'approve (me)', note);
      expect(onlyInserts(text, after)).toBe(true);
      expect(readTask(PATH, after)).toEqual({ ...readTask(PATH, text), verdict: 'approve' });
    }),
    runs,
  );
});

test('ticking changes only boxes, in any file, and never the spec', () => {
  fc.assert(
    fc.property(mangled, (text) => {
      const before = readTask(PATH, text)!;
      const after = setTicks(text, 'criteria', new Map(before.criteria.map((_, index) => [index, true])));
      const unboxed = (each: string) => each.replace(/\[[^\]]?\] ?/gu, '');
      expect(unboxed(after)).toBe(unboxed(text));
      expect(readTask(PATH, after)).toMatchObject({
        specDigest: before.specDigest,
        criteria: before.criteria.map((box) => ({ ...box, checked: true })),
      });
    }),
    runs,
  );
});

test('a field reads back as it was given', () => {
  fc.assert(
    fc.property(sound, fc.string({ unit: 'grapheme' }), (text, given) => {
      fc.pre(!given.includes('\ufffd'));
      const title = `${given}.`.trim();
      expect(readTask(PATH, setField(text, 'title', title))).toEqual({ ...readTask(PATH, text), title });
    }),
    runs,
  );
});

test('two scopes that match one path overlap', () => {
  const collide = (a: string, b: string) =>
    underWay(new Board([lazyEntry('work/active/T-1.md', `---\nscope: ['${a}']\n---\n`)])).overlapping([b])
      .length === 1;
  const joined = (parts: string[], last: string[]) =>
    fc
      .tuple(fc.array(fc.constantFrom(...parts), { maxLength: 2 }), fc.constantFrom(...last))
      .map((each) => each.flat().join('/'));
  const glob = joined(['a', 'b', '*', '**', '{a,b}'], ['a', '**', '*', '*.ts', 'x.*', 'x.ts']);
  fc.assert(
    fc.property(
      glob,
      glob,
      joined(['a', 'b'], ['x.ts', 'y.md']),
      (a, b, path) => !(matcher([a])(path) && matcher([b])(path)) || collide(a, b),
    ),
    { ...runs, numRuns: runs.numRuns * 10 },
  );
});

test('whatever a scope matches is at or under one of its places', () => {
  const pathOf = (parts: string[]) =>
    fc.array(fc.constantFrom(...parts), { minLength: 1, maxLength: 3 }).map((each) => each.join('/'));
  const names = ['a', 'ab', '.a', 'a.ts', '(a)'];
  const glob = pathOf([...names, '', '.', '..', '*', '**', 'a*', '{a,ab}', '+(a|ab)', '!a']);
  fc.assert(
    fc.property(fc.array(glob, { maxLength: 2 }), pathOf(names), (scope, path) => {
      const places = placesOf(scope);
      const isPlaced = places.length === 0 || places.some((place) => `${path}/`.startsWith(`${place}/`));
      return isPlaced || !matcher(scope)(path);
    }),
    { ...runs, numRuns: runs.numRuns * 10 },
  );
  expect(placesOf(['./src/api/**', 'package.json', 'web/a*', '!src/api/x'])).toEqual([
    'src/api',
    'package.json',
    'web',
  ]);
  expect(placesOf(['src/**', '../*'])).toEqual([]);
});
