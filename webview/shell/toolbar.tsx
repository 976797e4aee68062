import { useMemo, type ReactNode } from 'react';
import type { RepositoryView } from '../../src/protocol';
import { Button, Field, Icon, IconButton, Select, SmallButton } from '../controls';
import { ask } from '../channel';
import { board, useTrusted } from '../state/board';
import { FACETS, facetValues, type Facet } from '../state/cards';
import { announceRefusal, setRefusal, WHOLE_BOARD } from '../state/feedback';
import { place, type Place } from '../state/place';
import { useStore } from '../state/store';
import { capitalised } from '../words';

export const VIEWS: { view: Place['view']; icon: string }[] = [
  { view: 'board', icon: 'project' },
  { view: 'graph', icon: 'type-hierarchy-sub' },
  { view: 'flow', icon: 'graph' },
];

const MENU_FACETS = FACETS.filter((facet) => facet !== 'repo');

function setFilter(facet: Facet, value: string): void {
  place.set({ filters: { ...place.get().filters, [facet]: value || undefined } });
}

function FacetMenu({ facet }: { facet: Facet }): ReactNode {
  const cards = useStore(board, (data) => data.cards.sorted);
  const chosen = useStore(place, ({ filters }) => filters[facet]);
  const present = useMemo(() => facetValues(cards, facet), [cards, facet]);
  const values = chosen === undefined || present.includes(chosen) ? present : [chosen, ...present];
  return (
    <Select
      label={capitalised(facet)}
      value={chosen ?? ''}
      options={[['', 'Any'], ...values.map((value) => [value, value] as const)]}
      onChange={(value) => setFilter(facet, value)}
    />
  );
}

async function setQueues(repos: RepositoryView[], run: boolean): Promise<void> {
  const asked = repos.filter(({ queueRunning }) => queueRunning !== run);
  const answers = await Promise.all(asked.map(({ id }) => ask({ type: 'queue', repo: id, run })));
  const reasons = answers.flatMap((answer) => answer.reasons);
  const refusal = { heading: `Cannot ${run ? 'run' : 'stop'} the queue`, reasons };
  setRefusal(WHOLE_BOARD, refusal);
  if (reasons.length > 0) announceRefusal(WHOLE_BOARD, refusal);
}

interface Props {
  repos: RepositoryView[];
  /** Those that pass the repository filter. */
  shown: RepositoryView[];
}

export function Toolbar({ repos, shown }: Props): ReactNode {
  const current = useStore(place, (at) => at.view);
  const query = useStore(place, (at) => at.query);
  const order = useStore(place, (at) => at.order);
  const filters = useStore(place, (at) => at.filters);
  const filtersShown = useStore(place, (at) => at.filtersShown) && current !== 'flow';
  const trusted = useTrusted();
  const active = MENU_FACETS.filter((facet) => filters[facet] !== undefined).length;
  const running = shown.some(({ queueRunning }) => queueRunning);
  return (
    <header className="toolbar">
      <div className="tool-row">
        <nav className="views" aria-label="Views">
          {VIEWS.map(({ view, icon }) => (
            <button
              key={view}
              type="button"
              aria-pressed={view === current}
              title={capitalised(view)}
              onClick={() => place.set({ view })}
            >
              <Icon name={icon} />
              <span>{capitalised(view)}</span>
            </button>
          ))}
        </nav>
        {current !== 'flow' && (
          <div className="search" role="search">
            <Field
              bare
              id="search"
              icon="search"
              label="Search tasks"
              placeholder="Search tasks"
              value={query}
              onChange={(value) => place.set({ query: value })}
            />
            <IconButton
              icon={active > 0 ? 'filter-filled' : 'filter'}
              label={active > 0 ? `Filters (${active} on)` : 'Filters'}
              expanded={filtersShown}
              onClick={() => place.set({ filtersShown: !filtersShown })}
            />
            {current === 'board' && (
              <IconButton
                icon="sort-precedence"
                label="Order by priority"
                pressed={order === 'priority'}
                onClick={() => place.set({ order: order === 'id' ? 'priority' : 'id' })}
              />
            )}
          </div>
        )}
        {repos.length > 1 && (
          <Select
            label="Repository"
            value={filters.repo ?? ''}
            options={[['', 'All'], ...repos.map(({ id, name }) => [id, name] as const)]}
            onChange={(value) => setFilter('repo', value)}
          />
        )}
        <div className="buttons">
          <Button
            icon={running ? 'debug-stop' : 'run-all'}
            disabled={!trusted}
            onClick={() => void setQueues(shown, !running)}
          >
            {running ? 'Stop queue' : 'Run queue'}
          </Button>
          <Button primary icon="add" disabled={!trusted} onClick={() => place.set({ dialog: 'new-task' })}>
            New task
          </Button>
          <IconButton
            icon="keyboard"
            label="Keyboard shortcuts"
            onClick={() => place.set({ dialog: 'keys' })}
          />
        </div>
      </div>
      {filtersShown && (
        <div className="tool-row" role="group" aria-label="Filter by">
          {MENU_FACETS.map((facet) => (
            <FacetMenu key={facet} facet={facet} />
          ))}
          <SmallButton icon="clear-all" onClick={() => place.set({ filters: {}, query: '' })}>
            Clear
          </SmallButton>
        </div>
      )}
    </header>
  );
}
