import { posix } from 'node:path';
import { cite, withoutDuplicates } from '../core/findings/cite';
import { type Claim, type Finding, placeOf } from '../core/findings/finding';
import { approvalsOf, missingStages } from '../core/gate/approval';
import { withEvents } from '../core/ledger/ledger';
import type { EventOf, LedgerEvent } from '../core/ledger/record';
import { type Outcome, refuse } from '../core/outcome';
import { appendLog, setTicks, stampVerdict } from '../core/task/splice';
import type { Task } from '../core/task/task';
import { oneLine, plural } from '../core/words';
import { inspectWork } from '../host/work/inspect';
import type { Workspace } from '../host/workspace';
import type { Context } from './context';
import { type Decided, decidePatiently, type Decision, type Moment } from './decide';

type Reviewed = EventOf<'reviewed'>;

/** A verdict as it arrives, about the spec and the change that its reviewer was shown. */
export type Review = Omit<Reviewed, 'type' | 'findings'> & { findings: Claim[] };

/** Findings as they arrive with no verdict: from a specialist, or from a `person` as line comments. */
export type Report = Omit<EventOf<'raised'>, 'type' | 'findings'> & { findings: Claim[] };

/** Checks each claim's citation against the reviewed commit, and then against what its change removed. */
async function citeClaims(
  ws: Workspace,
  { commit, from = commit }: { commit: string; from?: string },
  source: string,
  claims: readonly Claim[],
): Promise<Finding[]> {
  const filesOf = ({ file }: Claim): string[] => {
    const path = file && posix.normalize(file.replaceAll('\\', '/'));
    // A reviewer may copy a path from the diff, with its prefix.
    return path ? [path, path.replace(/^[ab]\//, '')] : [];
  };
  // Git would resolve `../` against the checkout instead of calling it missing.
  const files = [...new Set(claims.flatMap(filesOf))].filter((file) => !/^\.\.?(\/|$)/.test(file));
  const names = [commit, from].flatMap((at) => files.map((file) => `${at}:${file}`));
  const texts = new Map((await ws.git.texts(names)).map((text, index) => [names[index], text]));
  const findings = claims.flatMap((claim) => {
    const cited = [commit, from].flatMap((at) =>
      filesOf(claim).map((file) => cite(source, { ...claim, file }, texts.get(`${at}:${file}`))),
    );
    if (cited.length === 0) return cite(source, { ...claim, file: undefined }, undefined);
    return cited.find(({ citation }) => citation !== 'missing') ?? cited.slice(0, 1);
  });
  return withoutDuplicates(findings);
}

/** An approval counts only if it judges every criterion met and raises nothing grave. */
function outcomeOf({ verdict, criteria }: Review, findings: readonly Finding[]): Reviewed['verdict'] {
  if (verdict !== 'approve') return verdict;
  const grave = findings.filter(({ severity }) => severity !== 'minor');
  if (criteria.some(({ met }) => !met) || grave.some(({ citation }) => citation !== 'missing'))
    return 'changes-requested';
  return grave.length > 0 ? 'inconclusive' : 'approve';
}

/** For each of a task's criteria, whether a review finds it met. */
export function ticksOf(task: Task, criteria: Reviewed['criteria']): boolean[] {
  return task.criteria.map((_criterion, index) => criteria.some(({ n, met }) => n === index + 1 && met));
}

export interface Applied {
  task: Task;
  verdict: Reviewed['verdict'];
  findings: Finding[];
  /** The spec or the code changed during the review, so it is on record but ticks nothing. */
  stale: boolean;
}

/**
 * Records a verdict, and shows it in the task file: ticks, Verdict and Log. A reviewer's verdict must come with
 * a `seat` and from Workgate itself, or the gate does not count it. `also` goes into the same commit.
 */
export async function applyReview(
  ctx: Context,
  ref: string,
  review: Review,
  also: (moment: Moment) => LedgerEvent[] = () => [],
): Promise<Outcome<Applied>> {
  const { ws } = ctx;
  const findings = await citeClaims(ws, review, review.stage, review.findings);
  const event: Reviewed = { type: 'reviewed', ...review, findings, verdict: outcomeOf(review, findings) };
  let stale = false;

  const decided = await decidePatiently(ctx, ref, async (moment) => {
    const { task, ledger } = moment;
    if (task.state === 'done')
      return refuse('in-done', `${task.id} is in done.`, 'Move it back to review first.');
    const work = await inspectWork(ws, task, ledger);
    stale = task.specDigest !== event.spec || work.kind === 'unknown' || work.code !== event.code;
    if (event.verdict === 'approve' && !stale && ticksOf(task, event.criteria).includes(false))
      event.verdict = 'inconclusive';
    return decisionFor(moment, [...also(moment), event], event, stale, ws.config.reviewChain);
  });
  return decided.ok ? { ok: true, task: decided.task, verdict: event.verdict, findings, stale } : decided;
}

function decisionFor(
  { task, ledger, stamp }: Moment,
  events: LedgerEvent[],
  review: Reviewed,
  stale: boolean,
  chain: string[],
): Decision {
  const { verdict, seat, stage, note, findings } = review;
  const [by, commit] = [seat ? `${seat.tool} (${stage})` : stamp.actor.name, review.commit.slice(0, 7)];
  const approvals = approvalsOf(withEvents(ledger, events, stamp), review.spec, review.code);
  const decides =
    verdict === 'changes-requested' ||
    (verdict === 'approve' && !stale && missingStages(approvals, chain).length === 0);
  const entry = [
    `${verdict} at ${commit}`,
    stale && 'stale on arrival',
    findings.length > 0 && plural(findings.length, 'finding'),
    note,
  ];
  const listed = findings.map((finding) =>
    oneLine(`${finding.id} ${finding.severity} ${placeOf(finding)}: ${finding.message}`),
  );

  const edit = (text: string): string => {
    const logged = appendLog(text, { at: stamp.at, by, text: oneLine(entry.filter(Boolean).join('; ')) });
    if (!decides) return logged;
    const ticked = stale
      ? logged
      : setTicks(logged, 'criteria', new Map(ticksOf(task, review.criteria).entries()));
    const headline = `${verdict} (${by}, ${stamp.at.slice(0, 10)}, commit ${commit})`;
    return stampVerdict(ticked, headline, [note, ...listed].filter(Boolean).join('\n\n'));
  };
  return { summary: `${verdict} by ${by}`, events, edit };
}

/** Records findings that come with no verdict, each report's citations checked, in one commit. */
export async function raiseFindings(ctx: Context, ref: string, reports: readonly Report[]): Promise<Decided> {
  const events = await Promise.all(
    reports.map(async (report): Promise<LedgerEvent> => ({
      type: 'raised',
      ...report,
      findings: await citeClaims(ctx.ws, report, report.source, report.findings),
    })),
  );
  const summary = `findings from ${reports.map(({ source }) => source).join(', ')}`;
  return decidePatiently(ctx, ref, () => (events.length > 0 ? { summary, events } : undefined));
}
