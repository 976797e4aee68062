import * as v from 'valibot';
import { SEVERITIES, type Claim } from '../findings/finding';
import type { VerdictWord } from '../task/task';
import { replyFormat, type ReplyFormat } from './reply';

export const MAX_FINDINGS = 200;
/** Characters of any one text that reach the ledger. */
export const MAX_TEXT = 4000;

export interface Verdict {
  verdict: VerdictWord;
  criteria: { n: number; met: boolean; evidence: string }[];
  findings: Claim[];
  note: string;
}

const text = v.pipe(
  v.string(),
  v.transform((value) => value.trim().slice(0, MAX_TEXT)),
);
const whole = v.pipe(v.number(), v.integer());

const claimFields = {
  severity: v.picklist(SEVERITIES),
  file: v.nullish(text),
  line: v.nullish(whole),
  quote: v.nullish(text),
  message: v.pipe(text, v.nonEmpty()),
};

function claimOf(stated: v.InferOutput<v.ObjectSchema<typeof claimFields, undefined>>): Claim {
  const { severity, message, file, line, quote } = stated;
  return { severity, message, ...(file && { file }), ...(line && { line }), ...(quote && { quote }) };
}

const fewEnough = <T>(): v.CheckAction<T[], string> =>
  v.check((list) => list.length <= MAX_FINDINGS, `more than ${MAX_FINDINGS} findings`);

/** Findings with a check that no JSON schema carries, so that the CLIs get only keywords they all accept. */
function findingsOf<T>(
  finding: v.GenericSchema<unknown, T>,
  toClaims: (stated: T) => Claim[],
): v.GenericSchema<unknown, Claim[]> {
  return v.pipe(
    v.array(finding),
    v.transform((list) => list.flatMap(toClaims)),
    fewEnough<Claim>(),
  );
}

const verdictSchema = v.object({
  verdict: v.picklist(['approve', 'changes-requested']),
  criteria: v.optional(v.array(v.object({ n: whole, met: v.boolean(), evidence: v.optional(text) }))),
  findings: v.optional(findingsOf(v.object(claimFields), (stated) => [claimOf(stated)])),
  note: v.optional(text),
});

/** Why a well-formed verdict still says nothing about a task with this many criteria. */
function senseless({ verdict, criteria, findings, note }: Verdict, count: number): string | undefined {
  const judged = new Set<number>();
  for (const { n } of criteria) {
    if (n < 1 || n > count) return `it judges criterion ${n}, and the task has ${count}`;
    if (judged.has(n)) return `it judges criterion ${n} twice`;
    judged.add(n);
  }
  if (verdict === 'approve') {
    return judged.size < count ? `it approves after judging ${judged.size} of ${count} criteria` : undefined;
  }
  const explained = note || findings.length > 0 || criteria.some(({ met }) => !met);
  return explained ? undefined : 'it requests changes and names none';
}

/** The deciding reviewer's answer, for a task with `count` criteria. */
export function verdictFormat(count: number): ReplyFormat<Verdict> {
  const format = replyFormat('verdict', verdictSchema);
  return {
    jsonSchema: format.jsonSchema,
    parse(reply) {
      const parsed = format.parse(reply);
      if (!parsed.ok) return parsed;
      const { verdict, criteria = [], findings = [], note = '' } = parsed.value;
      const judged = criteria.map(({ n, met, evidence = '' }) => ({ n, met, evidence }));
      const value = { verdict, criteria: judged, findings, note };
      const problem = senseless(value, count);
      return problem ? { ok: false, problem } : { ok: true, value };
    },
  };
}

/**
 * A specialist's answer: findings alone, so a verdict in it is ignored. With `needsScenario`, a finding whose
 * `scenario` was left empty is dropped. A command that prints the plain verdict format has no such field, and
 * its message stands for one.
 */
export function reportFormat(needsScenario: boolean): ReplyFormat<{ findings: Claim[] }> {
  const finding = v.object({ ...claimFields, scenario: v.nullish(text) });
  const findings = findingsOf(finding, ({ scenario, ...stated }) => {
    if (scenario) return [claimOf({ ...stated, message: `${stated.message} Scenario: ${scenario}` })];
    return needsScenario && scenario !== undefined ? [] : [claimOf(stated)];
  });
  return replyFormat('findings', v.object({ findings }));
}
