import { describe, expect, test } from 'vitest';
import { Board, lazyEntry } from '../../src/core/board';
import { parseConfig } from '../../src/core/config/parse';
import { cite } from '../../src/core/findings/cite';
import { unpaired } from '../../src/core/gate/paired';
import { matcher, overlaps } from '../../src/core/globs';
import { cycleThrough, graphOf, inQueueOrder } from '../../src/core/graph';
import { mermaidOf } from '../../src/core/mermaid';
import { roadmapDrift, syncRoadmap, syncRoadmapRows } from '../../src/core/roadmap';
import { boundsOf } from '../../src/core/scope';

const boardOf = (...tasks: [id: string, fields?: string, state?: string][]) =>
  new Board(
    tasks.map(([id, fields = '', state = 'backlog'], index) =>
      lazyEntry(`work/${state}/${id}-${index}.md`, `---\nid: ${id}\n${fields}\n---\n`),
    ),
  );

describe('the board', () => {
  test('finds a task however its id is typed, and says when that is ambiguous', () => {
    const board = boardOf(['TASK-007'], ['TASK-8'], ['BUG-8']);
    for (const ref of ['7', '007', 'task-007', 'task-7', '#7']) expect(board.get(ref).id).toBe('TASK-007');
    expect(() => board.get('8')).toThrow('could mean TASK-8, BUG-8');
    expect(() => board.get('9')).toThrow('no task 9');
  });

  test('two files with one id both show, each with a problem', () => {
    expect(
      boardOf(['T-1'], ['t-1', '', 'ready'], ['T-2'])
        .tasks()
        .map(({ problems }) => problems[0]?.code),
    ).toEqual(['duplicate-id', 'duplicate-id', undefined]);
  });
});

describe('the graph', () => {
  const board = boardOf(
    ['T-1'],
    ['T-2', 'depends_on: [1]'],
    ['T-3', 'depends_on: [T-2]'],
    ['T-4', 'priority: high'],
    ['T-0'],
    ['T-5', 'depends_on: [T-6]'],
    ['T-6', 'depends_on: [T-5]'],
    ['T-7', 'depends_on: [T-7]'],
  );

  test('has cycles and a critical path', () => {
    expect(graphOf(board).cycles.map((cycle) => cycle.toSorted())).toEqual([['T-5', 'T-6'], ['T-7']]);
    expect(graphOf(board).criticalPath).toEqual(['T-1', 'T-2', 'T-3']);
    expect(cycleThrough(board, 'T-3')).toEqual([]);
  });

  test('orders the queue by priority, then by what waits behind', () => {
    expect(
      inQueueOrder(graphOf(board), board.heads())
        .slice(0, 4)
        .map(({ id }) => id),
    ).toEqual(['T-4', 'T-1', 'T-2', 'T-0']);
  });

  test('a sub-task that depends on its parent is a cycle', () => {
    expect(cycleThrough(boardOf(['T-1'], ['T-2', 'parent: T-1\ndepends_on: [T-1]']), 'T-2')).toEqual([
      'T-2',
      'T-1',
    ]);
  });

  test('a chain of any depth fits', () => {
    const chain = new Board(
      Array.from({ length: 20_000 }, (_, n) =>
        lazyEntry(`work/backlog/T-${n}-x.md`, `---\nid: T-${n}\ndepends_on: [T-${n + 1}]\n---\n`),
      ),
    );
    expect(graphOf(chain).criticalPath).toHaveLength(20_000);
  });

  test('titles stay text in Mermaid', () => {
    expect(mermaidOf(boardOf(['T-1', `title: 'a"] --> <b>'`], ['T-2', 'depends_on: [T-1]']))).toMatch(
      /t0\["T-1: a#34;#93; --#62; #60;b#62;<br>backlog"\]\n.*\n {2}t0 ==> t1/,
    );
  });
});

describe('globs', () => {
  test.each([
    ['src/owners', 'src/owners/a/b.ts', true],
    ['./src/owners/', 'src/owners/.env', true],
    ['src\\owners\\**', 'src/owners/a.ts', true],
    ['app/(auth)/[id]/**', 'app/(auth)/[id]/page.tsx', true],
    ['src/**', 'src/line\nbreak/a.ts', true],
    ['src/owners', 'src/owners-old/a.ts', false],
    ['src/*.ts', 'src/a/b.ts', false],
  ])('%s and %s: %s', (glob, path, expected) => expect(matcher([glob])(path)).toBe(expected));

  test.each([
    ['src/**', 'src/a/b.ts', true],
    ['src/a', 'src/a/b/**', true],
    ['**/*.md', 'docs/**', true],
    ['src/{a,b}/**', 'src/b/x.ts', true],
    ['src/*.ts', 'src/a*', true],
    ['src/a/**', 'src/ab/**', false],
    ['src/*.ts', 'src/a/**', false],
    ['src/**/*.ts', 'src/**/*.css', false],
    ['**/*.md', 'src/a.ts', false],
    ['src/a.ts', 'src/b.ts', false],
  ])('%s overlaps %s: %s', (a, b, expected) =>
    expect([overlaps([a], [b]), overlaps([b], [a])]).toEqual([expected, expected]),
  );
});

