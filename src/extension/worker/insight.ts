import { specChange } from '../../actions/show';
import { subjectOnPaper } from '../../actions/situation';
import { readTimeline } from '../../actions/timeline';
import { awaitedPullRequest } from '../../core/attention';
import type { Entry } from '../../core/board';
import { needsWork } from '../../core/gate/judge';
import { findingsOf, type Subject } from '../../core/gate/subject';
import { allOf, checkResults, lastOf, receiptOf, rejectedRounds, since } from '../../core/ledger/history';
import type { RecordOf } from '../../core/ledger/record';
import { bodyOf } from '../../core/task/spec';
import { nextState } from '../../core/task/task';
import { timelineOf } from '../../core/timeline';
import type { Detail, Insight } from '../../protocol';
import { revisionOf } from '../revision';
import type { TaskFile } from './board-files';
import { configOrDefaults, ledgerOrNone } from './overview';
import type { Reader } from './reader';

/** As much as can be known. Where something cannot be read, the gate says so and the rest is still shown. */
async function subjectToShow(reader: Reader, entry: Entry): Promise<Subject> {
  try {
    return await reader.inspector.subject(entry, needsWork(nextState(entry.state) ?? 'backlog'));
  } catch {
    const { ws, board } = reader;
    return subjectOnPaper(
      { task: entry.task(), ledger: ledgerOrNone(ws, entry.id), board },
      configOrDefaults(ws),
    );
  }
}

/** The task has moved on since this verdict. */
function isOutdated(review: RecordOf<'reviewed'>, { task, ledger, work }: Subject): boolean {
  const isResubmitted =
    lastOf(
      since(ledger, (record) => record === review),
      'submitted',
    ) !== undefined;
  return (
    review.spec !== task.specDigest ||
    (work.kind === 'known' && review.code !== work.code) ||
    (review.verdict === 'changes-requested' && isResubmitted)
  );
}

export async function insightOf(reader: Reader, entry: Entry, known?: Subject): Promise<Insight> {
  const subject = known ?? (await subjectToShow(reader, entry));
  const { ledger, config, work } = subject;
  const to = nextState(entry.state);
  const gate = to && (await reader.inspector.gate(entry, to));
  // No verdict in a damaged ledger counts.
  const review = ledger.damage.length > 0 ? undefined : lastOf(ledger, 'reviewed');
  const checked = work.kind === 'known' ? checkResults(ledger, config.checks, work.tree) : [];
  const flaky =
    receiptOf(ledger)?.checks.filter((check) => check.flaky) ??
    checked.flatMap(({ check, status }) => (status === 'flaky' ? check : []));
  const code = work.kind === 'known' ? work.code : review?.code;
  const woken = allOf(ledger, 'raised').flatMap((report) =>
    report.why !== undefined && report.code === code ? [[report.source, report.why] as const] : [],
  );
  return {
    key: reader.keyOf(entry),
    gate,
    pullRequest: awaitedPullRequest({ ledger, config, gate }),
    review: review && {
      verdict: review.verdict,
      by: review.seat?.tool ?? review.actor.name,
      fallback: review.fallback,
      criteria: review.criteria,
      outdated: entry.state !== 'done' && isOutdated(review, subject),
    },
    rounds: { used: rejectedRounds(ledger), max: config.maxRounds },
    openFindings: findingsOf(subject).filter(({ status }) => status === 'open').length,
    specialists: Array.from(new Map(woken), ([name, why]) => ({ name, why })),
    flaky: flaky.map(({ name }) => name),
    collisions: reader.inspector.collisionsOf(entry.id),
  };
}

export async function detailOf(reader: Reader, { entry, text }: TaskFile): Promise<Detail> {
  const { ws, usesGit } = reader;
  const subject = await subjectToShow(reader, entry);
  const { task, ledger, config, work } = subject;
  const [insight, timeline, edit] = await Promise.all([
    insightOf(reader, entry, subject),
    usesGit ? readTimeline(ws, task.id) : timelineOf(ledger.records),
    usesGit ? specChange(ws, subject) : undefined,
  ]);
  const known = work.kind === 'known' ? work : undefined;
  return {
    insight,
    path: task.path,
    body: bodyOf(text),
    criteria: task.criteria,
    scope: task.scope,
    dependsOn: task.dependsOn,
    branch: known?.branch ?? lastOf(ledger, 'started')?.branch,
    hasChange: known
      ? known.paths.length + known.uncommitted.length > 0
      : usesGit && Boolean(receiptOf(ledger)),
    revision: revisionOf({ spec: task.specDigest, code: known?.code }),
    attests: config.checks.length === 0,
    specChange: edit && { approved: edit.before, current: edit.after },
    findings: findingsOf(subject),
    timeline,
  };
}
