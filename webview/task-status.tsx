import { Fragment, type ReactNode } from 'react';
import { plural, some, type AgentView, type Card, type Insight } from '../src/protocol';
import { Chip, Note } from './controls';
import { Elapsed } from './elapsed';
import { Sentence } from './reasons';
import { useRepositoryName } from './state/board';
import { feedback } from './state/feedback';
import { useStore } from './state/store';
import { type Tone } from './words';

type Look = readonly [label: string, icon: string, tone: Tone];

export const STATE_ICONS: Record<Card['state'], string> = {
  backlog: 'circle-large',
  ready: 'record',
  active: 'play-circle',
  review: 'eye',
  done: 'pass',
};

const AGENT: Record<AgentView['status'], Look> = {
  working: ['Working', 'loading', 'info'],
  'needs-input': ['Needs input', 'bell-dot', 'warning'],
  'asks-person': ['Asks for a person', 'person', 'warning'],
  finished: ['Finished', 'check', 'neutral'],
  failed: ['Failed', 'error', 'bad'],
  'usage-limit': ['Usage limit', 'watch', 'warning'],
};

const UNSUBMITTED: Look = ['Stopped without submitting', 'debug-pause', 'warning'];

type Verdict = NonNullable<Insight['review']>['verdict'];

const VERDICT: Record<Verdict, Look> = {
  approve: ['Approved', 'pass', 'good'],
  'changes-requested': ['Changes requested', 'request-changes', 'bad'],
  inconclusive: ['Review inconclusive', 'question', 'warning'],
};

const OUTDATED_VERDICT: Record<Verdict, Look> = {
  ...VERDICT,
  approve: ['Approval is stale', 'history', 'warning'],
  'changes-requested': ['Reworked since', 'history', 'neutral'],
};

const PRIORITY: Record<NonNullable<Card['priority']>, Look> = {
  critical: ['critical', 'flame', 'bad'],
  high: ['high', 'arrow-up', 'warning'],
  medium: ['medium', 'dash', 'neutral'],
  low: ['low', 'arrow-down', 'neutral'],
};

export function TaskChips({ card }: { card: Card }): ReactNode {
  const priority = card.priority && PRIORITY[card.priority];
  const repository = useRepositoryName(card.repo);
  return (
    <div className="chips">
      {repository && (
        <Chip icon="repo" tone="info" title="Repository">
          {repository}
        </Chip>
      )}
      {priority && (
        <Chip icon={priority[1]} tone={priority[2]} title="Priority">
          {priority[0]}
        </Chip>
      )}
      {card.role && (
        <Chip icon="account" title="Role">
          {card.role}
        </Chip>
      )}
      {card.derived && card.derived !== 'blocked' && (
        <Chip icon={card.derived === 'inbox' ? 'inbox' : 'edit'} title="Short of the ready gate">
          {card.derived}
        </Chip>
      )}
      {card.parent && (
        <Chip icon="type-hierarchy-super" title="Parent">
          {card.parent}
        </Chip>
      )}
      {card.labels.map((label, index) => (
        <Chip key={index} icon="tag" title="Label">
          {label}
        </Chip>
      ))}
      {card.standing?.kind === 'unverified' && (
        <Chip icon="unverified" title="Done before Workgate, or imported">
          unverified
        </Chip>
      )}
    </div>
  );
}

function AgentNotes({
  card: { agent, state },
  insight,
}: {
  card: Card;
  insight: Insight | undefined;
}): ReactNode {
  const isFinished = agent?.status === 'finished';
  // A verdict on the work says already that it was finished.
  if (!agent || (isFinished && state === 'review' && insight?.review && !insight.review.outdated))
    return null;
  const [label, icon, tone] = isFinished && state === 'active' ? UNSUBMITTED : AGENT[agent.status];
  return (
    <>
      <Note icon={icon} tone={tone} title={agent.message}>
        <strong data-agent={agent.status}>{label}</strong>{' '}
        <span className="byline">
          {' '}
          {agent.tool} · <Elapsed since={agent.since} />
        </span>
        {agent.message && <span className="aside">{agent.message}</span>}
      </Note>
      {agent.unguarded && agent.running && (
        <Note icon="unlock" tone="warning" title="Its hooks have not reported in. The done gate still holds.">
          Unguarded
        </Note>
      )}
    </>
  );
}

