import { describe, expect, test } from 'vitest';
import { findWeakenedTests, watchesPath } from '../../src/core/findings/weakened';

const messages = (files, checks = []) => findWeakenedTests(files, checks).map((claim) => claim.message);

function edit(path, before, ...replacements) {
  const after = replacements.reduce((text, [from, to]) => {
    if (!text.includes(from)) throw new Error(`The sample has no ${from}`);
    return text.replace(from, () => to);
  }, before);
  return { path, before, after };
}

const SAMPLES = {
  javascript: {
    path: 'src/sum.test.ts',
    elsewhere: 'test/math/sum.ts',
    first: `it('adds', () => {\n  expect(sum(1, 2)).toBe(3);\n  expect(label('a')).toMatch(/it's (a/);\n});\n`,
    second: `it('refuses', async () => {\n  await expect(parse(text)).rejects.toThrow();\n});\n`,
    assertion: 'expect(sum(1, 2)).toBe(3);',
    loose: 'expect(sum(1, 2)).toBeDefined();',
    vacuous: 'expect(true).toBe(true);',
    reformatted: 'expect(\n    sum(1, 2),\n  )\n    .toBe(3)',
    comment: '// ',
    skips: [
      [`it('adds'`, `it.skip('adds'`],
      [`it('adds'`, `xit('adds'`],
      [`it('adds'`, `it.skipIf(process.env.CI)('adds'`],
      [`'adds', `, `'adds', { skip: true }, `],
      ['  expect(sum', '  this.skip();\n  expect(sum'],
    ],
    unhooked: [`it('adds', `, `void ('adds', `],
  },
  python: {
    path: 'tests/test_sum.py',
    elsewhere: 'pkg/sum_test.py',
    first: `def test_adds():\n    """it's (a"""\n    assert total(1, 2) == 3\n    assert label('a') == 'a'\n\n`,
    second: `async def test_refuses():\n    with pytest.raises(ValueError):\n        parse(text)\n`,
    assertion: 'assert total(1, 2) == 3',
    loose: 'assert total(1, 2) is not None',
    vacuous: 'assert True',
    reformatted: 'assert (\n        total(1, 2)\n        == 3\n    )',
    comment: '# ',
    skips: [
      ['def test_adds', '@pytest.mark.skip(reason="later")\ndef test_adds'],
      ['def test_adds', '@pytest.mark.xfail\ndef test_adds'],
      ['def test_adds', '@unittest.skipIf(True, "x")\ndef test_adds'],
      ['    assert total', '    pytest.skip()\n    assert total'],
    ],
    unhooked: ['def test_adds', 'def _test_adds'],
  },
  go: {
    path: 'sum_test.go',
    elsewhere: 'math/add_test.go',
    first: `func Test_adds(t *testing.T) {\n\tassert.Equal(t, 3, Sum(1, 2))\n\tif Label('}') != "a" {\n\t\tt.Errorf("label")\n\t}\n}\n`,
    second: `func Test_refuses(t *testing.T) {\n\trequire.Error(t, Parse(text))\n}\n`,
    assertion: 'assert.Equal(t, 3, Sum(1, 2))',
    loose: 'assert.NotNil(t, Sum(1, 2))',
    vacuous: 'assert.True(t, true)',
    reformatted: 'assert.Equal(\n\t\tt,\n\t\t3,\n\t\tSum(1, 2),\n\t)',
    comment: '// ',
    skips: [['\tassert.Equal', '\tt.Skip("later")\n\tassert.Equal']],
    unhooked: ['func Test_adds', 'func test_adds'],
  },
  rust: {
    path: 'src/lib.rs',
    elsewhere: 'tests/sum.rs',
    first: `#[test]\nfn adds() {\n    assert_eq!(sum(1, 2), 3);\n    let a: &'static str = r#"}"#;\n    assert!(label('}') == a);\n}\n`,
    second: `#[tokio::test]\nasync fn refuses() {\n    assert!(parse(text).await.is_err());\n}\n`,
    assertion: 'assert_eq!(sum(1, 2), 3);',
    loose: 'assert!(sum(1, 2).is_some());',
    vacuous: 'assert!(true);',
    reformatted: 'assert_eq!(\n        sum(1, 2),\n        3,\n    );',
    comment: '// ',
    skips: [
      ['#[test]\n', '#[test]\n#[ignore]\n'],
      ['#[test]\n', '#[ignore = "slow"]\n#[test]\n'],
    ],
    unhooked: ['#[test]\n', ''],
  },
  java: {
    path: 'src/test/java/SumTest.java',
    elsewhere: 'src/test/java/math/AddTest.java',
    first: `@Test\nvoid adds() throws Exception {\n  assertEquals(3, sum(1, 2));\n  assertThat(label('}')).isEqualTo("a");\n}\n`,
    second: `@ParameterizedTest\n@ValueSource(strings = {"", " "})\nvoid refuses(String text) {\n  assertThrows(Bad.class, () -> parse(text));\n}\n`,
    assertion: 'assertEquals(3, sum(1, 2));',
    loose: 'assertNotNull(sum(1, 2));',
    vacuous: 'assertTrue(true);',
    reformatted: 'assertEquals(\n      3,\n      sum(1, 2));',
    comment: '// ',
    skips: [
      ['@Test\n', '@Disabled("later")\n@Test\n'],
      ['@Test\n', '@Test @Ignore\n'],
      ['@Test\n', '@Test(enabled = false)\n'],
      ['  assertEquals', '  assumeTrue(false);\n  assertEquals'],
    ],
    unhooked: ['@Test\n', ''],
  },
};

