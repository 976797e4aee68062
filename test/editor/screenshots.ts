import { copyFileSync, mkdirSync, mkdtempSync, realpathSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { projectRoot, run } from '../../scripts/tools/programs.mjs';
import { BoardPage } from './support/board-page.ts';
import { openEditor } from './support/launch.ts';
import { type Theme, THEMES } from './support/workbench.ts';

/** The pictures that go into docs/images/, and their names there. */
const PUBLISHED: Record<string, string> = {
  'working-dark': 'board',
  'drag-dark': 'drag',
  'review-light': 'review',
  'graph-dark': 'graph',
  'timeline-contrast': 'contrast',
};

async function tour(board: BoardPage, shoot: (view: string) => Promise<void>) {
  const { editor } = board;
  await board.button('Board').click();
  await board.card('TASK-006').locator('[data-gate]').waitFor();
  await editor.dragOver(board.card('TASK-008'), editor.column('done'));
  const done = (await editor.column('done').boundingBox())!;
  await editor.page.mouse.move(done.x + 36, done.y + done.height / 2);
  await board.view.locator('[data-state="done"] [data-welcome="refuses"]').waitFor();
  await shoot('drag');
  await board.press('Escape');
  await editor.drop();

  await board.move('TASK-006', 'done');
  await board.card('TASK-006').locator('.refusal').waitFor();
  await shoot('refusal');
  await board.button('Dismiss').click();

  await board.openDetail('TASK-007');
  await shoot('spec');
  await board.openDetail('TASK-005');
  await shoot('gate');
  await board.judge(1, 'Met');
  await board.judge(2, 'Met');
  await board.judge(3, 'Unmet');
  await board.section('findings').evaluate((part) => part.parentElement!.scrollTo(0, part.offsetTop));
  await shoot('review');
  await board.openDetail('TASK-002');
  await shoot('timeline');
  await board.button('Close details').click();

  await board.button('Graph').click();
  await board.view.locator('[data-node]').first().waitFor();
  await shoot('graph');
  await board.button('Flow').click();
  await board.view.getByText('Done per week').waitFor();
  await shoot('flow');
  await board.button('New task').click();
  await shoot('new-task');
  await board.press('Escape');
}

async function putAgentToWork(board: BoardPage) {
  await board.button('Board').click();
  await board.move('TASK-006', 'done');
  await board.move('TASK-008', 'active');
  await board.editor.terminal.waitFor();
  await board.editor.page.getByRole('button', { name: /^Hide Panel/ }).click();
  await board.card('TASK-008').locator('[data-agent="working"]').waitFor();
  await board.editor.column('review').locator('[data-task-id]').first().scrollIntoViewIfNeeded();
}

/** Photographs every view of the demo's board in every theme, into test-results/. */
export async function takeScreenshots() {
  const scratch = realpathSync(mkdtempSync(join(tmpdir(), 'workgate-screenshots-')));
  const folder = join(scratch, 'splitbill');
  const images = join(projectRoot, 'docs', 'images');
  mkdirSync(images, { recursive: true });
  run([process.execPath, 'scripts/demo/create.mjs', folder]);
  const editor = await openEditor({ folder, viewport: { width: 1440, height: 970 } });
  const shoot = async (name: string) => {
    // Fonts, gate bars and the status bar arrive apart from what each step waits for.
    await editor.page.waitForTimeout(500);
    const path = await editor.screenshot(name);
    if (PUBLISHED[name]) copyFileSync(path, join(images, `${PUBLISHED[name]}.png`));
  };
  try {
    const board = await BoardPage.open(editor);
    await editor.command('View: Close Primary Side Bar');
    for (const theme of Object.keys(THEMES) as Theme[]) {
      await editor.setTheme(theme);
      await tour(board, (view) => shoot(`${view}-${theme}`));
    }
    await editor.setTheme('dark');
    await putAgentToWork(board);
    await shoot('working-dark');
  } finally {
    await editor.close();
    rmSync(scratch, { recursive: true, force: true, maxRetries: 3 });
  }
}
