import type { ReactNode } from 'react';
import type { TimelineEntry } from '../../src/protocol';
import { act } from '../act';
import { Icon } from '../controls';
import { PaneSection } from './section';

const ICONS: Partial<Record<string, string>> = {
  created: 'add',
  imported: 'cloud-download',
  moved: 'arrow-right',
  'spec-approved': 'check',
  started: 'play',
  submitted: 'send',
  checked: 'beaker',
  reviewed: 'eye',
  raised: 'comment-discussion',
  answered: 'reply',
  attested: 'verified',
  accepted: 'check',
  overridden: 'unlock',
  'pr-opened': 'git-pull-request',
  landed: 'git-merge',
  commit: 'git-commit',
};

const dollars = (amount: number): string => `$${amount.toFixed(2)}`;

function moment(at: string): string {
  return new Date(at).toLocaleString(undefined, { dateStyle: 'medium', timeStyle: 'short' });
}

interface EntryProps {
  cardKey: string;
  entry: TimelineEntry;
  previous: TimelineEntry | undefined;
}

/** Steps come in bursts, so only the first of each minute shows its time. */
function Entry({ cardKey, entry, previous }: EntryProps): ReactNode {
  const { kind, tone, summary, detail, actor, at, costUsd, log, commit } = entry;
  return (
    <li data-kind={kind} title={moment(at)}>
      <Icon name={ICONS[kind] ?? 'circle-small-filled'} tone={tone} />
      <div>
        <div>
          <strong>{actor}</strong> {summary}
        </div>
        {detail && <div className="entry-detail muted">{detail}</div>}
        <div className="entry-facts muted">
          {(!previous || moment(previous.at) !== moment(at)) && <time dateTime={at}>{moment(at)}</time>}
          {costUsd !== undefined && <span>{dollars(costUsd)}</span>}
          {log && (
            <button type="button" className="link" onClick={() => void act(cardKey, { do: 'open-log', log })}>
              Open log
            </button>
          )}
          {commit && (
            <button
              type="button"
              className="link task-id"
              aria-label={`Open commit ${commit.slice(0, 7)}`}
              onClick={() => void act(cardKey, { do: 'open-commit', commit })}
            >
              {commit.slice(0, 7)}
            </button>
          )}
        </div>
      </div>
    </li>
  );
}

export function TimelineSection({
  cardKey,
  entries,
}: {
  cardKey: string;
  entries: TimelineEntry[];
}): ReactNode {
  const cost = entries.reduce((sum, { costUsd = 0 }) => sum + costUsd, 0);
  return (
    <PaneSection name="timeline" title="Timeline" summary={cost > 0 ? dollars(cost) : undefined} startsOpen>
      {entries.length === 0 ? (
        <p className="muted">Nothing is recorded yet.</p>
      ) : (
        <ol className="timeline">
          {entries.map((entry, index) => (
            <Entry key={index} cardKey={cardKey} entry={entry} previous={entries[index - 1]} />
          ))}
        </ol>
      )}
    </PaneSection>
  );
}
