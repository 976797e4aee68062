import type { Finding } from './findings/finding';
import type { LedgerRecord, RecordOf, Seat, Usage } from './ledger/record';
import { plural, some } from './words';

type Tone = 'neutral' | 'good' | 'bad' | 'warning';

/** One line of "How did this get to done?". `summary` reads on from `actor`. */
export interface Step {
  /** An ISO time. */
  at: string;
  /** A ledger record's type, or `commit`. */
  kind: string;
  actor: string;
  summary: string;
  detail?: string;
  tone: Tone;
  costUsd?: number;
  /** The folder of a check's log, under Workgate's part of git's common directory. */
  log?: string;
  commit?: string;
}

export interface Commit {
  commit: string;
  at: string;
  author: string;
  subject: string;
}

/** What git adds to a ledger. */
export interface History {
  /** The commits of the task's branch. */
  commits: readonly Commit[];
  /** The commit that holds the latest receipt. A record cannot name the commit that it is part of. */
  landing?: string;
}

type Telling = Pick<Step, 'summary'> & Partial<Step>;

function seatName({ tool, vendor, model }: Seat): string {
  return `${tool} (${model === undefined ? vendor : `${vendor}, ${model}`})`;
}

function seconds(ms: number): string {
  return ms < 60_000 ? `${(ms / 1000).toFixed(1)} s` : `${Math.round(ms / 60_000)} min`;
}

function lines(...parts: (string | false | undefined)[]): string | undefined {
  return parts.filter(Boolean).join('\n') || undefined;
}

function withFindings(summary: string, findings: readonly Finding[]): string {
  return findings.length === 0 ? summary : `${summary}, with ${plural(findings.length, 'finding')}`;
}

function spent({ durationMs, inputTokens, outputTokens }: Usage = {}): string {
  return [
    durationMs === undefined ? [] : seconds(durationMs),
    inputTokens === undefined ? [] : `${inputTokens} tokens in`,
    outputTokens === undefined ? [] : `${outputTokens} tokens out`,
  ]
    .flat()
    .join(', ');
}

function checked(run: RecordOf<'checked'>, earlier: readonly LedgerRecord[]): Telling {
  const isFlaky = earlier.some(
    (other) =>
      other.type === 'checked' &&
      other.name === run.name &&
      other.tree === run.tree &&
      (other.outcome === 'failed' || other.outcome === 'timed-out'),
  );
  const results: Record<typeof run.outcome, [string, Tone]> = {
    passed: isFlaky ? ['passed on its rerun (flaky)', 'warning'] : ['passed', 'good'],
    failed: [`failed with exit code ${run.exitCode ?? 'none'}`, 'bad'],
    'timed-out': ['timed out', 'bad'],
    'could-not-run': ['could not run', 'warning'],
  };
  const [result, tone] = results[run.outcome];
  const detail = `${run.command} (${seconds(run.durationMs)})`;
  return { actor: 'workgate', summary: `ran the check "${run.name}": ${result}`, detail, tone, log: run.log };
}

const VERDICTS: Record<RecordOf<'reviewed'>['verdict'], [string, Tone]> = {
  approve: ['approved the work', 'good'],
  'changes-requested': ['requested changes', 'bad'],
  inconclusive: ['reached no verdict', 'warning'],
};

function reviewed(review: RecordOf<'reviewed'>): Telling {
  const { seat, stage, criteria, fallback, usage } = review;
  const [said, tone] = VERDICTS[review.verdict];
  const role = stage === 'person' || stage === 'reviewer' ? '' : ` as ${stage}`;
  const met = criteria.filter((criterion) => criterion.met).length;
  return {
    ...(seat && { actor: seatName(seat) }),
    summary: withFindings(said + role, review.findings),
    detail: lines(
      review.note,
      fallback && `From the author's own vendor: ${fallback}`,
      [criteria.length > 0 && `${met} of ${criteria.length} criteria met`, spent(usage)]
        .filter(Boolean)
        .join(', '),
    ),
    tone,
    costUsd: usage?.costUsd,
  };
}

