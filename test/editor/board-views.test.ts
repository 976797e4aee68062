import { expect, it } from 'vitest';
import { boardRepo, plainRepo } from '../support/repo.ts';
import { shows, taskFile, useBoards } from './support/boards.ts';

const openBoard = useBoards();

const file = (state: string, ...task: Parameters<typeof taskFile>) => ({
  [`work/${state}/${task[0]}.md`]: taskFile(...task),
});

const SMALL_BOARD = {
  ...file('backlog', 'T-1', 'Parse input', { agent: 'backend', labels: ['api'], priority: 'low' }),
  ...file('backlog', 'T-2', 'Store it', { agent: 'backend', depends_on: ['T-1'] }, 'Use a Zeppelin.'),
  ...file('backlog', 'T-3', 'Draw it', { agent: 'frontend', depends_on: ['T-2'], priority: 'high' }),
  ...file('backlog', 'T-4', 'Hen', { depends_on: ['T-5'] }),
  ...file('backlog', 'T-5', 'Egg', { depends_on: ['T-4'], parent: 'T-10' }),
  'work/backlog/T-10.md': '# A bare idea\n',
};

it('searches, filters, orders and collapses, and is found as it was left', async () => {
  const board = await openBoard(boardRepo({ limits: { active: 2 } }, SMALL_BOARD));
  const lists = (...ids: string[]) => expect.poll(() => board.ids()).toEqual(ids);
  await lists('T-1', 'T-2', 'T-3', 'T-4', 'T-5', 'T-10');
  await shows(board.editor.column('active'), 'max 2');

  await board.card('T-1').focus();
  await board.press('/');
  await board.editor.page.keyboard.type('zeppelin');
  await lists('T-2');
  await shows(board.editor.column('backlog'), '1 of 6');
  await board.press('Escape');

  await board.button('Filters').click();
  for (const [menu, value, ...ids] of [
    ['Status', 'inbox', 'T-10'],
    ['Status', 'refining', 'T-1'],
    ['Status', 'blocked', 'T-2', 'T-3', 'T-4', 'T-5'],
    ['Label', 'api', 'T-1'],
    ['Priority', 'high', 'T-3'],
    ['Parent', 'T-10', 'T-5'],
    ['Role', 'backend', 'T-1', 'T-2'],
  ] as const) {
    await board.button('Clear').click();
    await board.choose(menu, value);
    await lists(...ids);
  }
  await board.button('Order by priority').click();
  await lists('T-2', 'T-1');
  await board.button('Collapse done').click();
  await board.openDetail('T-2');

  await board.button('Open file', board.pane).click();
  await shows(board.editor.editor, 'Zeppelin');
  await board.editor.tab(/^Workgate$/).click();
  await shows(board.section('spec'), 'Use a Zeppelin.');
  await board.editor.reload();
  await lists('T-2', 'T-1');
  await board.button('Expand done').waitFor();
  await shows(board.section('spec'), 'Use a Zeppelin.');
});

it('draws the graph and the flow, and has no accessibility fault in any view or theme at 900 px', async () => {
  const repo = boardRepo({}, SMALL_BOARD);
  repo.ok(['move', repo.approved({ 'a.js': 'a\n' }).id, 'done']);
  const { id } = repo.submitted();
  const board = await openBoard(repo, { viewport: { width: 900, height: 700 } });
  await board.editor.command('View: Close Primary Side Bar');
  const width = () => board.view.locator('.columns').evaluate((row) => row.scrollWidth - row.clientWidth);
  await expect.poll(width).toBe(0);
  await board.move(id, 'done');
  await shows(board.card(id), 'Cannot move to done');
  await board.button('Filters').click();

  const marked = (mark: string) =>
    board.view
      .locator(`[data-marks~="${mark}"]`)
      .evaluateAll((all) => all.map(({ dataset }) => dataset.node).sort());
  const isSound = async () => expect(await board.accessibilityFaults()).toEqual([]);
  for (const theme of ['dark', 'light', 'contrast'] as const) {
    await board.editor.setTheme(theme);
    await board.view.locator(`body.vscode-${theme === 'contrast' ? 'high-contrast' : theme}`).waitFor();
    await board.button('Board').click();
    await board.openDetail(id);
    await board.judge(1, 'Unmet');
    await isSound();
    await board.button('Close details').click();

    await board.button('Graph').click();
    await expect.poll(() => marked('critical')).toEqual(['T-1', 'T-2', 'T-3']);
    expect(await marked('cycle')).toEqual(['T-4', 'T-5']);
    expect(await marked('blocker')).toEqual(['T-1']);
    await board.view.locator('[data-node="T-2"]').click();
    await shows(board.pane.locator('.facts'), /Depends on\s+T-1\s+Blocks\s+T-3/);
    await isSound();
    await board.button('Close details').click();

    await board.button('Flow').click();
    await shows(board.view.locator('main'), /1 task in 8 weeks[^]*1 of 1 reviewed task\s+100%/);
    await isSound();

    for (const dialog of ['New task', 'Keyboard shortcuts']) {
      await board.button(dialog).click();
      await board.dialog.waitFor();
      await isSound();
      await board.press('Escape');
    }
  }
});

