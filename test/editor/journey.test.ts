import { expect, test } from 'vitest';
import { boardRepo, plainRepo } from '../support/repo.ts';
import { useEditors } from './support/index.ts';
import { scriptedBoard } from './support/scripted.ts';

const open = useEditors('test');

test('a task goes from backlog to done by drag, and not before it is reviewed', async () => {
  const { repo, task, release, writer, prompt } = scriptedBoard();
  const title = `Quote "it", $HOME and 100% <b>safely</b>`;
  const id = task(title, { held: true });
  const window = await open({ folder: repo.root });
  const board = await window.openBoard();
  const height = await board.locator('body').evaluate(() => innerHeight);

  // The card stays in hand while the page changes size.
  await window.dragOver(window.card(id), window.column('ready'));
  await window.page.setViewportSize({ width: 1440, height: 860 });
  await expect.poll(() => board.locator('body').evaluate(() => innerHeight)).toBeLessThan(height);
  await window.drop();
  await window.drag(window.card(id, 'ready'), window.column('active'));
  await window.terminal.getByText(`Scripted writer at work on ${id}`).waitFor();
  await window.card(id, 'active').locator('[data-agent="working"]').waitFor();
  expect(writer(id).cwd).toBe(repo.show(id).worktree);
  expect(writer(id).cwd).not.toBe(repo.root);
  expect(prompt(id)).toContain(title);

  await window.command('View: Toggle Panel Visibility');
  await window.terminal.waitFor({ state: 'hidden' });
  await window.command('Workgate: Start Agent');
  await window.pick(id);
  await window.terminal.getByText(`Scripted writer at work on ${id}`).waitFor();
  expect(writer(id).launches).toBe(1);

  release(id);
  await window.card(id, 'review').locator('[data-agent="finished"]').waitFor();
  await window.status.getByText('0 pass, 1 held').waitFor();
  await window.drag(window.card(id, 'review'), window.column('done'));
  await window.card(id, 'review').getByText('The work has not been reviewed.').waitFor();
  expect(repo.exists(`src/${id}.txt`)).toBe(false);

  await window.card(id).getByRole('button', { name: 'Review myself' }).first().click();
  await board.locator('[data-criterion="1"]').getByText('Met', { exact: true }).click();
  await board.getByRole('textbox', { name: 'Note' }).fill('Read the file.');
  await board.getByRole('button', { name: 'Approve', exact: true }).click();
  await window.status.getByText('1 pass, 0 held').waitFor();

  await window.drag(window.card(id, 'review'), window.column('done'));
  await window.card(id, 'done').getByRole('img', { name: 'Verified' }).waitFor();
  await expect.poll(() => repo.git('status', '--porcelain')).toBe('');
  expect(repo.read(`src/${id}.txt`)).toBe('right 0\n');
  expect(repo.git('log', '-1', '--format=%(trailers:key=Workgate-Task,valueonly)')).toBe(id);
});

test('a repository with no board gets one, a first task, and advice on agents', async () => {
  const repo = plainRepo();
  const window = await open({ folder: repo.root });
  const board = await window.openBoard();
  await board.getByRole('button', { name: /^Initialize/ }).click();
  await window.toast('the git hooks are installed').waitFor();
  await expect.poll(() => window.status.innerText()).toMatch(/0 pass, 0 held$/);
  repo.git('commit', '-qm', 'Add the board');

  await window.command('Workgate: New Task');
  await board.getByRole('textbox', { name: 'Title' }).fill('Greet');
  await board.getByRole('textbox', { name: 'Acceptance criteria' }).fill('It says hello');
  await board.getByRole('textbox', { name: 'Scope' }).fill('src/**');
  await board.getByRole('button', { name: 'Create task' }).click();
  await window.card('TASK-001', 'backlog').waitFor();

  await window.command('Workgate: Start Agent');
  await window.pick('TASK-001');
  await window.card('TASK-001', 'backlog').getByText('No agent CLI is installed.').waitFor();
  await window.card('TASK-001').getByText('npm install').waitFor();

  await window.command('Developer: Reload Window');
  await window.card('TASK-001', 'backlog').waitFor();
});

test('the status bar follows the editor, and a move into done by hand turns it red', async () => {
  const repo = boardRepo({}, { 'work/done/.gitkeep': '' });
  const { id } = repo.submitted();
  const draft = repo.task('A [draft](command:workbench.action.quit) $(bug)');
  const window = await open({ folder: repo.root });
  await window.status.getByText('0 pass, 1 held, gate not armed').waitFor();

  await window.status.click();
  await window.pick('Install the git hooks');
  await expect.poll(() => window.status.innerText()).toMatch(/0 pass, 1 held$/);

  const { path } = repo.show(id);
  await window.openFile(path);
  await window.status.getByText(`${id} held from done: 3 reasons`).waitFor();
  await window.status.click();
  await window.webview.getByRole('complementary').getByText('The work has not been reviewed.').waitFor();

  repo.git('mv', path, 'work/done/');
  await window.status.getByText(`${id} invalid done: move back`).waitFor();
  expect(await window.status.getAttribute('class')).toContain('error-kind');
  await window.card(id, 'done').and(window.webview.locator('[data-standing="invalid"]')).waitFor();
  await window.status.click();
  await window.pick(`Move ${id} back`);
  await window.card(id, 'review').waitFor();
  await window.status.getByText('0 pass, 1 held').waitFor();

  await window.command('Workgate: Move');
  expect(await window.row(draft).locator('.codicon-bug').count()).toBe(0);
  await window.pick(draft);
  await window
    .row(/^\s*done/)
    .getByText('not been reviewed')
    .waitFor();
  await window.pick(/^\s*ready/);
  await window.card(draft, 'ready').waitFor();

  await window.command('Workgate: Go to Task');
  await window.pick(draft);
  await window.webview.getByRole('complementary', { name: `Details of ${draft}` }).waitFor();
});

test('a fresh clone is offered its hooks', async () => {
  const origin = plainRepo();
  origin.ok(['init']);
  origin.git('commit', '-qm', 'Add the board');
  const { id } = origin.submitted();
  const clone = origin.clone('clone');
  const window = await open({ folder: clone.root });
  await window.status.getByText('gate not armed').waitFor();
  await window.toast('not installed in this clone').getByRole('button', { name: 'Install Hooks' }).click();
  await window.status.getByText('gate not armed').waitFor({ state: 'hidden' });

  await window.command('Workgate: Doctor');
  await window.row('The git hooks fire').locator('.codicon-pass').waitFor();

  clone.git('mv', clone.show(id).path, 'work/done/');
  const commit = clone.run(['git', 'commit', '-m', 'Done']);
  expect([commit.code, commit.text]).toEqual([1, expect.stringContaining('not been reviewed')]);
});
