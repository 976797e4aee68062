import { STATES, type State } from '../../src/core/task/task';

export interface Shape {
  /** `even` puts a fifth of the tasks in each column. */
  columns?: 'lived-in' | 'even';
  /** Paragraphs of spec in each task. */
  paragraphs?: number;
  /** Each task depends on the one before it. */
  chain?: boolean;
  seed?: number;
}

export interface SampleTask {
  id: string;
  number: number;
  title: string;
  state: State;
  file: string;
  area: string;
  priority: string;
  labels: string[];
  dependsOn: string[];
  prose: string;
  criteria: string[];
  /** Whether it is approved, should it be in review with a branch. */
  passesReview: boolean;
}

const VERBS = 'Add Fix Cache Validate Paginate Retry Index Stream Audit Split'.split(' ');
const NOUNS = 'invoices owners sessions webhooks exports uploads tokens reports refunds imports'.split(' ');
const WORDS =
  'the request handler returns an error when `owner_id` is unknown and every caller must retry with backoff before it writes to storage'.split(
    ' ',
  );

function randomFrom(seed: number) {
  return (below: number) =>
    Math.floor(((seed = (seed * 1_664_525 + 1_013_904_223) % 2 ** 32) / 2 ** 32) * below);
}

/** Oldest first, so that dependencies point backwards and done comes first. */
function stateAt(fraction: number, columns: Shape['columns']): State {
  const ends = columns === 'even' ? [0.2, 0.4, 0.6, 0.8] : [0.55, 0.57, 0.59, 0.65];
  return STATES.toReversed()[ends.findIndex((end) => fraction < end)] ?? 'backlog';
}

export function sampleTasks(count: number, { columns, paragraphs = 2, chain = false, seed = 1 }: Shape = {}) {
  const random = randomFrom(seed);
  const pick = (items: string[]) => items[random(items.length)]!;
  const sentence = (length: number) => Array.from({ length }, () => pick(WORDS)).join(' ');
  const idOf = (number: number) => `TASK-${String(number).padStart(3, '0')}`;
  const states = Array.from({ length: count }, (_, index) => stateAt(index / count, columns));
  const doneCount = states.lastIndexOf('done') + 1;

  return Array.from({ length: count }, (_, index): SampleTask => {
    const [number, state, area] = [index + 1, states[index]!, pick(NOUNS)];
    const title = `${pick(VERBS)} ${area} for ${pick(NOUNS)}`;
    const earlier = state === 'backlog' ? index : Math.min(index, doneCount);
    const wanted = chain ? [index] : Array.from({ length: random(3) }, () => earlier - random(40));
    return {
      id: idOf(number),
      number,
      title,
      state,
      file: `${idOf(number)}-${title.toLowerCase().replaceAll(' ', '-')}.md`,
      area,
      priority: pick(['high', 'medium', 'medium', 'low']),
      labels: [area],
      dependsOn: [...new Set(wanted.filter((each) => each > 0).map(idOf))],
      prose: Array.from({ length: paragraphs }, () => `${sentence(16)}\n${sentence(14)}.`).join('\n\n'),
      criteria: Array.from({ length: 2 + random(4) }, () => sentence(9)),
      passesReview: chain || number % 2 === 0,
    };
  });
}

export function taskText(task: SampleTask, isApproved: boolean) {
  const isBuilt = task.state === 'review' || task.state === 'done';
  const boxes = (items: string[], ticked: boolean) =>
    items.map((item) => `- [${ticked ? 'x' : ' '}] ${item}`).join('\n');
  return `---
id: ${task.id}
title: ${task.title}
agent: implementer
priority: ${task.priority}
labels: [${task.labels}]
depends_on: [${task.dependsOn.join(', ')}]
parallelizable: true
worktree: true
scope: [src/${task.area}/${task.number}/**]
---

## Spec

${task.prose}

### Acceptance Criteria

${boxes(task.criteria, isApproved)}

### Out of scope

### Open questions

none

## Plan

Start in \`src/${task.area}\`, and keep the handler thin.

## Todo

${boxes(['Write the failing test', 'Make it pass'], isBuilt)}

## Verdict

${isApproved ? 'approve (codex (reviewer), 2026-12-01)\n\n' : ''}## Log
${isBuilt ? '\n- 2026-12-01 09:00 implementer: both todos are done\n' : ''}`;
}
