import { Graph, layout } from '@dagrejs/dagre';
import type { Excerpt } from './select';

export const NODE = { width: 184, height: 70 };

interface Point {
  x: number;
  y: number;
}

export interface Drawing {
  width: number;
  height: number;
  /** By top left corner, in reading order. */
  nodes: ({ key: string } & Point)[];
  edges: { from: string; to: string; path: string }[];
}

/** Leaves and enters each point level, so that edges run out of a node's right side and into its left. */
function curveThrough(points: Point[]): string {
  return points
    .map(({ x, y }, index) => {
      const before = points[index - 1];
      if (!before) return `M${x},${y}`;
      const middle = (before.x + x) / 2;
      return `C${middle},${before.y} ${middle},${y} ${x},${y}`;
    })
    .join('');
}

export function draw({ nodes, edges }: Pick<Excerpt, 'nodes' | 'edges'>): Drawing {
  const graph = new Graph().setGraph({ rankdir: 'LR', nodesep: 14, ranksep: 52, marginx: 16, marginy: 16 });
  const boxes = new Map(nodes.map((key) => [key, { ...NODE, x: 0, y: 0 }]));
  const routes = edges.map(([from, to]) => ({ from, to, route: { points: [] as Point[] } }));
  for (const [key, box] of boxes) graph.setNode(key, box);
  for (const { from, to, route } of routes) graph.setEdge(from, to, route);
  layout(graph);

  const pathOf = ({ from, to, route: { points } }: (typeof routes)[number]): string => {
    const [start, end] = [boxes.get(from), boxes.get(to)];
    if (!start || !end || start.x >= end.x) return `M${points.map(({ x, y }) => `${x},${y}`).join('L')}`;
    const between = points.length > 3 ? points.slice(1, -1) : [];
    const half = NODE.width / 2;
    return curveThrough([{ x: start.x + half, y: start.y }, ...between, { x: end.x - half, y: end.y }]);
  };
  const { width, height } = graph.graph() as { width: number; height: number };
  return {
    width,
    height,
    nodes: [...boxes]
      .map(([key, { x, y }]) => ({ key, x: x - NODE.width / 2, y: y - NODE.height / 2 }))
      .sort((a, b) => a.x - b.x || a.y - b.y),
    edges: routes.map((edge) => ({ from: edge.from, to: edge.to, path: pathOf(edge) })),
  };
}