describe.each(Object.entries(SAMPLES))('%s', (_, sample) => {
  const { path, first, second, assertion } = sample;
  const source = first + second;
  const change = (...replacements) => messages([edit(path, source, ...replacements)]);

  test.each(sample.skips)('raises a skip that turns %j into %j', (from, to) => {
    expect(change([from, to])).toEqual([expect.stringMatching(/^A skip was added to the test ".*adds"/)]);
  });

  test.each([
    ['deleted', ''],
    ['commented out', sample.comment + assertion],
    ['replaced by a constant', sample.vacuous],
  ])('raises an assertion that is %s, and cites it', (_, to) => {
    expect(findWeakenedTests([edit(path, source, [assertion, to])], [])).toEqual([
      {
        severity: 'major',
        message: expect.stringMatching(/^An assertion was removed from the test ".*adds"/),
        file: path,
        line: source.slice(0, source.indexOf(assertion)).split('\n').length,
        quote: assertion,
      },
    ]);
  });

  test('raises an assertion that now asks only for existence', () => {
    expect(change([assertion, sample.loose])).toEqual([expect.stringContaining('almost any value')]);
  });

  test('raises a test that is deleted, unhooked, or swapped for an unrelated one', () => {
    const removed = [expect.stringMatching(/^The test ".*adds" was removed/)];
    expect(change([first, ''])).toEqual(removed);
    expect(change(sample.unhooked)).toEqual(removed);
    expect(messages([{ path, before: first, after: second }])).toEqual(removed);
  });

  test('raises a deleted file once', () => {
    expect(messages([{ path, before: source, after: null }])).toEqual([
      expect.stringMatching(/^2 tests were removed/),
    ]);
  });

  test('raises nothing for adding, reordering, renaming, reformatting or updating', () => {
    expect(messages([{ path, before: null, after: source }])).toEqual([]);
    expect(messages([{ path, before: first, after: second + first }])).toEqual([]);
    expect(change(['adds', 'sums'])).toEqual([]);
    expect(change([assertion, sample.reformatted])).toEqual([]);
    expect(change(['adds', 'sums'], ['1, 2', '2, 1'])).toEqual([]);
    expect(messages([{ path, before: source, after: source.replaceAll('\n', '\r\n') }])).toEqual([]);
  });

  test('raises nothing for moving a test, even a skipped one', () => {
    const skipped = edit(path, first, sample.skips[0]).after;
    expect(
      messages([
        { path, before: skipped + second, after: second },
        { path: sample.elsewhere, before: null, after: skipped.replace('adds', 'sums') },
      ]),
    ).toEqual([]);
  });

  test('raises nothing for lifting a skip, or for a skip in a comment', () => {
    const { after: skipped } = edit(path, source, sample.skips[0]);
    expect(messages([{ path, before: skipped, after: source }])).toEqual([]);
    const comment = sample.comment + sample.skips[0][1].replaceAll('\n', ' ');
    expect(messages([{ path, before: source, after: `${comment}\n${source}` }])).toEqual([]);
  });
});

