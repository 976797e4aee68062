import { execFileSync } from 'node:child_process';
import { mkdtempSync, readFileSync, realpathSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { createVSIX } from '@vscode/vsce';
import { BoardPage } from '../editor/support/board-page.ts';
import { openEditor } from '../editor/support/launch.ts';
import { removeFolder } from '../support/remove.ts';
import {
  fileChangeTimes,
  keystrokeTimes,
  longTasksInDragAndScroll,
  moveTimes,
  openTime,
  paletteTimes,
  refusalTimes,
} from './editor-timings.ts';
import { generateBoard } from './generate.ts';

const OPENINGS = 9;
const RUNS = 20;
const QUERIES = ['backoff', 'cache tok', 'task-12'];
/** Lets the editor finish its own start, and the last step's work, before the next is timed. */
const SETTLE_MS = 3000;
const BETWEEN_MS = 700;
/** Long enough for the process that runs actions to end. */
const REST_MS = 15_000;

const quantile = (values: number[], q: number) =>
  values.toSorted((a, b) => a - b)[Math.ceil(q * values.length) - 1]!;
const ms = (value: number) => `${Math.round(value)} ms`;
const spread = (times: number[]) => `${Math.round(quantile(times, 0.5))} / ${ms(quantile(times, 0.95))}`;

function readProbe(log: string): { at: number; stall: number; blocked: number; rss: number }[] {
  return readFileSync(log, 'utf8')
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line));
}

/** The resident size of the process that runs actions, which is no part of the host's. */
function runnerBytes() {
  const processes = execFileSync('ps', ['-A', '-ww', '-o', 'rss=,args='], { encoding: 'utf8' });
  return 1024 * Number(/^ *(\d+) .*extension-runner\.cjs/m.exec(processes)![1]);
}

async function reopen(board: BoardPage) {
  await board.editor.command('View: Close All Editors');
  await board.editor.page.waitForTimeout(BETWEEN_MS);
  const time = await openTime(board);
  await board.view.locator('main[aria-busy="false"]').waitFor();
  await board.editor.page.waitForTimeout(BETWEEN_MS);
  return time;
}

/** Takes turns with an empty board in a second editor, since the machine's speed drifts by more than they differ. */
async function openingTimes(board: BoardPage, emptyFolder: string) {
  const empty = new BoardPage(await openEditor({ folder: emptyFolder }));
  try {
    await empty.editor.status.waitFor();
    await openTime(empty);
    await empty.editor.page.waitForTimeout(SETTLE_MS);
    const [own, control]: [number[], number[]] = [[], []];
    for (let run = 0; run < OPENINGS; run++) {
      control.push(await reopen(empty));
      own.push(await reopen(board));
    }
    return { own: quantile(own, 0.5), empty: quantile(control, 0.5) };
  } finally {
    await empty.editor.close();
  }
}

async function measure(scratch: string, probe: string, size: number) {
  const [dir, log] = [join(scratch, `board-${size}`), join(scratch, `probe-${size}.jsonl`)];
  const tasks = generateBoard(dir, size);
  const editor = await openEditor({ folder: dir, extensions: [probe], env: { WORKGATE_PROBE_LOG: log } });
  try {
    const board = new BoardPage(editor);
    const settle = async () => {
      await board.view.locator('main[aria-busy="false"]').waitFor();
      await editor.page.waitForTimeout(SETTLE_MS);
    };

    await editor.status.waitFor();
    const firstOpen = await openTime(board);
    await settle();
    const started = Date.now();
    const open = size > 0 && (await openingTimes(board, join(scratch, 'board-0')));
    await settle();
    const inUse = Date.now();
    const use = size > 0 && {
      change: await fileChangeTimes(board, dir, tasks, RUNS),
      refusal: await refusalTimes(board, RUNS),
      keystroke: await keystrokeTimes(board, QUERIES),
      move: await moveTimes(board, 5),
      runner: runnerBytes(),
      palette: await paletteTimes(board, 5),
      longTasks: await longTasksInDragAndScroll(board),
    };
    await editor.page.waitForTimeout(REST_MS);
    const samples = readProbe(log);
    const longest = (when: (at: number) => boolean) =>
      (['stall', 'blocked'] as const).map((kind) =>
        Math.max(...samples.filter(({ at }) => when(at)).map((sample) => sample[kind])),
      );
    return {
      size,
      firstOpen,
      open,
      use,
      startStall: longest((at) => at <= started),
      stall: longest((at) => at > inUse),
      opened: samples.findLast(({ at }) => at <= started)!.rss,
      rss: samples.at(-1)!.rss,
      peak: Math.max(...samples.map(({ rss }) => rss)),
    };
  } finally {
    await editor.close();
  }
}

type Figures = Awaited<ReturnType<typeof measure>>;

function rowsOf({ firstOpen, open, use, startStall, stall, opened, rss, peak }: Figures, empty: Figures) {
  const added = (bytes: number) => Math.round(bytes / 2 ** 20);
  return {
    'Open Board to cards, as the window starts': `${ms(firstOpen)} (${(firstOpen / empty.firstOpen).toFixed(2)}x)`,
    'Open Board to cards, later (median)': open
      ? `${ms(open.own)} against ${ms(open.empty)} (${(open.own / open.empty).toFixed(2)}x)`
      : '',
    'File change to card (median / p95)': use ? spread(use.change) : '',
    'Drop to refusal (median / p95)': use ? spread(use.refusal) : '',
    'Keystroke to filtered board (median / p95)': use ? spread(use.keystroke) : '',
    'Drop to card in its new column (median)': use ? ms(quantile(use.move, 0.5)) : '',
    'Palette: Go to Task to its list (median)': use ? ms(quantile(use.palette, 0.5)) : '',
    'Long tasks in drag and scroll': use ? use.longTasks.map(ms).join(', ') || 'none' : '',
    'Longest host stall (whole / less waiting for a core), as the window starts': startStall
      .map(ms)
      .join(' / '),
    'The same, in use': stall.map(ms).join(' / '),
    'Host memory over the empty board (opened / peak / at the end)': `${[opened - empty.opened, peak - empty.peak, rss - empty.rss].map(added).join(' / ')} MB`,
    'Memory of the runner, after five moves': use ? `${added(use.runner)} MB` : '',
  };
}

/** Times the packaged extension in real VS Code on an empty board and on each size, and prints a table. */
export async function benchEditor(sizes = [100, 1000, 10_000]) {
  const scratch = realpathSync(mkdtempSync(join(tmpdir(), 'workgate-bench-')));
  try {
    const probe = join(scratch, 'probe.vsix');
    await createVSIX({
      cwd: resolve('test/bench/editor-probe'),
      packagePath: probe,
      dependencies: false,
      allowMissingRepository: true,
      allowStarActivation: true,
      skipLicense: true,
    });
    const all: Figures[] = [];
    for (const size of [0, ...sizes]) all.push(await measure(scratch, probe, size));
    const table: Record<string, Record<string, string>> = {};
    for (const figures of all) {
      for (const [row, cell] of Object.entries(rowsOf(figures, all[0]!))) {
        (table[row] ??= {})[`${figures.size.toLocaleString('en')} tasks`] = cell;
      }
    }
    console.table(table);
  } finally {
    await removeFolder(scratch);
  }
}