function raised({ seat, source, why, failure, findings, usage }: RecordOf<'raised'>): Telling {
  if (source === 'person') {
    const places = findings.flatMap(({ file, line }) => (file ? `${file}:${line ?? 1}` : []));
    return { summary: `commented on ${some(places) || 'the change'}`, tone: 'warning' };
  }
  return {
    ...(seat && { actor: seatName(seat) }),
    summary: failure ? `gave no report as ${source}` : withFindings(`reviewed as ${source}`, findings),
    detail: lines(why && `Woken because ${why}`, failure, spent(usage)),
    tone: failure || findings.length > 0 ? 'warning' : 'good',
    costUsd: usage?.costUsd,
  };
}

function landed({ how, author, reviewers, independence, checks }: RecordOf<'landed'>): Telling {
  const names = checks.map(({ name, flaky }) => (flaky ? `${name} (flaky)` : name));
  return {
    summary: how === 'merge' ? 'landed it' : 'finished it: the base held the change already',
    detail: lines(
      `Written by ${author}, reviewed by ${some(reviewers)} (${independence})`,
      names.length > 0 && `Checks on the result: ${names.join(', ')}`,
    ),
    tone: 'good',
  };
}

function tell(record: LedgerRecord, earlier: readonly LedgerRecord[]): Telling {
  switch (record.type) {
    case 'created':
      return { summary: 'created the task' };
    case 'imported':
      return {
        summary: `imported it from ${record.source}${record.done ? ', finished and unverified' : ''}`,
        tone: record.done ? 'warning' : 'neutral',
      };
    case 'renumbered':
      return { summary: `renumbered it from ${record.from} to ${record.to}` };
    case 'mended':
      return { summary: 'mended the ledger', detail: 'No verdict from before this counts.', tone: 'warning' };
    case 'moved':
      return { summary: `moved it from ${record.from} to ${record.to}` };
    case 'spec-approved': {
      const again = earlier.some(({ type }) => type === 'spec-approved');
      return { summary: again ? 'approved the spec again' : 'approved the spec', tone: 'good' };
    }
    case 'started':
      return {
        summary: record.seat ? `gave it to ${seatName(record.seat)}` : 'started it',
        detail: record.branch ? `On ${record.branch}, from ${record.base}` : "In the board's checkout",
      };
    case 'submitted':
      return { summary: withFindings('submitted the work', record.findings) };
    case 'checked':
      return checked(record, earlier);
    case 'reviewed':
      return reviewed(record);
    case 'raised':
      return raised(record);
    case 'answered':
      return { summary: `${record.kind} finding ${record.finding}`, detail: record.text };
    case 'attested':
      return { summary: 'attested to testing it', detail: record.note, tone: 'good' };
    case 'accepted':
      return { summary: `accepted ${some(record.paths)} outside the scope`, tone: 'warning' };
    case 'overridden':
      return {
        summary: `overrode the ${record.lifts.join(' and the ')}`,
        detail: record.reason,
        tone: 'warning',
      };
    case 'pr-opened':
      return { summary: 'opened a pull request', detail: record.url };
    case 'landed':
      return landed(record);
  }
}

/** Oldest first. Records keep their order whatever the clocks that wrote them, and commits fall in between. */
export function timelineOf(records: readonly LedgerRecord[], history: History = { commits: [] }): Step[] {
  const receipt = records.findLast(({ type }) => type === 'landed');
  const pending = history.commits.toSorted((a, b) => Date.parse(a.at) - Date.parse(b.at));
  const commitsUpTo = (time: number): Step[] => {
    const due = pending.findLastIndex(({ at }) => Date.parse(at) <= time) + 1;
    return pending.splice(0, due).map(({ commit, at, author, subject }) => ({
      at,
      kind: 'commit',
      actor: author,
      summary: `committed "${subject}"`,
      tone: 'neutral',
      commit,
    }));
  };

  const started = records.findIndex(({ type }) => type === 'started');
  const start = started >= 0 && records[started + 1]?.type === 'moved' ? started + 1 : started;
  const steps = records.flatMap((record, index): Step[] => [
    // Git counts whole seconds, so a commit can seem older than the start of its task, and the move with it.
    ...(index > start ? commitsUpTo(Date.parse(record.at)) : []),
    {
      at: record.at,
      kind: record.type,
      actor: record.actor.name,
      tone: 'neutral',
      ...tell(record, records.slice(0, index)),
      ...(record === receipt && { commit: history.landing }),
    },
  ]);
  return [...steps, ...commitsUpTo(Infinity)];
}
