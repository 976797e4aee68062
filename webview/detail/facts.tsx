import type { ReactNode } from 'react';
import type { Card, Detail } from '../../src/protocol';
import { Icon } from '../controls';
import { openTask } from '../navigate';
import { board } from '../state/board';
import { useStore } from '../state/store';
import { STATE_ICONS } from '../task-status';
import { numeral } from '../words';

const MOST_LINKS = 12;

/** Where a task may write, and the tasks that it is tied to, each with its column. */
export function Facts({
  card,
  detail: { scope, dependsOn, branch },
}: {
  card: Card;
  detail: Detail;
}): ReactNode {
  const neighbours = useStore(board, ({ cards }) => cards.sorted).filter(({ repo }) => repo === card.repo);
  const idsOf = (matches: (other: Card) => boolean): string[] =>
    neighbours.filter(matches).map(({ id }) => id);
  const link = (id: string, index: number): ReactNode => {
    const other = neighbours.find((each) => each.id === id);
    return (
      <button
        key={index}
        type="button"
        className="link"
        title={other && `${other.title}\nIn ${other.state}`}
        onClick={() => openTask(card.key, id)}
      >
        {other && <Icon name={STATE_ICONS[other.state]} tone={other.state === 'done' ? 'good' : 'neutral'} />}
        {id}
      </button>
    );
  };
  const links = (ids: string[]): ReactNode[] => [
    ...ids.slice(0, MOST_LINKS).map(link),
    ...(ids.length > MOST_LINKS ? [`and ${numeral(ids.length - MOST_LINKS)} more`] : []),
  ];
  const code = (text: string, index: number): ReactNode => <code key={index}>{text}</code>;
  const facts = Object.entries({
    Scope: scope.map(code),
    'Depends on': dependsOn.map(link),
    Blocks: links(idsOf(({ blockedBy }) => blockedBy.includes(card.id))),
    'Part of': links(card.parent === undefined ? [] : [card.parent]),
    'Sub-tasks': links(idsOf(({ parent }) => parent === card.id)),
    Branch: (branch ? [branch] : []).map(code),
  }).filter(([, values]) => values.length > 0);
  return (
    <dl className="facts">
      {facts.map(([name, values]) => (
        <div key={name}>
          <dt>{name}</dt>
          <dd>{values}</dd>
        </div>
      ))}
    </dl>
  );
}
