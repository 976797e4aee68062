import type { TrackedFinding } from '../core/findings/finding';
import { answerDigests } from '../core/findings/track';
import { judge } from '../core/gate/judge';
import { command, type KnownWork } from '../core/gate/subject';
import { isGreen, lastOf } from '../core/ledger/history';
import type { Ledger } from '../core/ledger/ledger';
import type { EventOf, Seat, Usage } from '../core/ledger/record';
import { refuse, type Outcome } from '../core/outcome';
import type { ReplyFormat } from '../core/review/reply';
import { authorVendors, hasReported, rerollReason, stagesToRun } from '../core/review/round';
import { wakeSpecialists, type Woken } from '../core/review/specialists';
import { reportFormat, verdictFormat } from '../core/review/verdict';
import type { Task } from '../core/task/task';
import { ask, type Answer } from '../host/agents/ask';
import { prompt, requireRole } from '../host/agents/prompts';
import { findReviewer, findSpecialist, type Reviewer } from '../host/agents/reviewers';
import { whyNotWritable } from '../host/commit/readiness';
import { tryLock } from '../host/lock';
import { applyReview, raiseFindings } from './apply-review';
import { asWorkgate, moverOf, unlessHuman, type Context } from './context';
import { reviewPrompts, type ReviewPrompt } from './review-prompt';
import { showTask, type Shown } from './show';
import { situationOf } from './situation';
import { enterReview } from './submit';

type ReviewVerdict = EventOf<'reviewed'>['verdict'];

/** What one specialist, or one stage of the chain, came back with. */
export interface Opinion {
  role: string;
  seat: Seat;
  /** A specialist has none, unless it failed. */
  verdict?: ReviewVerdict;
  /** What woke a specialist. */
  why?: string;
  fallback?: string;
  note: string;
  usage: Usage;
  log: string;
}

export interface Reviewed {
  task: Task;
  verdict: ReviewVerdict;
  /** The spec or the code changed during the review, so an approval does not count. */
  stale: boolean;
  note: string;
  opinions: Opinion[];
  /** The findings that wait for an answer, whoever raised them, and this round's that cite nothing real. */
  findings: TrackedFinding[];
}

/** One review of one change. */
interface Round {
  ctx: Context;
  shown: Shown;
  work: KnownWork;
  promptFor: ReviewPrompt;
  named: string | undefined;
  spent: Set<string>;
  opinions: Opinion[];
}

/**
 * Checks first, then the specialists that the change wakes, then each stage of the review chain until one does
 * not approve. Every verdict is recorded, so a rejection or an inconclusive review is an outcome, not a refusal.
 */
export async function reviewTask(
  ctx: Context,
  ref: string,
  { tool }: { tool?: string } = {},
): Promise<Outcome<Reviewed>> {
  const { ws } = ctx;
  const obstacle =
    (await whyNotWritable(ws, ref)) ??
    (tool === undefined ? undefined : unlessHuman(ctx, 'Choosing the reviewer'));
  if (obstacle) return obstacle;
  const { task } = await situationOf(ws, ref);
  if (task.state === 'done')
    return refuse(
      'in-done',
      `${task.id} is done.`,
      `To review it again, first run ${command('move', task, 'review')}.`,
    );

  // Two reviews at once would be two rolls of the dice.
  const release = tryLock(ws.stateDir, `review-${task.id}`);
  if (!release)
    return refuse('review-running', `${task.id} is being reviewed already.`, 'Wait for that verdict.');
  try {
    const ready = await afterChecks(ctx, task.id);
    if (!ready.ok) return ready;
    const { shown, work } = ready;
    const promptFor = await reviewPrompts(ws, shown, work);
    return await runRound({
      ctx: asWorkgate(ctx),
      shown,
      work,
      promptFor,
      named: tool,
      spent: new Set(),
      opinions: [],
    });
  } finally {
    release();
  }
}

/** Takes the task through the review gate, unless this very code has been through it. */
async function afterChecks(
  ctx: Context,
  id: string,
  entered = false,
): Promise<Outcome<{ shown: Shown; work: KnownWork }>> {
  const shown = await showTask(ctx, id);
  const { task, ledger, work, checks } = shown;
  const isThrough = task.state === 'review' && work.kind === 'known' && checks.every(isGreen);
  if (work.kind === 'known') {
    const reroll = rerollReason(shown, work);
    const { reasons } = judge(shown, { to: 'review', by: moverOf(ctx.caller) });
    if (reroll || (isThrough && reasons.length > 0))
      return { ok: false, reasons: [...reasons, ...(reroll ? [reroll] : [])] };
    if (isThrough && lastOf(ledger, 'submitted')?.code === work.code) return { ok: true, shown, work };
  }
  if (entered) return refuse('changed-meanwhile', 'The task changed while its checks ran.', 'Try again.');
  const moved = await enterReview(ctx, id);
  return moved.ok ? afterChecks(ctx, id, true) : moved;
}

