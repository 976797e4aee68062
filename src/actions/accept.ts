import { findingsOf } from '../core/gate/subject';
import { matcher } from '../core/globs';
import { refuse } from '../core/outcome';
import { some } from '../core/words';
import { type Context, unlessConfirmed } from './context';
import type { Decided } from './decide';
import { recordJudgment, underJudgment } from './judgment';

const WHAT = 'Accepting a change outside scope';

/** Lets in changed paths that are out of bounds. A folder or glob stands for those that it matches now, and no later ones. */
export async function acceptPaths(ctx: Context, ref: string, wanted: readonly string[]): Promise<Decided> {
  const found = await underJudgment(ctx, ref, WHAT);
  if (!found.ok) return found;
  const { id } = found.subject.task;
  const strays = findingsOf(found.subject).flatMap(({ source, status, file }) =>
    source === 'scope' && status === 'open' ? (file ?? []) : [],
  );
  const paths = [
    ...new Set(wanted.flatMap((each) => (strays.includes(each) ? [each] : strays.filter(matcher([each]))))),
  ];
  if (paths.length === 0) {
    const fix = strays.length > 0 ? `These are: ${some(strays)}.` : 'Nothing is waiting to be accepted.';
    return refuse(
      'nothing-to-accept',
      `${some(wanted)} is not a change of ${id} that is out of bounds.`,
      fix,
    );
  }
  const refusal = await unlessConfirmed(ctx, WHAT, `Let ${id} change ${some(paths, 20)}?`);
  return (
    refusal ??
    recordJudgment(ctx, ref, { type: 'accepted', paths }, 'accept changes outside scope', some(paths, 20))
  );
}