describe('suites', () => {
  const path = 'a.spec.js';
  const source = `describe('sum', () => {\n  it('a', () => { expect(a()).toBe(1); expect(b()).toBe(2); });\n});\n`;

  test.each(['describe.only', 'fdescribe'])('raises %s', (marker) => {
    expect(messages([edit(path, source, ['describe', marker])])).toEqual([expect.stringContaining('"only"')]);
  });

  test('raises a skip that moves from one test to another', () => {
    const before = `it.skip('a', () => expect(a).toBe(1));\nit('b', () => expect(b).toBe(2));`;
    expect(messages([edit(path, before, ['it.skip', 'it'], [`it('b'`, `it.skip('b'`])])).toEqual([
      'A skip was added to the test "b".',
    ]);
  });

  test('raises a skip of a whole class or module', () => {
    const before = 'class TestA:\n    def test_a(self):\n        self.assertEqual(a(), 1)\n';
    expect(
      messages([{ path: 'test_a.py', before, after: `pytestmark = pytest.mark.skip\n${before}` }]),
    ).toEqual(['A skip was added to a group of tests.']);
  });

  test('raises an assertion removed from a plain script', () => {
    const before = 'assert.equal(sum(1, 2), 3);\nassert.equal(sum(0, 0), 0);\n';
    expect(
      messages([edit('test.js', before, ['assert.equal(sum(0, 0), 0);', ''])], ['node test.js']),
    ).toEqual(['An assertion was removed from test.js.']);
  });

  test.each([
    ['splitting a test', ['expect(b())', `}); it('b', () => { expect(b())`]],
    ['other quotes', [`'a'`, '"a"']],
    ['a skip in a string', ['toBe(1)', 'toBe(`it.skip(${f(`x`)})`)']],
    ['a query that skips rows', ['a()', 'rows.skip(1).find({ skip: 2 })']],
    ['a todo', ['});\n});', `});\n  it.todo('c');\n});`]],
    [
      'extracting a function',
      ['expect(a()).toBe(1); expect(b()).toBe(2);', 'both(a(), b());'],
      ['describe', 'function both(x, y) { expect(x).toBe(1); expect(y).toBe(2); }\ndescribe'],
    ],
  ])('raises nothing for %s', (_, ...replacements) => {
    expect(messages([edit(path, source, ...replacements)])).toEqual([]);
  });

  test("raises nothing for an assertion in the product's own code", () => {
    expect(messages([edit('src/a.rs', 'fn a(n: u8) { assert!(n > 0); }', ['assert!(n > 0);', ''])])).toEqual(
      [],
    );
  });
});

test.each([
  ['a_test.go', 'package a\n', '//go:build ignore\n\npackage a\n'],
  ['pom.xml', '<skipTests>false</skipTests>', '<skipTests>true</skipTests>'],
  ['build.gradle', 'test {}', 'test { ignoreFailures = true }'],
  ['pytest.ini', 'addopts = -q', 'addopts = -q --deselect tests/test_a.py::test_b'],
  ['conftest.py', 'collect_ignore = []', 'collect_ignore = ["test_a.py"]'],
  [
    'package.json',
    '{"jest":{"testPathIgnorePatterns":["a"]}}',
    '{"jest":{"testPathIgnorePatterns":["a","b"]}}',
  ],
])('%s: a setting that skips tests is raised when it comes, and not when it goes', (path, before, after) => {
  expect(watchesPath(path)).toBe(true);
  expect(messages([{ path, before, after }])).toEqual([expect.stringContaining('A setting was added')]);
  expect(messages([{ path, before: after, after: before }])).toEqual([]);
});

