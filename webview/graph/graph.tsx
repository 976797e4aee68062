import { useEffect, useMemo, useState, type ReactNode } from 'react';
import { plural, type Card, type GraphView } from '../../src/protocol';
import { Icon, IconButton, Note } from '../controls';
import { send } from '../channel';
import { openDetail } from '../navigate';
import { board, useRepositoryName } from '../state/board';
import { place } from '../state/place';
import { useStore } from '../state/store';
import { STATE_ICONS } from '../task-status';
import { numeral } from '../words';
import { draw, NODE, type Drawing } from './layout';
import { edgeId, excerptOf, type Excerpt } from './select';
import './graph.css';

const MARKS = {
  critical: { label: 'critical path', icon: 'zap', tone: 'info' },
  blocker: { label: 'blocks others, and waits for none', icon: 'stop-circle', tone: 'warning' },
  cycle: { label: 'in a cycle', icon: 'sync', tone: 'bad' },
} as const;
type Mark = keyof typeof MARKS;

/** The picture shrinks to fit by itself, but no further than `legible`. */
const ZOOM = { min: 0.4, legible: 0.8, max: 1.4, step: 0.2 };

const clamp = (value: number, min: number, max: number): number => Math.min(max, Math.max(min, value));

interface Marks {
  node: (key: string) => Mark[];
  edge: (from: string, to: string) => 'cycle' | 'critical' | 'open' | 'done';
}

function marksOf(graph: GraphView, cards: ReadonlyMap<string, Card>): Marks {
  const open = (key: string): boolean => cards.get(key)?.state !== 'done';
  const cycleOf = new Map(graph.cycles.flatMap((cycle, index) => cycle.map((key) => [key, index])));
  const steps = graph.criticalPaths.flatMap((path) =>
    path.map((key, index) => edgeId(key, path[index + 1] ?? '')),
  );
  const criticalEdges = new Set(steps);
  const waits = graph.edges.filter((edge) => edge.every(open));
  const waiting = new Set(waits.map(([, to]) => to));
  const members = {
    critical: new Set(graph.criticalPaths.flat()),
    blocker: new Set(waits.map(([from]) => from).filter((key) => !waiting.has(key))),
    cycle: cycleOf,
  };
  return {
    node: (key) => (Object.keys(MARKS) as Mark[]).filter((mark) => members[mark].has(key)),
    edge(from, to) {
      if (cycleOf.has(from) && cycleOf.get(from) === cycleOf.get(to)) return 'cycle';
      if (criticalEdges.has(edgeId(from, to))) return 'critical';
      return open(from) ? 'open' : 'done';
    },
  };
}

function TaskNode({ card, x, y, marks }: { card: Card; x: number; y: number; marks: Mark[] }): ReactNode {
  const opened = useStore(place, (at) => at.opened === card.key);
  const repository = useRepositoryName(card.repo);
  const id = repository ? `${card.id} · ${repository}` : card.id;
  const blocked = card.blockedBy.length > 0 ? [`blocked by ${card.blockedBy.join(', ')}`] : [];
  const facts = [card.state, ...marks.map((mark) => MARKS[mark].label), ...blocked].join('; ');
  return (
    <button
      type="button"
      className="node"
      style={{ left: x, top: y, ...NODE }}
      title={`${card.title}\n${facts}`}
      aria-current={opened}
      data-node={card.id}
      data-marks={marks.join(' ')}
      data-done={card.state === 'done'}
      onClick={(event) => openDetail(card.key, event.detail === 0 ? 'gate' : undefined)}
    >
      <span className="card-top">
        <Icon name={STATE_ICONS[card.state]} />
        <span className="task-id">{id}</span>
        {marks.map((mark) => (
          <Icon key={mark} name={MARKS[mark].icon} tone={MARKS[mark].tone} />
        ))}
      </span>
      <span className="card-title">{card.title}</span>
      <span className="unseen">{facts}</span>
    </button>
  );
}

