import { expect, test } from 'vitest';
import { AS_AGENT, boardRepo } from '../support/repo';

const SOURCES = {
  'web/sum.test.ts': "it('adds', () => {\n  expect(sum(1, 2)).toBe(3);\n});\n",
  'py/test_sum.py': 'def test_adds():\n    assert add(1, 2) == 3\n    assert add(0, 0) == 0\n',
  'go/sum_test.go': 'func TestAdds(t *testing.T) {\n\tassert.Equal(t, 3, Sum(1, 2))\n}\n',
  'rs/lib.rs': '#[test]\nfn adds() {\n    assert_eq!(sum(1, 2), 3);\n}\n',
  'java/SumTest.java': 'class SumTest {\n  @Test void adds() { assertEquals(3, sum(1, 2)); }\n}\n',
  '.coveragerc': '[report]\nfail_under = 90\n',
  'verify.sh': 'true\n',
};
const CONFIG = { checks: [{ name: 'verify', run: 'sh verify.sh' }] };

const edited = (edits) =>
  Object.fromEntries(
    Object.entries(edits).map(([path, [from, to]]) => [path, SOURCES[path].replace(from, to)]),
  );

test('submit raises each kind of weakening, with its line', () => {
  const repo = boardRepo(CONFIG, SOURCES);
  const { id } = repo.submitted({
    ...edited({
      'web/sum.test.ts': ['it(', 'it.only('],
      'py/test_sum.py': ['    assert add(0, 0) == 0\n', ''],
      'go/sum_test.go': ['\tassert', '\tt.Skip()\n\tassert'],
      'rs/lib.rs': ['fn', '#[ignore]\nfn'],
      '.coveragerc': ['90', '50'],
      'verify.sh': ['true', 'exit 0'],
    }),
    'java/SumTest.java': null,
  });
  const raised = repo
    .show(id)
    .findings.map(({ source, status, file, line }) => `${source} ${status} ${file}:${line}`);
  expect(raised.sort()).toEqual(
    [
      '.coveragerc:2',
      'go/sum_test.go:2',
      'java/SumTest.java:2',
      'py/test_sum.py:3',
      'rs/lib.rs:2',
      'verify.sh:1',
      'web/sum.test.ts:1',
    ].map((place) => `weakened-test open ${place}`),
  );
});

test('adding, moving, renaming and reformatting raise nothing, and the task lands', () => {
  const repo = boardRepo(CONFIG, SOURCES);
  const { id } = repo.approved({
    ...edited({
      'py/test_sum.py': [/$/, '\ndef test_negates():\n    assert add(1, -1) == 0\n'],
      'go/sum_test.go': ['TestAdds', 'TestSumAdds'],
      'rs/lib.rs': ['(sum(1, 2), 3)', '(\n        sum(1, 2),\n        3,\n    )'],
      '.coveragerc': ['90', '95'],
    }),
    'web/sum.test.ts': null,
    'web/test/math.spec.ts': SOURCES['web/sum.test.ts'].replaceAll("'", '"'),
  });
  expect(repo.show(id).findings).toEqual([]);
  repo.ok(['move', id, 'done']);
});

test("an agent's dismissal counts only once a reviewer has seen it", () => {
  const repo = boardRepo(CONFIG, SOURCES);
  const { id } = repo.submitted(edited({ 'web/sum.test.ts': ['it(', 'it.skip('] }));
  repo.ok(['answer', id, repo.show(id).findings[0].id, '--dismiss', 'Obsolete.'], AS_AGENT);
  expect(repo.refused(['gate', id])).toContain('answer-unseen');
  repo.verdict(id);
  repo.ok(['gate', id]);
});