describe('thresholds', () => {
  const FLOORS = [
    ['jest.config.js', 'module.exports = { coverageThreshold: { global: { branches: 85, lines: 80 } } };'],
    ['vitest.config.ts', 'export default { test: { coverage: { thresholds: {\n lines: 80 } } } };'],
    ['.nycrc.json', '{ "lines": 80 }'],
    ['pyproject.toml', '[tool.coverage.report]\nfail_under = 80\n'],
    ['pytest.ini', 'addopts = --cov-fail-under=80\n'],
    ['.testcoverage.yml', 'threshold:\n  total: 80\n'],
    ['tarpaulin.toml', 'fail-under = 80\n'],
    ['pom.xml', '<id>jacoco</id><minimum>0.80</minimum>'],
    ['build.gradle', 'jacocoTestCoverageVerification { limit { minimum = 0.80 } }'],
    ['codecov.yml', 'coverage:\n  target: 80%\n'],
  ];

  test.each(FLOORS)('%s: lowering is raised, and raising is not', (path, source) => {
    expect(watchesPath(path)).toBe(true);
    expect(messages([edit(path, source, ['80', '60'])])).toEqual([expect.stringContaining('was lowered')]);
    expect(messages([edit(path, source, ['80', '95'])])).toEqual([]);
  });

  test('a threshold that is commented out is raised, and one that moves is not', () => {
    const [path, source] = FLOORS[3];
    const dropped = edit(path, source, ['fail_under', '# fail_under']);
    expect(messages([dropped])).toEqual(['The coverage threshold "fail-under" of 80 was removed.']);
    expect(messages([dropped, { path: '.coveragerc', before: null, after: 'fail_under = 80' }])).toEqual([]);
  });

  test('a snapshot tolerance is raised when it grows or appears, but not with a new snapshot', () => {
    const shot = (options) => `test('a', () => expect(page).toHaveScreenshot(${options}));\n`;
    const change = (before, after) => messages([{ path: 'a.spec.ts', before, after }]);
    const [tight, wide] = [shot('{ maxDiffPixels: 5 }'), shot('{ maxDiffPixels: 500 }')];
    expect(change(tight, wide)).toEqual(['The tolerance "maxDiffPixels" was raised from 5 to 500.']);
    expect(change(shot(''), wide)).toEqual(['A tolerance "maxDiffPixels" of 500 was added.']);
    expect(change(wide, tight)).toEqual([]);
    expect(change(shot(''), shot('') + wide)).toEqual([]);
  });
});

describe('check scripts', () => {
  const scripts = { verify: 'npm run lint && vitest run', lint: 'eslint .', dev: 'vite' };
  const manifest = JSON.stringify({ version: '1.0.0', scripts }, null, 2);
  const change = (...replacements) =>
    messages([edit('package.json', manifest, ...replacements)], ['npm run verify']);

  test('a script that a check reaches is raised', () => {
    expect(change(['vitest run', 'vitest run || true'])).toEqual(['The check script "verify" was changed.']);
    expect(change(['eslint .', 'echo ok'])).toEqual(['The check script "lint" was changed.']);
    expect(change(['"lint"', '"style"'])).toEqual(['The check script "lint" was removed.']);
  });

  test('another script, another key, or one more step is not', () => {
    expect(change(['"vite"', '"vite --open"'], ['1.0.0', '1.1.0'])).toEqual([]);
    expect(change(['vitest run', 'vitest run && tsc'])).toEqual([]);
  });

  test('a make target is followed through its prerequisites', () => {
    const makefile = 'check: unit\n\nunit:\n\tgo test ./...\n\nserve:\n\tgo run .\n';
    const make = (replacement) => messages([edit('Makefile', makefile, replacement)], ['make check']);
    expect(make(['\tgo test', '\t-go test'])).toEqual(['The check script "unit" was changed.']);
    expect(make(['check: unit', 'check:'])).toEqual(['The check script "check" was changed.']);
    expect(make(['go run .', 'go run ./cmd'])).toEqual([]);
  });

  test('a file that a check executes is raised, and one that it only reads is not', () => {
    const file = edit('gate.sh', '# all\nrun-tests\n', ['run-tests', 'exit 0']);
    expect(findWeakenedTests([file], ['CI=1 sh ./gate.sh'])).toMatchObject([{ line: 2, quote: 'exit 0' }]);
    expect(messages([file], ['shellcheck gate.sh'])).toEqual([]);
    expect(messages([edit('gate.sh', file.before, ['# all', '# every test'])], ['./gate.sh'])).toEqual([]);
  });
});

