import { copyFileSync, mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { projectRoot, run } from '../../scripts/tools/programs.mjs';
import { COMMENTS_STAY, NativePage } from './native-page.ts';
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
  'change-dark': 'native-review',
  'task-file-light': 'native-task-file',
};

const WINDOW = { width: 1440, height: 970 };
const SMALL_WINDOW = { width: 1200, height: 720 };
const NARROW_WINDOW = { width: 900, height: 800 };

const FAULTY_TASK = `---
id: TASK-014
title: Export the balances as CSV
agent: implementor
depends_on: [TASK-005, TASK-041]
scope: [src/export.js, test/export.test.js]
---

## Spec

### Acceptance Criteria

- [ ] Importing an export gives the same balances

### Open questions

- Are amounts written in cents, or with a decimal point?
`;

type Shoot = (view: string) => Promise<void>;

async function tourBoard(board: BoardPage, shoot: Shoot) {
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
  await board.button('Keyboard shortcuts').click();
  await shoot('keys');
  await board.press('Escape');

  await board.button('Board').click();
  await editor.page.setViewportSize(NARROW_WINDOW);
  await shoot('narrow');
  await editor.page.setViewportSize(WINDOW);
}

async function tourEditor(native: NativePage, shoot: Shoot) {
  const { window } = native;
  await native.openChange('TASK-005');
  await native.thread('Finding').waitFor();
  await shoot('change');
  await native.need('TASK-007').click();
  await native.line('A weight of 0').waitFor();
  await shoot('spec-change');

  await window.command('View: Close All Editors');
  await window.openFile('TASK-014-export.md');
  await native.lenses.first().waitFor();
  await native.showFixes('depends_on', 'Remove TASK-041');
  await shoot('task-file');
  await window.page.keyboard.press('Escape');

  await window.command('Workgate: Pulse');
  await window.tab('Pulse').waitFor();
  await shoot('pulse');
  await window.command('Workgate: Get Started');
  await window.page.locator('.getting-started-step').first().waitFor();
  await shoot('walkthrough');
  await window.status.click();
  await window.row('Open Board').waitFor();
  await shoot('status');
  await window.page.keyboard.press('Escape');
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

/** Photographs the demo's board and Workgate's views in the editor, in every theme, into test-results/. */
export async function takeScreenshots() {
  const scratch = realpathSync(mkdtempSync(join(tmpdir(), 'workgate-screenshots-')));
  const folder = join(scratch, 'splitbill');
  const images = join(projectRoot, 'docs', 'images');
  mkdirSync(images, { recursive: true });
  run([process.execPath, 'scripts/demo/create.mjs', folder]);
  const editor = await openEditor({
    folder,
    viewport: WINDOW,
    settings: {
      ...COMMENTS_STAY,
      'workgate.notifications': false,
      'editor.minimap.enabled': false,
      'typescript.disableAutomaticTypeAcquisition': true,
    },
  });
  const shoot = async (name: string) => {
    // Fonts, gate bars and the status bar arrive apart from what each step waits for.
    await editor.page.waitForTimeout(500);
    const path = await editor.screenshot(name);
    if (PUBLISHED[name]) copyFileSync(path, join(images, `${PUBLISHED[name]}.png`));
  };
  const inEachTheme = async (tour: (shootView: Shoot) => Promise<void>) => {
    for (const theme of Object.keys(THEMES) as Theme[]) {
      await editor.setTheme(theme);
      await tour((view) => shoot(`${view}-${theme}`));
    }
  };
  try {
    const board = await BoardPage.open(editor);
    await editor.command('View: Close Primary Side Bar');
    await inEachTheme((shootView) => tourBoard(board, shootView));
    await editor.setTheme('dark');
    await putAgentToWork(board);
    await shoot('working-dark');

    const native = new NativePage(editor);
    writeFileSync(join(folder, 'work/backlog/TASK-014-export.md'), FAULTY_TASK);
    await editor.page.setViewportSize(SMALL_WINDOW);
    await native.showNeeds();
    await native.need('TASK-008').waitFor();
    await inEachTheme((shootView) => tourEditor(native, shootView));
  } finally {
    await editor.close();
    rmSync(scratch, { recursive: true, force: true, maxRetries: 3 });
  }
}
