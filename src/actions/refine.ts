import { fenced } from '../core/agent/template';
import { approvedSpec } from '../core/ledger/history';
import { refuse, type Outcome, type Refusal } from '../core/outcome';
import { scoreFormat, whyStopRefining, type Rewrite, type Scored } from '../core/review/score';
import { rewriteSpec } from '../core/task/rewrite';
import { appendLog } from '../core/task/splice';
import type { Task } from '../core/task/task';
import { oneLine } from '../core/words';
import { ask, type Answer } from '../host/agents/ask';
import { prompt } from '../host/agents/prompts';
import { configuredSeat, findTool, pickTool, seatOf, whyUnavailable, type Tool } from '../host/agents/tools';
import { readTaskText } from '../host/task-files';
import { whyNotWritable } from '../host/commit/readiness';
import type { Workspace } from '../host/workspace';
import { asWorkgate, type Context } from './context';
import { decidePatiently, type Decided } from './decide';
import { situationOf, type Situation } from './situation';

export interface Refined {
  task: Task;
  /** The draft's, then each rewrite's. */
  scores: number[];
  stoppedBecause: string;
  rewritten: boolean;
  /** Of the version that was kept. */
  weakPoints: string[];
  /** The draft's open questions that it no longer has. A person should see that each was really answered. */
  dropped: string[];
}

/** A version of the spec, as the rewrites that lead to it from the draft. */
interface Version {
  rewrites: Rewrite[];
  scored: Scored;
}

function unlessDraft({ task, ledger }: Situation): Refusal | undefined {
  const [problem] = task.problems;
  if (problem)
    return refuse('unreadable', `${task.path}:${problem.line}: ${problem.message}`, 'Mend the file first.');
  if (task.state === 'backlog' && approvedSpec(ledger) === undefined) return undefined;
  const why = task.state === 'backlog' ? 'has an approved spec' : `is in ${task.state}`;
  return refuse(
    'not-a-draft',
    `${task.id} ${why}, and refining touches only drafts.`,
    'Edit the spec by hand, or file a new task.',
  );
}

/** The planner's seat, if its tool can answer a question with no terminal. */
function refiner({ config, root }: Workspace, named: string | undefined): Outcome<{ tool: Tool }> {
  const seated = (['planner', 'reviewer', 'implementer'] as const)
    .flatMap((seat) => configuredSeat(config, seat).tool ?? [])
    .find((name) => {
      const found = findTool(config, name);
      return found.ok && !whyUnavailable(found.tool, 'review', root);
    });
  return pickTool(config, root, 'review', named ?? seated);
}

/** Scores a draft, rewrites it and scores it again, within fixed bounds, and keeps the best version. */
export async function refineTask(
  ctx: Context,
  ref: string,
  options: { tool?: string } = {},
): Promise<Outcome<Refined>> {
  const { ws, signal, progress } = ctx;
  const situation = await situationOf(ws, ref);
  const { task } = situation;
  const obstacle = unlessDraft(situation) ?? (await whyNotWritable(ws, task.id));
  if (obstacle) return obstacle;
  const picked = refiner(ws, options.tool);
  if (!picked.ok) return picked;
  const { tool } = picked;
  const draft = readTaskText(ws.root, task.path) as string;
  const commit = await ws.git.text(['rev-parse', `${ws.config.base ?? 'HEAD'}^{commit}`]);

  const score = (rewrites: Rewrite[]): Promise<Answer<Scored>> => {
    progress?.(rewrites.length === 0 ? 'Scoring the draft' : `Scoring rewrite ${rewrites.length}`);
    const values = { id: task.id, task: fenced(rewrites.reduce(rewriteSpec, draft), 'markdown') };
    const text = prompt('refine', { ...values, schema: JSON.stringify(scoreFormat.jsonSchema) });
    const as = { seat: 'planner', role: 'refine' } as const;
    return ask(ws, {
      tool,
      seat: seatOf(ws.config, 'planner', tool),
      as,
      task: task.id,
      commit,
      prompt: text,
      format: scoreFormat,
      signal,
    });
  };
  const write = (summary: string, entry: string, rewrites: Rewrite[] = []): Promise<Decided> =>
    decidePatiently(asWorkgate(ctx), task.id, (moment) => {
      const { at } = moment.stamp;
      const edit = (text: string): string =>
        appendLog(rewrites.reduce(rewriteSpec, text), {
          at,
          by: `${tool.name} (refine)`,
          text: oneLine(entry),
        });
      const edited = refuse(
        'spec-changed',
        'The spec was edited while it was being refined, so it was left as it is.',
        'Refine it again.',
      );
      return (
        unlessDraft(moment) ??
        (moment.task.specDigest === task.specDigest ? { summary, events: [], edit } : edited)
      );
    });

  const first = await score([]);
  if (!first.ok)
    return refuse(
      'inconclusive',
      `${tool.label} gave no score. ${first.problem}`,
      `See ${first.log}, and try again.`,
    );
  // This commit keeps the draft, even if it was never committed, before a rewrite replaces it.
  const logged = await write(
    'score the draft',
    `the draft scores ${first.value.score}. ${first.value.weakPoints?.join('; ') ?? ''}`,
  );
  if (!logged.ok) return logged;

  const { best, scores, stoppedBecause } = await improve({ rewrites: [], scored: first.value }, score);
  const rewritten = best.rewrites.length > 0;
  const asked = best.rewrites.at(-1)?.openQuestions;
  const dropped = (task.openQuestions ?? []).filter((question) => asked?.includes(question) === false);
  const entry = [
    `scores ${scores.join(', ')}`,
    `kept ${rewritten ? `rewrite ${best.rewrites.length}` : 'the draft'}`,
    stoppedBecause,
    ...dropped.map((question) => `no longer asks "${question}"`),
  ].join('; ');
  const written = scores.length === 1 ? logged : await write('refine the spec', entry, best.rewrites);
  return written.ok
    ? {
        ok: true,
        task: written.task,
        scores,
        stoppedBecause,
        rewritten,
        weakPoints: best.scored.weakPoints ?? [],
        dropped,
      }
    : written;
}

async function improve(
  draft: Version,
  score: (rewrites: Rewrite[]) => Promise<Answer<Scored>>,
): Promise<{ best: Version; scores: number[]; stoppedBecause: string }> {
  const scores = [draft.scored.score];
  for (let best = draft; ;) {
    const bound = whyStopRefining(scores);
    const { rewrite } = best.scored;
    if (bound !== undefined || !rewrite)
      return { best, scores, stoppedBecause: bound ?? 'no rewrite was offered' };
    const rewrites = [...best.rewrites, rewrite];
    const answer = await score(rewrites);
    if (!answer.ok) return { best, scores, stoppedBecause: `a rewrite got no score (${answer.problem})` };
    scores.push(answer.value.score);
    if (answer.value.score > best.scored.score) best = { rewrites, scored: answer.value };
  }
}
