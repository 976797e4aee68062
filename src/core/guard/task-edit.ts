import type { Reason } from '../gate/reason';
import { readFrontMatter } from '../task/front-matter';
import { blocksOf, outlineOf } from '../task/outline';
import type { Task } from '../task/task';
import { denials } from './denials';

/** A task file as it was read. */
export interface Version {
  task: Task;
  text: string;
}

/**
 * Whether a person has stood behind the spec as it is. A board that Workgate adopted has no records,
 * and there a task's leaving the backlog says so.
 */
export function isSettled(task: Task, approvedSpec: string | undefined): boolean {
  return task.state !== 'backlog' || approvedSpec === task.specDigest;
}

function verdictText({ task, text }: Version): string {
  const blocks = blocksOf(outlineOf(text.slice(readFrontMatter(text).bodyStart)), 'verdict');
  return [task.verdict ?? '', ...blocks.map((block) => block.text)].join(' ').replace(/\s+/g, ' ').trim();
}

/** What a person approves with a spec, beyond its digest. */
function terms({ id, role, dependsOn, parent, risk, parallelizable, worktree }: Task): string {
  return JSON.stringify([id, role, dependsOn.toSorted(), parent, risk, parallelizable, worktree]);
}

/** Why an agent may not turn one version of a task into another. `before` is absent for a new file. */
export function taskEditReasons(
  before: Version | undefined,
  after: Version,
  approvedSpec: string | undefined,
): Reason[] {
  const { id, criteria, specDigest, verdict } = after.task;
  const settled = before ? isSettled(before.task, approvedSpec) : approvedSpec !== undefined;
  const reasons: Reason[] = [];

  // A draft may be rewritten whole, template wording and all, so long as it claims no verdict.
  const verdictChanged =
    before && settled
      ? verdictText(before) !== verdictText(after)
      : verdict !== null && verdict !== before?.task.verdict;
  if (verdictChanged) reasons.push(denials.verdict(id));

  const ticked = (task: Task | undefined): string[] =>
    task?.criteria.flatMap((box) => (box.checked ? box.text : [])) ?? [];
  const ticks = (task: Task): string =>
    task.criteria
      .map((box) => Number(box.checked))
      .join('')
      .replace(/0+$/, '');
  const ticksChanged =
    before && settled
      ? ticks(before.task) !== ticks(after.task)
      : criteria.some((box) => box.checked && !ticked(before?.task).includes(box.text));
  if (ticksChanged) reasons.push(denials.ticks(id));

  const specChanged = specDigest !== before?.task.specDigest && specDigest !== approvedSpec;
  if (settled && (specChanged || (before && terms(before.task) !== terms(after.task))))
    reasons.push(denials.spec(before?.task.id ?? id));
  return reasons;
}
