import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { generateBoard, type Size } from './generate';
import { generatePeerBoard, installPeer, PEER } from './peer';
import type { SampleTask } from './sample-tasks';
import { median, medians, ms, printTable, run, scratch, times, workgate } from './timing';

const RUNS = 9;
const SHAPE_RUNS = 3;
const SEARCH = 'paginate refunds';

export interface Generated {
  dir: string;
  tasks: SampleTask[];
}

const boards = new Map<string, Generated>();

export function boardOf(count: number, size: Size = {}) {
  const key = JSON.stringify([count, size]);
  if (!boards.has(key)) {
    const dir = join(scratch, `board-${boards.size}`);
    boards.set(key, { dir, tasks: generateBoard(dir, count, size) });
  }
  return boards.get(key)!;
}

/** The four everyday commands. A move goes to ready and back in turn, and is a commit each time. */
function everyday({ tasks }: Generated) {
  const { number } = tasks.find(({ state }) => state === 'ready')!;
  const turn = (count: number) => (count % 2 === 0 ? 'backlog' : 'ready');
  return {
    list: [() => ['list'], () => ['task', 'list', '--plain']],
    show: [() => ['show', `${number}`], () => ['task', `${number}`, '--plain']],
    search: [() => ['list', '--search', SEARCH], () => ['search', SEARCH, '--plain']],
    move: [
      (count: number) => ['move', `${number}`, turn(count)],
      (count: number) => ['task', 'edit', `${number}`, '-s', turn(count)],
    ],
  };
}

export async function benchAgainstPeer(counts: number[]) {
  const [binary, rows] = [installPeer(), []];
  for (const count of counts) {
    const board = boardOf(count);
    const peerDir = join(scratch, `peer-${count}`);
    generatePeerBoard(peerDir, board.tasks);
    const dropCache = () => rmSync(join(board.dir, '.git/workgate/cache'), { recursive: true, force: true });
    for (const [name, [ours, theirs]] of Object.entries(everyday(board))) {
      const [peer, warm] = (await medians(count > 1000 ? 3 : 2 * RUNS + 1, [
        (n) => run(peerDir, [binary, ...theirs(n)]),
        (n) => run(board.dir, workgate(...ours(n))),
      ])) as [number, number];
      const cold = await median(RUNS, (n) => run(board.dir, workgate(...ours(n))), dropCache);
      rows.push([
        count.toLocaleString('en'),
        name,
        ms(peer),
        ms(warm),
        times(peer / warm),
        ms(cold),
        times(peer / cold),
      ]);
    }
  }
  printTable(
    `The CLI against ${PEER}`,
    ['Tasks', 'Command', 'Backlog.md', 'Workgate', 'Faster', 'No cache', 'Faster'],
    rows,
  );
}

const SHAPES: [string, number, Size][] = [
  ['1,000 tasks', 1000, {}],
  ['10,000 tasks', 10_000, {}],
  ['10,000, a fifth in each column', 10_000, { columns: 'even', seed: 2 }],
  ['1,000 files of 20 kB', 1000, { paragraphs: 120, seed: 3 }],
  ['a chain of 10,000', 10_000, { chain: true, seed: 4 }],
  ['1,000, with 50,000 source files', 1000, { sourceFiles: 50_000, seed: 5 }],
];

export async function benchShapes() {
  const rows = [];
  for (const [label, count, size] of SHAPES) {
    const { dir, tasks } = boardOf(count, size);
    const time = async (args: (n: number) => string[]) =>
      ms(await median(SHAPE_RUNS, (n) => run(dir, workgate(...args(n)))));
    const [active, landing] = [
      tasks.find(({ state }) => state === 'active')!,
      tasks.filter(({ state, passesReview }) => state === 'review' && passesReview),
    ];
    const next = tasks.find(({ state }) => state === 'ready')!;
    // In a chain every task in ready is blocked.
    rows.push([
      label,
      await time(() => ['list']),
      await time(() => ['show', active.id]),
      size.chain
        ? '–'
        : ms(
            await median(
              SHAPE_RUNS,
              () => run(dir, workgate('move', next.id, 'active')),
              () => run(dir, workgate('move', next.id, 'ready')),
            ),
          ),
      await time((n) => ['new', `Task ${n}`]),
      await time(() => ['queue']),
      await time(() => ['gate']),
      await time((n) => ['move', landing[n]!.id, 'done']),
    ]);
  }
  printTable(
    'Other boards and commands',
    ['Board', 'list', 'show, with a branch', 'move to active', 'new', 'queue', 'gate', 'land'],
    rows,
  );
}