function Picture({ graph, drawing, zoom }: { graph: GraphView; drawing: Drawing; zoom: number }): ReactNode {
  const cards = useStore(board, (data) => data.cards.byKey);
  const marks = useMemo(() => marksOf(graph, cards), [graph, cards]);
  const { width, height } = drawing;
  return (
    <div className="picture" style={{ width, height, zoom }}>
      <svg width={width} height={height} aria-hidden>
        <marker
          id="arrow"
          viewBox="0 0 8 8"
          refX="8"
          refY="4"
          markerWidth="8"
          markerHeight="8"
          markerUnits="userSpaceOnUse"
          orient="auto"
        >
          <path d="M0,0L8,4L0,8z" fill="context-stroke" />
        </marker>
        {drawing.edges.map(({ from, to, path }) => (
          <path
            key={edgeId(from, to)}
            className="edge"
            d={path}
            data-mark={marks.edge(from, to)}
            markerEnd="url(#arrow)"
          />
        ))}
      </svg>
      {drawing.nodes.map(({ key, x, y }) => {
        const card = cards.get(key);
        return card && <TaskNode key={key} card={card} x={x} y={y} marks={marks.node(key)} />;
      })}
    </div>
  );
}

function extentOf({ nodes, total, edgesLeftOut }: Excerpt): string {
  const edges = edgesLeftOut > 0 ? `, ${plural(edgesLeftOut, 'link')} left out` : '';
  if (nodes.length === total) return plural(total, 'linked task') + edges;
  return `${nodes.length} of ${numeral(total)} linked tasks${edges}. Search, or open a task, to see around it.`;
}

/** `narrowed`: the user searched or filtered, and so means finished tasks too. */
export function DependencyGraph({
  cards,
  narrowed,
}: {
  cards: readonly Card[];
  narrowed: boolean;
}): ReactNode {
  const graph = useStore(board, (data) => data.graph);
  const opened = useStore(place, (at) => at.opened);
  const [chosenZoom, setZoom] = useState<number>();
  useEffect(() => {
    send({ type: 'watch-graph', on: true });
    return () => send({ type: 'watch-graph', on: false });
  }, []);

  const excerpt = useMemo(
    () => graph && excerptOf(graph, narrowed ? cards : cards.filter(({ state }) => state !== 'done'), opened),
    [graph, cards, narrowed, opened],
  );
  // Cards change far more often than the links between them, and layout is the costly step.
  const shape = JSON.stringify({ nodes: excerpt?.nodes ?? [], edges: excerpt?.edges ?? [] });
  const drawing = useMemo(() => draw(JSON.parse(shape) as Excerpt), [shape]);
  const zoom = chosenZoom ?? clamp(window.innerWidth / drawing.width, ZOOM.legible, 1);
  const zoomBy = (step: number) => () => setZoom(clamp(zoom + step, ZOOM.min, ZOOM.max));

  if (!graph || !excerpt) return <div className="graph" aria-busy />;
  if (excerpt.total === 0) {
    return (
      <div className="welcome">
        <Icon name="type-hierarchy-sub" />
        <p>
          {narrowed ? 'No matching task' : 'No open task'} is linked to another. Name what a task waits for in
          its <code>depends_on</code>.
        </p>
      </div>
    );
  }
  return (
    <section className="graph" aria-label="Dependency graph">
      <div className="legend">
        {Object.values(MARKS).map(({ label, icon, tone }) => (
          <Note key={label} icon={icon} tone={tone}>
            {label}
          </Note>
        ))}
        <span className="muted extent">{extentOf(excerpt)}</span>
        <IconButton icon="zoom-out" label="Zoom out" onClick={zoomBy(-ZOOM.step)} />
        <IconButton icon="zoom-in" label="Zoom in" onClick={zoomBy(ZOOM.step)} />
      </div>
      <div className="graph-scroller">
        <Picture graph={graph} drawing={drawing} zoom={zoom} />
      </div>
    </section>
  );
}