async function runRound(round: Round): Promise<Outcome<Reviewed>> {
  const { ctx, shown, work, opinions } = round;
  const { task, ledger, config } = shown;
  const woken = wakeSpecialists(config.specialists, task, work.paths).filter(
    ({ name }) => !hasReported(ledger, name, work.code),
  );
  const stages = stagesToRun(shown, work);
  for (const role of [...woken.map(({ name }) => name), ...stages]) requireRole(ctx.ws.root, role);

  const consulted = await consultSpecialists(round, woken);
  if (!consulted.ok) return consulted;
  const failed = opinions.find(({ verdict }) => verdict === 'inconclusive');
  let result: Pick<Reviewed, 'verdict' | 'stale' | 'note'> = {
    verdict: failed ? 'inconclusive' : 'approve',
    stale: false,
    note: failed ? `The ${failed.role} specialist gave no report. ${failed.note}` : '',
  };
  for (const stage of stages) {
    if (result.verdict !== 'approve' || result.stale) break;
    const judged = await runStage(round, stage);
    if (!judged.ok) return judged;
    result = judged;
  }
  const after = await showTask(ctx, task.id);
  const earlier = new Set(shown.findings.map(({ id }) => id));
  const findings = after.findings.filter(
    ({ id, status }) => status === 'open' || (status === 'void' && !earlier.has(id)),
  );
  return { ...result, ok: true, task: after.task, opinions, findings };
}

function reviewerFor({ ctx, shown, named, spent }: Round): Outcome<Reviewer> {
  return findReviewer(ctx.ws, { authors: authorVendors(shown.ledger), named, spent });
}

function inquire<T>(
  round: Round,
  { tool, seat }: Reviewer,
  role: string,
  answer: string,
  format: ReplyFormat<T>,
  ledger: Ledger,
): Promise<Answer<T>> {
  const { ctx, shown, work, promptFor } = round;
  const text = promptFor(role, answer, format.jsonSchema, ledger);
  const about = { task: shown.task.id, commit: work.commit, as: { seat: 'reviewer', role } } as const;
  return ask(ctx.ws, { ...about, tool, seat, prompt: text, format, signal: ctx.signal });
}

async function consultSpecialists(round: Round, woken: Woken[]): Promise<Outcome> {
  const { ctx, shown, work, opinions, spent } = round;
  if (woken.length === 0) return { ok: true };
  const reviewer = reviewerFor(round);
  const specialist = reviewer.ok ? findSpecialist(ctx.ws, reviewer) : reviewer;
  if (!specialist.ok) return specialist;
  const { seat } = specialist;

  ctx.progress?.(`Asking the specialists: ${woken.map(({ name }) => name).join(', ')}`);
  const answers = await Promise.all(
    woken.map(async (each) => {
      const { name, why, needsScenario } = each;
      const wanted = prompt('specialist', { name, why, needsScenario: needsScenario ? 'yes' : '' });
      return {
        ...each,
        answer: await inquire(round, specialist, name, wanted, reportFormat(needsScenario), shown.ledger),
      };
    }),
  );
  const { code, commit, from } = work;
  const recorded = await raiseFindings(
    ctx,
    shown.task.id,
    answers.map(({ name, why, answer }) => ({
      ...{ code, commit, from, source: name, why, seat, usage: answer.usage },
      ...(answer.ok ? answer.value : { findings: [], failure: answer.problem }),
    })),
  );

  const atLimit = answers.filter(({ answer }) => !answer.ok && answer.atLimit);
  if (atLimit.length > 0) spent.add(seat.tool);
  const again = shown.config.seats.specialist === undefined && reviewerFor(round).ok ? atLimit : [];
  for (const { name, why, answer } of answers.filter((each) => !again.includes(each))) {
    const outcome = answer.ok ? { note: '' } : ({ verdict: 'inconclusive', note: answer.problem } as const);
    opinions.push({ role: name, why, seat, usage: answer.usage, log: answer.log, ...outcome });
  }
  return recorded.ok ? consultSpecialists(round, again) : recorded;
}

/** A reviewer at its usage limit gives way to the next. */
async function runStage(
  round: Round,
  stage: string,
): Promise<Outcome<Pick<Reviewed, 'verdict' | 'stale' | 'note'>>> {
  const { ctx, shown, work, opinions, spent } = round;
  const { task } = shown;
  const reviewer = reviewerFor(round);
  if (!reviewer.ok) return reviewer;
  const { tool, seat, fallback } = reviewer;

  ctx.progress?.(`${tool.label} is reviewing${stage === 'reviewer' ? '' : ` (${stage})`}`);
  const { ledger } = await situationOf(ctx.ws, task.id);
  const answer = await inquire(
    round,
    reviewer,
    stage,
    prompt('verdict'),
    verdictFormat(task.criteria.length),
    ledger,
  );
  const { usage, log } = answer;
  const said = answer.ok
    ? answer.value
    : { verdict: 'inconclusive' as const, criteria: [], findings: [], note: answer.problem };
  const { code, commit, from } = work;
  const about = { code, commit, from, spec: task.specDigest, seen: answerDigests(ledger) };
  const applied = await applyReview(ctx, task.id, { ...about, ...said, stage, seat, fallback, usage });
  if (!applied.ok) return applied;

  const { verdict, stale } = applied;
  opinions.push({ role: stage, seat, fallback, verdict, note: said.note, usage, log });
  if (!answer.ok && answer.atLimit) {
    spent.add(tool.name);
    if (reviewerFor(round).ok) return runStage(round, stage);
  }
  return { ok: true, verdict, stale, note: said.note };
}
