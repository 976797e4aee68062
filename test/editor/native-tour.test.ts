import { expect, it } from 'vitest';
import { useDemo } from '../support/demo.ts';
import { COMMENTS_STAY, NativePage } from './native-page.ts';
import { BoardPage } from './support/board-page.ts';
import { useEditors } from './support/index.ts';
import { textOf } from './support/text.ts';

const open = useEditors();
const demo = useDemo();

it("takes the tour in the demo's README, step by step", async () => {
  const window = await open({ folder: demo.root, settings: COMMENTS_STAY });
  const [native, board] = [new NativePage(window), await BoardPage.open(window)];
  const card = board.card('TASK-008', 'review');

  await board.search.fill('start here');
  await expect.poll(() => board.ids()).toEqual(['TASK-008']);
  await board.move('TASK-008', 'active');
  await textOf(window.terminal).toContain('a script that stands in for an agent');
  await card.waitFor();
  await window.terminal.waitFor({ state: 'hidden' });

  await board.move('TASK-008', 'done');
  await textOf(card).toContain('The work has not been reviewed.');
  await board.button('Run reviewer', card).click();
  await board.button('Send findings back', card).waitFor();

  await board.openDetail('TASK-008');
  await board.button('Open diff', board.pane).click();
  await textOf(native.thread('The tip is never rounded')).toContain('blocker · citation confirmed');
  await native.titleButton('Send Findings').click();
  await textOf(native.thread('The tip is never rounded')).toContain(
    'The tip is rounded to the nearest cent.',
  );
  await window.terminal.waitFor({ state: 'hidden' });

  await window.tab('Workgate').click();
  await board.button('Run reviewer', board.pane).click();
  await board.button('Land', board.pane).click();
  await expect.poll(() => demo.show('TASK-008').state).toBe('done');
  await textOf(board.section('timeline')).toContain('landed it');
  await window.screenshot('native-tour');
  expect(demo.git('show', 'main:src/tip.js')).toContain('Math.round');
});
