import { useEffect, useMemo, type ReactNode } from 'react';
import { plural, type WorkspaceView } from '../../src/protocol';
import { Board } from '../board/board';
import { DetailPane } from '../detail/pane';
import { Flow } from '../flow/flow';
import { DependencyGraph } from '../graph/graph';
import { send } from '../channel';
import { afterPaint } from '../paint';
import { board } from '../state/board';
import { filterCards } from '../state/cards';
import { feedback } from '../state/feedback';
import { place } from '../state/place';
import { useStore } from '../state/store';
import { NeedsStrip } from './needs';
import { NewTask } from './new-task';
import { ShortcutHelp } from './shortcuts';
import { Toolbar } from './toolbar';
import { NoBoard, Notices } from './welcome';
import './shell.css';

function Announcements(): ReactNode {
  const announcements = useStore(feedback, (now) => now.announcements);
  return (
    <div className="unseen" role="log" aria-live="polite" aria-label="Announcements">
      {announcements.map(({ id, text }) => (
        <p key={id}>{text}</p>
      ))}
    </div>
  );
}

function Workspace({ workspace }: { workspace: WorkspaceView }): ReactNode {
  const { repos } = workspace;
  const all = useStore(board, (data) => data.cards);
  const complete = useStore(board, (data) => data.complete);

  const view = useStore(place, (at) => at.view);
  const query = useStore(place, (at) => at.query);
  // Until the host answers a keystroke, its answer to the one before stands in.
  const matches = useStore(board, (data) => (query.trim() ? data.matches : undefined));
  const filters = useStore(place, (at) => at.filters);
  const dialog = useStore(place, (at) => at.dialog);
  const opened = all.byKey.get(useStore(place, (at) => at.opened) ?? '');
  const openedKey = opened?.key ?? null;

  // A filter on a repository that has left the workspace would hide every card, with no menu to undo it.
  const repo = repos.find(({ id }) => id === filters.repo)?.id;
  const shown = useMemo(() => repos.filter(({ id }) => id === (repo ?? id)), [repos, repo]);
  const cards = useMemo(
    () => filterCards(all.sorted, { ...filters, repo }, matches),
    [all, filters, repo, matches],
  );
  useEffect(() => send({ type: 'watch-search', query }), [query]);
  useEffect(() => send({ type: 'watch-detail', key: openedKey }), [openedKey]);
  const drawn = complete || all.sorted.length > 0;
  useEffect(() => {
    // For the benchmark and the profiler: the frame that first holds cards, or an empty board.
    if (drawn) afterPaint(() => performance.mark('board-drawn'));
  }, [drawn]);
  const narrowed = cards !== all.sorted;
  const searching = query.trim() !== '' && matches?.query !== query;

  return (
    <>
      <Toolbar repos={repos} shown={shown} />
      <Notices workspace={workspace} empty={complete && all.sorted.length === 0} />
      {workspace.trusted && <NeedsStrip />}
      <div className="stage">
        <main aria-busy={!complete || searching}>
          <h1 className="unseen">Workgate {view}</h1>
          <p className="unseen" role="status">
            {narrowed && !searching && `${plural(cards.length, 'task')} found`}
          </p>
          {view === 'board' && <Board cards={cards} repos={shown} />}
          {view === 'graph' && <DependencyGraph cards={cards} narrowed={narrowed} />}
          {view === 'flow' && <Flow repo={repo} />}
        </main>
        {opened && view !== 'flow' && <DetailPane key={opened.key} card={opened} />}
      </div>
      {dialog === 'new-task' && <NewTask repos={repos} />}
      {dialog === 'keys' && <ShortcutHelp />}
    </>
  );
}

export function App(): ReactNode {
  const workspace = useStore(board, (data) => data.workspace);
  if (!workspace) return null;
  return (
    <>
      {workspace.repos.length > 0 ? <Workspace workspace={workspace} /> : <NoBoard workspace={workspace} />}
      <Announcements />
    </>
  );
}
