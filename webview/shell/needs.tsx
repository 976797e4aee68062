import type { ReactNode } from 'react';
import { plural, type Need } from '../../src/protocol';
import { NEED_LOOKS } from '../../src/wording';
import { act } from '../act';
import { Icon } from '../controls';
import { Elapsed } from '../elapsed';
import { board, useRepositoryName } from '../state/board';
import { announce } from '../state/feedback';
import { place } from '../state/place';
import { useStore } from '../state/store';
import { numeral } from '../words';

function attend({ key }: Need): void {
  place.set({ cursor: key });
  void act(key, { do: 'attend' });
}

/** Goes to the item after the card under the cursor, or else to the first. */
export function attendNext(): void {
  const { items } = board.get().needs;
  const need = items[(items.findLastIndex(({ key }) => key === place.get().cursor) + 1) % items.length];
  announce(need ? `${need.id}: ${need.summary}` : 'Nothing needs you.');
  if (need) attend(need);
}

function Item({ need }: { need: Need }): ReactNode {
  const { label = need.summary, icon, tone } = NEED_LOOKS[need.kind];
  const repository = useRepositoryName(useStore(board, ({ cards }) => cards.byKey.get(need.key)?.repo));
  const blocks =
    need.blocks > 0 ? `\nBlocks ${need.blocks >= 100 ? 'at least ' : ''}${plural(need.blocks, 'task')}` : '';
  return (
    <li>
      <button
        type="button"
        data-need={need.kind}
        title={`${need.title}\n${need.summary}${blocks}`}
        onClick={() => attend(need)}
      >
        <Icon name={icon} tone={tone} />
        <span className="task-id">{repository ? `${repository} ${need.id}` : need.id}</span>{' '}
        <span className="need-label">{label}</span> {need.since && <Elapsed since={need.since} />}
      </button>
    </li>
  );
}

/** Keeps its height when empty, so that the columns do not jump under the pointer. */
export function NeedsStrip(): ReactNode {
  const { items, total } = useStore(board, (data) => data.needs);
  return (
    <section className="needs" aria-label="Needs me">
      <h2>Needs me</h2>
      {total === 0 ? (
        <span className="muted">Nothing right now.</span>
      ) : (
        <>
          <span className="badge">{numeral(total)}</span>
          <ol>
            {items.map((need) => (
              <Item key={`${need.key} ${need.kind}`} need={need} />
            ))}
          </ol>
          <span className="muted unbroken">
            <kbd>N</kbd> next
          </span>
        </>
      )}
    </section>
  );
}
