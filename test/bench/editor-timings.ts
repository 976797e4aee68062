/** Each time is taken inside the page, from the input event to the frame after the one that shows the result. */
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { BoardPage } from '../editor/support/board-page.ts';
import type { SampleTask } from './sample-tasks.ts';

declare const stopwatch: {
  last: Record<string, number>;
  shown: (test: () => unknown) => Promise<number>;
  result: Promise<number>;
  longTasks: number[];
};

/** `shown` gives up after a minute, so that a board that never answers fails the run instead of hanging it. */
function installStopwatch() {
  const shown = (test: () => unknown) =>
    new Promise<number>((resolve, reject) => {
      const look = () => (test() ? setTimeout(() => resolve(Date.now())) : requestAnimationFrame(look));
      requestAnimationFrame(look);
      setTimeout(() => reject(new Error(`Never shown: ${test}`)), 60_000);
    });
  Object.assign(window, { stopwatch: { last: {}, shown, longTasks: [] } });
}

/** Notes when the page last saw each kind of input. */
function watchInput() {
  for (const type of ['keydown', 'pointerup']) {
    addEventListener(
      type,
      (event) => (stopwatch.last[type] = performance.timeOrigin + event.timeStamp),
      true,
    );
  }
}

/** Also readies the new page for the other timings. */
export async function openTime(board: BoardPage) {
  const { editor } = board;
  await editor.page.evaluate(installStopwatch);
  await editor.page.evaluate(watchInput);
  await editor.openBoard();
  const frame = await board.frame();
  await frame.evaluate(installStopwatch);
  const drawn = await frame.evaluate(async () => {
    const mark = () => performance.getEntriesByName('board-drawn')[0];
    await stopwatch.shown(mark);
    return performance.timeOrigin + mark()!.startTime;
  });
  return drawn - (await editor.page.evaluate(() => stopwatch.last.pointerup!));
}

export async function fileChangeTimes(board: BoardPage, dir: string, tasks: SampleTask[], runs: number) {
  const frame = await board.frame();
  const [id] = await board.ids('backlog');
  const task = tasks.find((each) => each.id === id)!;
  const path = join(dir, 'work', task.state, task.file);
  const original = readFileSync(path, 'utf8');
  const times: number[] = [];
  for (let run = 0; run < runs; run++) {
    const title = `Renamed ${run}`;
    await frame.evaluate(
      ([id, title]) => {
        const now = () => document.querySelector(`[data-task-id="${id}"] .card-title`)?.textContent;
        stopwatch.result = stopwatch.shown(() => now() === title);
      },
      [id, title],
    );
    const start = Date.now();
    writeFileSync(path, original.replace(task.title, title));
    times.push((await frame.evaluate(() => stopwatch.result)) - start);
    await board.editor.page.waitForTimeout(300);
  }
  writeFileSync(path, original);
  return times;
}

/** Until the host has answered: the view may show the reasons earlier, from what it learnt during the drag. */
export async function refusalTimes(board: BoardPage, runs: number) {
  const frame = await board.frame();
  await frame.evaluate(watchInput);
  const ids = (await board.ids('backlog')).slice(0, 3);
  const times: number[] = [];
  for (let run = 0; run < runs; run++) {
    const id = ids[run % ids.length]!;
    await board.editor.dragOver(board.card(id), board.editor.column('done'));
    await frame.evaluate(() => {
      const answered = () => document.querySelector('.card:has(.refusal):not(:has(.codicon-loading))');
      stopwatch.result = stopwatch.shown(answered).then((end) => end - stopwatch.last.pointerup!);
    });
    await board.editor.drop();
    times.push(await frame.evaluate(() => stopwatch.result));
    // A click this soon after a drop is swallowed as part of the drag.
    await board.card(id).press('Escape');
  }
  return times;
}

/** A move that is allowed: a commit, and then the watcher. */
export async function moveTimes(board: BoardPage, runs: number) {
  const frame = await board.frame();
  await frame.evaluate(watchInput);
  const times: number[] = [];
  for (let run = 0; run < runs; run++) {
    const [id] = await board.ids('ready');
    await board.editor.dragOver(board.card(id!), board.editor.column('backlog'));
    await frame.evaluate(() => {
      const count = () => document.querySelector('[data-state="backlog"] .count')?.textContent;
      const before = count();
      stopwatch.result = stopwatch
        .shown(() => count() !== before)
        .then((end) => end - stopwatch.last.pointerup!);
    });
    await board.editor.drop();
    times.push(await frame.evaluate(() => stopwatch.result));
    await board.editor.page.waitForTimeout(500);
  }
  return times;
}

/** Every command about a task starts with this list. */
export async function paletteTimes({ editor }: BoardPage, runs: number) {
  const times: number[] = [];
  for (let run = 0; run < runs; run++) {
    await editor.page.evaluate(() => {
      const listed = () =>
        document.querySelector<HTMLElement>('.quick-input-list')?.innerText.includes('TASK-');
      const asked = () =>
        document.querySelector<HTMLElement>('[placeholder="Which task?"]')?.checkVisibility();
      stopwatch.result = stopwatch
        .shown(() => asked() && listed())
        .then((end) => end - stopwatch.last.pointerup!);
    });
    await editor.command('Workgate: Go to Task');
    times.push(await editor.page.evaluate(() => stopwatch.result));
    await editor.page.keyboard.press('Escape');
    await editor.quickInput.waitFor({ state: 'hidden' });
  }
  return times;
}

/** Until the board is filtered by whole files, not just by titles. */
export async function keystrokeTimes(board: BoardPage, queries: string[]) {
  const frame = await board.frame();
  await frame.evaluate(watchInput);
  const times: number[] = [];
  for (const query of queries) {
    await board.search.fill('');
    // Clearing the search redraws the board, which is no part of the next keystroke.
    await board.editor.page.waitForTimeout(500);
    for (const [index, key] of [...query].entries()) {
      await frame.evaluate(
        (typed) => {
          const field = document.querySelector<HTMLInputElement>('#search')!;
          const settled = () => field.value === typed && document.querySelector('main[aria-busy="false"]');
          stopwatch.result = stopwatch.shown(settled).then((end) => end - stopwatch.last.keydown!);
        },
        query.slice(0, index + 1),
      );
      await board.editor.page.keyboard.type(key);
      times.push(await frame.evaluate(() => stopwatch.result));
      await board.editor.page.waitForTimeout(100);
    }
  }
  await board.search.fill('');
  return times;
}

/** The browser reports tasks of 50 ms or more. */
export async function longTasksInDragAndScroll(board: BoardPage) {
  const { editor } = board;
  const frame = await board.frame();
  await frame.evaluate(() => {
    const note = (list: PerformanceObserverEntryList) =>
      stopwatch.longTasks.push(...list.getEntries().map(({ duration }) => duration));
    new PerformanceObserver(note).observe({ type: 'longtask' });
  });
  const [id] = await board.ids('backlog');
  for (const state of ['ready', 'review', 'done']) {
    await editor.dragOver(board.card(id!), editor.column(state));
    await board.press('Escape');
    await editor.drop();
  }
  for (const state of ['backlog', 'done']) {
    await editor.column(state).hover();
    for (let turn = 0; turn < 60; turn++) {
      await editor.page.mouse.wheel(0, turn < 50 ? 240 : 6000);
      await editor.page.waitForTimeout(16);
    }
  }
  return frame.evaluate(() => stopwatch.longTasks);
}