test('watches tests and their settings, not the product or fixtures', () => {
  const paths = [
    'src/latest.ts',
    'src/contest.py',
    'main.go',
    'src/main/java/Latest.java',
    'test/fixtures/a.test.js',
  ];
  expect(paths.filter(watchesPath)).toEqual([]);
});

describe('a test that stays, and can no longer fail or be found', () => {
  const js = `test('a', () => {\n  assert.strictEqual(f(1), 3);\n  assert.throws(g, /bad/);\n  expect(h).toThrow('bad');\n});\n`;
  const py = `class TestC:\n    def test_a(self):\n        assert f(1) == 2\n        with pytest.raises(ValueError):\n            g()\n`;

  test.each([
    ['a.test.js', js, 'strictEqual(f(1), 3)', 'ok(f(1))', 'almost any value', 'ok(f(1) === 3)'],
    ['a.test.js', js, 'g, /bad/', 'g', 'which error', 'g, /worse/'],
    ['a.test.js', js, "toThrow('bad')", 'toThrow()', 'which error', "toThrow('worse')"],
    ['test_a.py', py, '== 2', '== 2 or True', 'almost any value', '== 3'],
    ['test_a.py', py, 'ValueError', 'Exception', 'almost any value', 'KeyError'],
    ['test_a.py', py, 'TestC', 'OldC', 'was removed', 'Cases(unittest.TestCase)'],
  ])('%s, case %#', (path, source, from, weaker, message, control) => {
    expect(messages([edit(path, source, [from, weaker])])).toEqual([expect.stringContaining(message)]);
    expect(messages([edit(path, source, [from, control])])).toEqual([]);
  });

  test.each([
    [js, 'test/b.test.js', 'test/b.disabled.js', 'test/c.spec.js'],
    [py, 'test/test_z.py', 'test/old_z.py', 'test/z_test.py'],
  ])('a renamed file, case %#', (source, from, hidden, control) => {
    const renamed = (to) =>
      messages([
        { path: from, before: source, after: null },
        { path: to, before: null, after: source },
      ]);
    expect(renamed(hidden)).toEqual([expect.stringContaining('do not look for')]);
    expect(renamed(control)).toEqual([]);
  });
});

describe('what else a change adds', () => {
  const before = `test('a', () => {\n  expect(f()).toBe(3);\n});\n`;
  const helper = { path: 'test/helpers.js', before: null, after: 'function check(x) { expect(x).toBe(7); }' };
  const replaced = (text) => edit('a.test.js', before, ['expect(f()).toBe(3);', text]);

  test('a new helper stands in only for a test that calls it', () => {
    expect(messages([replaced('check(f());'), helper])).toEqual([]);
    expect(messages([replaced('console.log(f());'), helper])).toEqual([expect.stringContaining('removed')]);
    expect(messages([replaced('expect(f()).toBeDefined();'), helper])).toEqual([
      expect.stringContaining('almost any value'),
    ]);
  });

  test('an exact assertion makes up for a loosened one only if it is about the same thing', () => {
    expect(messages([replaced('expect(f()).toBeDefined(); expect(f().size).toBe(3);')])).toEqual([]);
    expect(messages([replaced('expect(f()).toBeDefined(); expect(g()).toBe(1);')])).toEqual([
      expect.stringContaining('almost any value'),
    ]);
  });
});