function ReviewNotes({ insight }: { insight: Insight }): ReactNode {
  const { review, rounds, openFindings, specialists } = insight;
  const look = review && (review.outdated ? OUTDATED_VERDICT : VERDICT)[review.verdict];
  return (
    <>
      {look && (
        <Note icon={look[1]} tone={look[2]}>
          {look[0]}{' '}
          <span className="byline">
            {review.verdict === 'changes-requested' && `round ${rounds.used}/${rounds.max} `}by {review.by}
          </span>
        </Note>
      )}
      {review?.fallback && (
        <Note icon="warning" tone="warning" title={review.fallback}>
          Same-vendor review<span className="aside">{review.fallback}</span>
        </Note>
      )}
      {specialists.map(({ name, why }) => (
        <Note key={name} icon="mortar-board" title={why}>
          {name} woke<span className="aside">{why}</span>
        </Note>
      ))}
      {openFindings > 0 && (
        <Note icon="comment-discussion" tone="warning">
          {plural(openFindings, 'open finding')}
        </Note>
      )}
    </>
  );
}

function Warnings({ insight: { gate, flaky, collisions, pullRequest } }: { insight: Insight }): ReactNode {
  return (
    <>
      {gate?.reasons.some(({ code }) => code === 'spec-changed') && (
        <Note icon="diff" tone="warning">
          Spec changed since approval
        </Note>
      )}
      {gate?.reasons.some(({ code }) => code === 'ledger-damaged') && (
        <Note icon="error" tone="bad">
          Its ledger is damaged<span className="aside">Restore it with git, or review again</span>
        </Note>
      )}
      {pullRequest && (
        <Note icon="git-pull-request" tone="info" title={pullRequest}>
          Waits for its pull request
        </Note>
      )}
      {flaky.length > 0 && (
        <Note icon="beaker" tone="warning" title="Failed, then passed on its one rerun">
          Flaky: {flaky.join(', ')}
        </Note>
      )}
      {collisions.map(({ id, paths }) => (
        <Note key={id} icon="git-compare" tone="warning" title={some(paths, 20)}>
          Collides with <span className="unbroken">{id}</span>
          <span className="aside">{some(paths, 2)}</span>
        </Note>
      ))}
    </>
  );
}

/** The queue's reason for waiting would only repeat what such a card says already. */
function showsWhyItWaits({ state, frozen, blockedBy, agent }: Card, insight: Insight | undefined): boolean {
  const gaveUp = agent !== undefined && ['asks-person', 'failed', 'usage-limit'].includes(agent.status);
  return (
    gaveUp || frozen === true || blockedBy.length > 0 || (state === 'review' && insight?.gate?.ok === true)
  );
}

/** Everything that is happening to a task or holding it up, a line each. */
export function TaskNotes({ card, insight }: { card: Card; insight: Insight | undefined }): ReactNode {
  const pending = useStore(feedback, (state) => state.pending.get(card.key));
  const busy = card.progress?.label ?? pending;
  const open = card.state !== 'done';
  return (
    <div className="notes">
      {card.problem && (
        <Note icon="error" tone="bad">
          <Sentence text={card.problem} />
        </Note>
      )}
      {card.frozen && (
        <Note icon="lock" tone="bad">
          <strong>Frozen</strong> until a person overrides
        </Note>
      )}
      {open && card.blockedBy.length > 0 && (
        <Note icon="circle-slash" tone="warning" title={some(card.blockedBy, 20)}>
          Blocked by{' '}
          {some(card.blockedBy, 2)
            .split(/(?<=,) /)
            .map((part, index) => (
              <Fragment key={index}>
                <span className="unbroken">{part}</span>{' '}
              </Fragment>
            ))}
        </Note>
      )}
      {open && <AgentNotes card={card} insight={insight} />}
      {open && insight && <ReviewNotes insight={insight} />}
      {open && insight && <Warnings insight={insight} />}
      {card.queueWait && !showsWhyItWaits(card, insight) && (
        <Note icon="history" title={card.queueWait}>
          Queued<span className="aside">{card.queueWait}</span>
        </Note>
      )}
      {card.writesWait && (
        <Note icon="debug-pause" tone="warning" title={card.writesWait}>
          Board writes wait<span className="aside">{card.writesWait}</span>
        </Note>
      )}
      {busy && (
        <Note icon="loading" tone="info">
          {busy}…
        </Note>
      )}
    </div>
  );
}
