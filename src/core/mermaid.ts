import type { Board } from './board';
import { dependenciesOf, graphOf } from './graph';
import { oneLine } from './words';

/** Mermaid has no escape but the character code. */
function label(text: string): string {
  return oneLine(text).replace(/[^\p{L}\p{N} .,:_/-]/gu, (character) => `#${character.codePointAt(0) ?? 0};`);
}

/** The dependency graph as a flowchart. Arrows point from a task to what waits for it; thick ones are the critical path. */
export function mermaidOf(board: Board): string {
  const { cycles, criticalPath } = graphOf(board);
  const tasks = board.tasks();
  const nodes = new Map(tasks.map(({ path }, index) => [path, `t${index}`]));
  const before = new Map(criticalPath.map((id, index) => [id, criticalPath[index - 1]]));
  const inCycle = new Set(cycles.flat());
  const lines = tasks.flatMap((task) => {
    const needs = dependenciesOf(board, task);
    const isBlocked = task.state !== 'done' && needs.some(({ state }) => state !== 'done');
    const style = inCycle.has(task.id)
      ? ':::cycle'
      : task.state === 'done'
        ? ':::done'
        : isBlocked
          ? ':::blocked'
          : '';
    const node = nodes.get(task.path) ?? '';
    return [
      `${node}["${label(`${task.id}: ${task.title}`)}<br>${task.state}"]${style}`,
      ...needs.map(
        ({ id, path }) => `${nodes.get(path) ?? ''} ${before.get(task.id) === id ? '==>' : '-->'} ${node}`,
      ),
      ...board.children(task.id).map(({ path }) => `${nodes.get(path) ?? ''} -.-> ${node}`),
    ];
  });
  const styles = [
    'classDef done opacity:0.5',
    'classDef blocked stroke-dasharray:4',
    'classDef cycle stroke:red,stroke-width:3px',
  ];
  return ['flowchart LR', ...[...lines, ...styles].map((line) => `  ${line}`)].join('\n');
}
