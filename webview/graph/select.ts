import type { Card, GraphView } from '../../src/protocol';

/** Layout time grows steeply with size, and so does the time it takes to read the picture. */
export const MAX_NODES = 80;
const MAX_EDGES = 200;

type Edge = GraphView['edges'][number];

export interface Excerpt {
  nodes: string[];
  edges: Edge[];
  /** How many tasks belong in the picture, whether or not they fit. */
  total: number;
  /** Edges between the chosen nodes that did not fit. */
  edgesLeftOut: number;
}

export const edgeId = (from: string, to: string): string => `${from}\n${to}`;

function neighboursOf(edges: readonly Edge[]): Map<string, string[]> {
  const neighbours = new Map<string, string[]>();
  const link = (from: string, to: string): void => {
    if (!neighbours.get(from)?.push(to)) neighbours.set(from, [to]);
  };
  for (const [from, to] of edges) {
    link(from, to);
    link(to, from);
  }
  return neighbours;
}

/**
 * The part of the graph to draw: the `wanted` tasks that have dependencies or dependants, with their direct
 * neighbours. When that is too much, what is nearest to `around` wins, then cycles, then the critical path.
 */
export function excerptOf(graph: GraphView, wanted: readonly Card[], around: string | undefined): Excerpt {
  const neighbours = neighboursOf(graph.edges);
  const seeds = wanted.map(({ key }) => key).filter((key) => neighbours.has(key));
  const belonging = new Set(seeds.flatMap((key) => [key, ...(neighbours.get(key) ?? [])]));

  const near = new Set(around !== undefined && belonging.has(around) ? [around] : []);
  for (const key of near) {
    if (near.size >= MAX_NODES) break;
    for (const other of neighbours.get(key) ?? []) if (belonging.has(other)) near.add(other);
  }
  const marked = [...graph.cycles, ...graph.criticalPaths].flat().filter((key) => belonging.has(key));
  const chosen = new Set([...new Set([...near, ...marked, ...belonging])].slice(0, MAX_NODES));
  const edges = graph.edges.filter(([from, to]) => chosen.has(from) && chosen.has(to));
  return {
    nodes: [...belonging].filter((key) => chosen.has(key)),
    edges: edges.slice(0, MAX_EDGES),
    total: belonging.size,
    edgesLeftOut: Math.max(0, edges.length - MAX_EDGES),
  };
}