describe('bounds', () => {
  const breach = (scope: string[], path: string, changed: string[] = []) =>
    boundsOf(
      {
        task: { scope, mustNotTouch: ['**/secret/**'] },
        territory: [],
        protectedPaths: ['.github/workflows/**'],
        accepted: [],
      },
      changed,
    )(path);

  test('a lock file follows its manifest, in a workspace too', () => {
    expect(breach(['package.json'], 'package-lock.json')).toBeUndefined();
    expect(breach(['apps/web/**'], 'pnpm-lock.yaml', ['apps/web/package.json'])).toBeUndefined();
    expect(breach(['apps/web/**'], 'pnpm-lock.yaml', ['apps/web/a.ts'])).toMatch(/scope/);
  });

  test('a protected path must be named outright, and must_not_touch always wins', () => {
    expect(breach(['**'], '.github/workflows/ci.yml')).toMatch(/protected/);
    expect(breach(['.github/workflows/ci.yml'], '.github/workflows/ci.yml')).toBeUndefined();
    expect(breach(['src/**'], 'src/secret/a')).toMatch(/must_not_touch/);
  });

  test('a shared * in a paired change is the same name on both sides', () => {
    const rules = [{ when: 'services/*/**/migrations/*.sql', require: 'services/*/**/README.md' }];
    expect(unpaired(['services/a/db/migrations/1.sql', 'services/b/README.md'], rules)[0].message).toContain(
      'services/a/**/README.md',
    );
    expect(unpaired(['services/a/db/migrations/1.sql', 'services/a/README.md'], rules)).toEqual([]);
  });
});

describe('citations', () => {
  const text = 'one\n  throw new Error(\n    id)\nfour\n';
  test.each([
    [{ file: 'a', line: 2, quote: 'throw new Error(id)' }, text, 'confirmed', 2],
    [{ file: 'a', line: 4, quote: 'throw new' }, text, 'drifted', 2],
    [{ file: 'a', line: 1, quote: '' }, text, 'unanchored', 1],
    [{ file: 'a', line: 99 }, text, 'missing', 99],
    [{ file: 'a', line: 1, quote: 'return 1' }, text, 'missing', 1],
    [{ file: 'b', line: 1, quote: 'one' }, undefined, 'missing', 1],
  ])('%j', (claim, file, citation, line) =>
    expect(cite('reviewer', { severity: 'major', message: 'm', ...claim }, file)).toMatchObject({
      citation,
      line,
    }),
  );

  test('an id survives new wording and a moved line', () => {
    const claim = { severity: 'major', file: 'a', quote: 'four' };
    expect(cite('db', { ...claim, line: 5, message: 'y' }, `\n${text}`).id).toBe(
      cite('reviewer', { ...claim, line: 4, message: 'x' }, text).id,
    );
  });
});

describe('the roadmap', () => {
  const task = { id: 'TASK-001', title: 'a | <b>', state: 'done', dependsOn: [], parallelizable: true };
  const text =
    'Intro\r\n\r\n| # | Task | State | Owner |\r\n|---|---|---|---|\r\n| 001 | [A](ready/TASK-001-a.md) | **ready** | me |\r\n| 011 | B after 001 | ready | |\r\n\r\nOutro\r\n';

  test('only the state and the link of its row change', () => {
    expect(syncRoadmap(text, task)).toBe(text.replace('(ready/', '(done/').replace('**ready**', '**done**'));
    expect(roadmapDrift(text, [task])).toEqual([task]);
    expect(roadmapDrift(syncRoadmap(text, task), [task])).toEqual([]);
  });

  test('a new row keeps its title as text', () => {
    expect(syncRoadmap(text, { ...task, id: 'TASK-002' })).toBe(
      text.replace('\r\n\r\nOutro', '\r\n| TASK-002 | a \\| \\<b> | done |  |\r\n\r\nOutro'),
    );
  });

  test('many tasks at once give what one at a time gives', () => {
    const tasks = [{ ...task, id: 'TASK-003' }, task, { ...task, id: 'TASK-004' }];
    expect(syncRoadmapRows(text, tasks)).toBe(tasks.reduce(syncRoadmap, text));
  });

  test('the copy of a row that a union merge left goes', () => {
    const rows = (...states: string[]) =>
      `| id | state |\n|-|-|\n${states.map((state) => `| TASK-001 | ${state} |\n`).join('')}`;
    expect(syncRoadmap(rows('ready', 'active'), task)).toBe(rows('done'));
  });

  test('prose and other tables are left alone', () => {
    const other = '# Plans\n\n| Quarter | Goal |\n|-|-|\n| Q1 | TASK-001 ready |\n';
    expect(syncRoadmap(other, task)).toBe(other);
  });
});

describe('config', () => {
  test('may have a byte order mark, comments and trailing commas', () => {
    expect(parseConfig('\ufeff{\r\n// ours\r\n"version": 1, "maxRounds": 2,\r\n}')).toMatchObject({
      maxRounds: 2,
      checks: [],
    });
  });

  test.each([
    ['{\n"version": 1\n"checks": []}', 'line 3 is not valid JSON'],
    ['{"version": 1, "check": []}', '"check" is not a known key'],
    ['{"version": 1, "checks": [{"name": "t"}]}', '"checks.0.run" is missing'],
    ['{"version": 1, "agents": {"x": {"implement": "sh -c x"}}}', '"agents.x.implement"'],
    ['{"version": 2, "other": 1}', 'newer Workgate'],
    ['', 'not valid JSON'],
  ])('%j is refused with its cause', (text, cause) => expect(() => parseConfig(text)).toThrow(cause));
});
