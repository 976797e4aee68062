import * as v from 'valibot';
import { replyFormat } from './reply';

export const MAX_REFINE_ROUNDS = 3;
const GOOD_ENOUGH = 90;
const MIN_GAIN = 3;

const lines = v.array(v.string());

const scoreSchema = v.object({
  score: v.pipe(v.number(), v.minValue(0), v.maxValue(100)),
  weakPoints: v.optional(lines),
  rewrite: v.nullish(
    v.object({ description: v.string(), criteria: lines, outOfScope: lines, openQuestions: lines }),
  ),
});

/** A draft's score, and a better draft. */
export type Scored = v.InferOutput<typeof scoreSchema>;
export type Rewrite = NonNullable<Scored['rewrite']>;

export const scoreFormat = replyFormat('score', scoreSchema);

/** Why refining ends, given the first draft's score and then each rewrite's. Undefined while it goes on. */
export function whyStopRefining(scores: readonly number[]): string | undefined {
  const [last = 0, previous] = scores.toReversed();
  if (previous === undefined) {
    return last >= GOOD_ENOUGH ? `the first score is ${GOOD_ENOUGH} or more` : undefined;
  }
  if (last - previous < MIN_GAIN) return `the last round gained under ${MIN_GAIN} points`;
  return scores.length > MAX_REFINE_ROUNDS ? `${MAX_REFINE_ROUNDS} rounds are used` : undefined;
}
