import { expect, it } from 'vitest';
import { emptyFolder } from '../support/repo.ts';
import { NativePage } from './native-page.ts';
import { BoardPage } from './support/board-page.ts';
import { useEditors } from './support/index.ts';
import { textOf } from './support/text.ts';

const open = useEditors();

it('leads from an empty repository to a first landed task, with no agent installed', async () => {
  const repo = emptyFolder();
  repo.git('init', '-q', '-b', 'main');
  repo.identify();
  const window = await open({ folder: repo.root });
  const [native, board] = [new NativePage(window), new BoardPage(window)];
  const step = (id: string) => window.page.locator(`.getting-started-step[data-step-id$="#${id}"]`);
  const follow = async (id: string, button: string) => {
    await window.command('Workgate: Get Started');
    if ((await step(id).getAttribute('aria-expanded')) !== 'true')
      await step(id).locator('.step-title').click();
    await step(id).getByText(button, { exact: true }).click();
  };

  await native.showNeeds();
  await window.page.getByText('take the short walkthrough').click();
  await step('initialize').waitFor();
  expect(await native.activeTab.innerText()).not.toContain('Setup');
  await follow('initialize', 'Initialize');
  await window.toast('The board is created').waitFor();
  repo.git('commit', '-qm', 'Add a board');

  await follow('task', 'New Task');
  await board.dialog.getByRole('textbox', { name: 'Title' }).fill('Greet by name');
  await board.dialog.getByRole('textbox', { name: 'Acceptance criteria' }).fill('It says hello');
  await board.dialog.getByRole('textbox', { name: 'Scope' }).fill('src/**');
  await board.button('Create task').click();
  await board.card('TASK-001', 'backlog').waitFor();

  await follow('approve', 'Open Board');
  await board.move('TASK-001', 'ready');
  await board.card('TASK-001', 'ready').waitFor();

  const start = [
    process.execPath,
    '.workgate/bin/workgate.cjs',
    'start',
    'TASK-001',
    '--no-launch',
    '--json',
  ];
  repo.write(repo.path(repo.run(start).json.worktree, 'src/greet.js'), 'console.log("hello");\n');
  await board.card('TASK-001', 'active').waitFor();
  await window.command('Workgate: Submit for Review');
  await window.pick('TASK-001');
  await board.card('TASK-001', 'review').waitFor();

  await follow('review', 'Review Myself');
  await window.pick('TASK-001');
  await board.judge(1, 'Met');
  await board.pane.getByRole('textbox', { name: 'Note' }).fill('Ran it, and it says hello.');
  await board.button('Approve', board.pane).click();
  await textOf(native.needs).toBe('TASK-001: Ready to land');
  await board.button('Land', board.pane).click();
  await expect.poll(() => repo.exists('src/greet.js')).toBe(true);

  await window.command('Workgate: Get Started');
  await expect.poll(() => window.page.locator('.getting-started-step .codicon.complete').count()).toBe(6);
  await textOf(window.page.locator('.sidebar .welcome-view')).toContain('Nothing needs you now.');
});
