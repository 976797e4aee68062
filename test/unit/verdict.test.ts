import { describe, expect, it } from 'vitest';
import { chooseReviewer } from '../../src/core/review/independence';
import { MAX_REPLY } from '../../src/core/review/reply';
import { scoreFormat, whyStopRefining } from '../../src/core/review/score';
import { MAX_FINDINGS, MAX_TEXT, reportFormat, verdictFormat } from '../../src/core/review/verdict';

const met = (n) => ({ n, met: true, evidence: 'a test' });
const approval = { verdict: 'approve', criteria: [met(1), met(2)], findings: [], note: 'fine' };
const finding = { severity: 'major', file: 'a.ts', line: 3, quote: 'if (x) {', message: 'Wrong.' };
const json = JSON.stringify;
const { parse } = verdictFormat(2);

describe('reading a verdict', () => {
  it.each([
    ['alone', json(approval)],
    ['indented', json(approval, null, 2)],
    ['in a code fence', `Here it is:\n\`\`\`json\n${json(approval)}\n\`\`\`\nDone.`],
    ['after log lines', `{"level":"info"}\nreading { "half\n${json(approval)}\n`],
    ['after a garbled attempt', `{"verdict": "approve",}\n${json(approval)}`],
    ['said twice', `${json(approval)}\n${json(approval, null, 1)}`],
  ])('finds it %s', (_, text) => {
    expect(parse(text)).toEqual({ ok: true, value: approval });
  });

  it.each([
    '{"verdict":"changes-requested",}',
    '{"verdict":"changes-req',
    '{"verdict":"changes-requested","note":"a "b""}',
  ])('does not take a draft for the answer when %s follows it', (last) => {
    expect(parse(`Draft: ${json(approval)}\nFinal: ${last}`)).toMatchObject({ ok: false });
  });

  it('takes null as absent, and keeps braces inside text', () => {
    const findings = [finding, { severity: 'minor', file: null, line: null, quote: null, message: '}"{' }];
    expect(parse(json({ verdict: 'changes-requested', findings }))).toEqual({
      ok: true,
      value: {
        verdict: 'changes-requested',
        criteria: [],
        findings: [finding, { severity: 'minor', message: '}"{' }],
        note: '',
      },
    });
  });

  it.each([
    ['nothing', ' \n', 'no answer'],
    ['prose', 'I approve, LGTM', 'no JSON'],
    ['cut-off JSON', json(approval).slice(0, -9), 'no JSON'],
    ['an unknown word', json({ ...approval, verdict: 'lgtm' }), '"verdict" is invalid'],
    ['"true" as text', json({ ...approval, criteria: [{ n: 1, met: 'true' }] }), 'criteria.0.met'],
    ['an unknown severity', json({ ...approval, findings: [{ ...finding, severity: 'nit' }] }), 'severity'],
    ['a skipped criterion', json({ ...approval, criteria: [met(1)] }), '1 of 2 criteria'],
    ['a repeated criterion', json({ ...approval, criteria: [met(1), met(1)] }), 'twice'],
    ['an invented criterion', json({ ...approval, criteria: [met(1), met(3)] }), 'criterion 3'],
    ['a rejection with no cause', json({ verdict: 'changes-requested' }), 'names none'],
    ['two verdicts', json({ verdict: 'changes-requested', note: 'no' }) + json(approval), 'several'],
    ['a verdict inside another object', json({ quoted: approval }), 'no JSON'],
    [
      'too many findings',
      json({ ...approval, findings: Array(MAX_FINDINGS + 1).fill(finding) }),
      'more than',
    ],
    ['too much text', json(approval) + ' '.repeat(MAX_REPLY), 'longer than'],
    ['endless open braces', '{"a":'.repeat(150_000), 'no JSON'],
  ])('refuses %s', (_, text, problem) => {
    expect(parse(text)).toEqual({ ok: false, problem: expect.stringContaining(problem) });
  });

  it('cuts an overlong text instead of losing the verdict', () => {
    expect(parse(json({ ...approval, note: 'x'.repeat(50_000) })).value.note).toHaveLength(MAX_TEXT);
  });
});

it.each([verdictFormat(1), reportFormat(true), scoreFormat])(
  'offers a strict JSON schema',
  ({ jsonSchema }) => {
    const objects = [];
    json(jsonSchema, (_, value) => (value?.properties && objects.push(value), value));
    expect(jsonSchema).not.toHaveProperty('$schema');
    expect(objects.length).toBeGreaterThan(1);
    for (const each of objects) {
      expect(each).toMatchObject({ required: Object.keys(each.properties), additionalProperties: false });
    }
  },
);

describe("a specialist's report", () => {
  const report = json({
    verdict: 'approve',
    findings: [
      { ...finding, scenario: 'A guest sends id=1.' },
      { ...finding, scenario: ' ' },
      { ...finding, scenario: null },
    ],
  });

  it('holds findings and no verdict', () => {
    expect(reportFormat(false).parse(report).value).toEqual({
      findings: [{ ...finding, message: 'Wrong. Scenario: A guest sends id=1.' }, finding, finding],
    });
  });

  it('loses findings with an empty scenario where one is needed', () => {
    expect(reportFormat(true).parse(report).value.findings).toHaveLength(1);
  });
});

describe('choosing a reviewer', () => {
  const a = { name: 'a', vendor: 'Acme' };
  const b = { name: 'b', vendor: 'bolt' };
  const absent = { name: 'c', vendor: 'core', unavailable: 'is not installed' };

  it('passes over the first choice for another vendor', () => {
    expect(chooseReviewer([a, absent, b], ['acme'], 'forbid')).toEqual({ ok: true, reviewer: b });
  });

  it('keeps the first choice when no agent wrote the change', () => {
    expect(chooseReviewer([a, b], [], 'forbid')).toEqual({ ok: true, reviewer: a });
  });

  it('falls back with a reason, unless that is forbidden', () => {
    expect(chooseReviewer([a, absent], ['acme'], 'allow')).toEqual({
      ok: true,
      reviewer: a,
      fallback: 'no other vendor is available (c is not installed)',
    });
    expect(chooseReviewer([a, absent], ['acme'], 'forbid').reasons[0].code).toBe('same-vendor');
  });

  it('counts both vendors as authors after a hand-over, and prefers the earlier', () => {
    expect(chooseReviewer([a, b], ['bolt', 'acme'], 'allow')).toMatchObject({
      reviewer: b,
      fallback: expect.any(String),
    });
  });

  it('says why nobody can review', () => {
    expect(chooseReviewer([absent], [], 'allow').reasons[0].message).toContain('c is not installed');
  });
});

it.each([
  [[89], undefined],
  [[90], 'first score'],
  [[50, 53], undefined],
  [[50, 52], 'under 3'],
  [[50, 40], 'under 3'],
  [[50, 60, 70], undefined],
  [[50, 60, 70, 80], '3 rounds'],
])('bounds refining after scores %j', (scores, why) => {
  expect(whyStopRefining(scores)).toEqual(why && expect.stringContaining(why));
});
