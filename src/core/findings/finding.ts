import * as v from 'valibot';

export const SEVERITIES = ['blocker', 'major', 'minor'] as const;
export type Severity = (typeof SEVERITIES)[number];

/** The one shape of a finding, whoever raised it. */
export const findingSchema = v.object({
  /** Derived from what the finding cites, so it is the same in every round and every clone. */
  id: v.string(),
  /** `scope`, `weakened-test`, `conflict`, `link`, `size`, `person`, `reviewer`, or the name of a specialist or review stage. */
  source: v.string(),
  severity: v.picklist(SEVERITIES),
  message: v.string(),
  file: v.optional(v.string()),
  line: v.optional(v.number()),
  quote: v.optional(v.string()),
  citation: v.picklist(['confirmed', 'drifted', 'unanchored', 'missing']),
});

export type Finding = v.InferOutput<typeof findingSchema>;
export type Citation = Finding['citation'];

/** A finding as its author states it, before its citation is checked and it gets an id. */
export type Claim = Pick<Finding, 'severity' | 'message' | 'file' | 'line' | 'quote'>;

export interface Answer {
  kind: 'fixed' | 'dismissed';
  text: string;
  by: string;
}

/** A finding with what became of it. */
export interface TrackedFinding extends Finding {
  /** `accepted` is a scope change that a person let in. `void` cites nothing real, and binds nobody. */
  status: 'open' | 'fixed' | 'dismissed' | 'accepted' | 'void';
  answer?: Answer;
  /** The answer counts only once the deciding reviewer or a person has seen it, and neither has. */
  unseen: boolean;
}

/** `file:line`, or as much of it as the finding has. */
export function placeOf({ file, line }: Pick<Finding, 'file' | 'line'>): string {
  return file === undefined ? '' : `${file}${line === undefined ? '' : `:${line}`}`;
}