it('leads from a folder with no board to a first task', async () => {
  const repo = plainRepo();
  const board = await openBoard(repo);
  await shows(board.view.locator('main'), 'No board here yet');
  expect(await board.accessibilityFaults()).toEqual([]);
  await board.button('Initialize a board').click();
  await board.button('Write the first task').click();
  const field = (name: string) => board.dialog.getByRole('textbox', { name });
  await field('Title').fill('Lay the table');
  await board.press('Enter');
  await expect.poll(() => board.focusedCard()).toBe('TASK-001');

  await board.press('c');
  await field('Title').fill('Serve dinner');
  await field('Acceptance criteria').fill('It is hot\n\nIt is on time');
  await field('Scope').fill('kitchen/{pots,pans}/**\nhall/**');
  await field('Depends on').fill('table');
  await board.button('TASK-001 Lay the table').click();
  await board.choose('Priority', 'high');
  await board.button('Create task').click();
  await shows(board.card('TASK-002', 'backlog'), /0\/2[^]*high[^]*Blocked by TASK-001/);
  expect(repo.show('2')).toMatchObject({
    criteria: [{ text: 'It is hot' }, { text: 'It is on time' }],
    scope: ['kitchen/{pots,pans}/**', 'hall/**'],
    dependsOn: ['TASK-001'],
  });

  await board.press('c');
  await field('Title').fill('Wash up');
  repo.write('.workgate/config.json', '{ "version": 99 }');
  await shows(board.notices, 'config.json');
  await board.press('Control+Enter');
  await shows(board.dialog, /Cannot create the task[^]*config\.json/);
  expect(await field('Title').inputValue()).toBe('Wash up');
});

it('keeps equal ids in two repositories apart, and shows both files that share an id in one', async () => {
  const web = boardRepo({}, file('backlog', 'T-1', 'In the first'));
  const api = web.clone('api');
  api.commit({
    ...file('backlog', 'T-1', 'In the second'),
    ...file('backlog', 'T-2', 'Twin'),
    ...file('ready', 'T-2', 'Twin'),
  });
  const board = await openBoard([web, api]);
  await expect.poll(() => board.ids()).toEqual(['T-1', 'T-1', 'T-2', 'T-2']);
  await shows(board.card('T-2', 'ready'), 'has the id T-2 too');

  const second = board.card('T-1').filter({ hasText: 'In the second' });
  await shows(second, 'api');
  await board.editor.drag(second, board.editor.column('ready'));
  await shows(board.card('T-1', 'ready'), 'In the second');
  expect([web.show('T-1').state, api.show('T-1').state]).toEqual(['backlog', 'ready']);

  await board.choose('Repository', 'repo');
  await expect.poll(() => board.ids()).toEqual(['T-1']);
  await shows(board.card('T-1'), 'In the first');
});

it('draws a screenful of a large board, and reaches any card in it', async () => {
  const repo = boardRepo({});
  for (let n = 1; n <= 2000; n++) {
    repo.write(
      `work/backlog/T-${n}.md`,
      taskFile(`T-${n}`, `Step ${n}`, { depends_on: n > 1 ? [`T-${n - 1}`] : [] }),
    );
  }
  const board = await openBoard(repo);
  await shows(board.editor.column('backlog').locator('header'), '2,000');
  expect((await board.ids()).length).toBeLessThan(30);

  await board.card('T-1').focus();
  await board.press('End');
  await expect.poll(() => board.focusedCard()).toBe('T-2000');
  await board.card('T-1998').locator('[data-gate="shut"]').waitFor();
  await board.press('o');
  await shows(board.editor.editor, /Step\s2000/);
  await board.editor.tab(/^Workgate$/).click();
  await shows(board.card('T-1998'), 'Step 1998');

  await board.button('Graph').click();
  await shows(board.view.locator('main'), '80 of 2,000 linked tasks');
  // T-1235 names T-1234 in its file, so both match, each with its neighbours.
  await board.search.fill('T-1234');
  await shows(board.view.locator('main'), /4 linked tasks\s+T-1233[^]*Step 1236/);

  await board.needs.getByRole('button').first().focus();
  await board.press('n');
  await expect.poll(() => board.announced()).toContain('Approve the spec');
  await shows(board.section('gate'), /Gate into ready/i);
});
