import { cpSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { beforeAll, expect, it } from 'vitest';
import { print } from '../support/agents.ts';
import { useFolder } from '../support/demo.ts';
import { fakeGh, protectedRemote } from '../support/github.ts';
import { Repo } from '../support/repo.ts';
import { NativePage } from './native-page.ts';
import { useEditors, type Workbench } from './support/index.ts';
import { textOf } from './support/text.ts';

const open = useEditors();
const repo = useFolder();
let window: Workbench;
let remote: ReturnType<typeof protectedRemote>;
let gh: ReturnType<typeof fakeGh>;
let approved: string;

const BACKLOG_MD = join(import.meta.dirname, '../fixtures/backlog-md');
const REWRITE = {
  description: 'Greet by name.',
  criteria: ['It says hello, Ada'],
  outOfScope: [],
  openQuestions: [],
};
const REFINER = `if grep -q 'hello, Ada'; then ${print({ score: 95 })}; else ${print({ score: 40, rewrite: REWRITE })}; fi`;

/** A board beside a protected main, with one task that passes the done gate. */
beforeAll(async () => {
  repo.git('init', '-q', '-b', 'main');
  repo.identify().commit({ 'README.md': '# Sample\n' });
  [remote, gh] = [protectedRemote(repo), fakeGh(repo)];
  const board = new Repo(repo.base, repo.ok(['init', '--land', 'pr']).root);
  repo.git('commit', '-qm', 'Set up Workgate');
  repo.git('push', '-q', 'origin', 'main:setup');
  remote.merge('setup', '--no-ff');
  repo.git('pull', '-q');
  board.configure({
    ...JSON.parse(board.read('.workgate/config.json')),
    checks: [{ name: 'test', run: `test ! -e '${repo.path('../red')}'` }],
    agents: { refiner: { review: ['sh', '-c', REFINER] } },
  });
  approved = repo.approved().id;
  window = await open({
    folder: repo.root,
    env: { PATH: repo.env.PATH!, FAKE_GH: repo.env.FAKE_GH! },
    settings: { 'files.simpleDialog.enable': true, 'chat.disableAIFeatures': false },
  });
  await window.openBoard();
});

it('opens a pull request, and a sync completes the task once that is merged', async () => {
  await window.command('Workgate: Open Pull Request');
  await window.pick(approved);
  await window.toast(`The pull request of ${approved} is open.`).waitFor();
  expect(gh.pulls()).toMatchObject([{ headRefName: `workgate/${approved}`, baseRefName: 'main' }]);

  remote.merge(`workgate/${approved}`);
  await window.command('Workgate: Sync Board with the Remote');
  await window.toast(`Now done: ${approved}.`).waitFor();
  await window.card(approved, 'done').getByRole('img', { name: 'Verified' }).waitFor();
  expect(remote.tip('workgate-board')).toBe(repo.git('rev-parse', 'workgate-board'));
});

it('lands by a pull request, which the card then waits for', async () => {
  const { id } = repo.approved({ 'src/second.js': '' });
  const card = window.card(id, 'review');
  await card.getByRole('button', { name: 'Land' }).click();
  await card.getByText('Waits for its pull request').waitFor();
  await card.getByRole('button', { name: 'View pull request' }).waitFor();
  await window.webview.getByText('To merge').waitFor();
  expect(await card.locator('.refusal').count()).toBe(0);

  remote.merge(`workgate/${id}`);
  await card.getByRole('button', { name: 'Sync' }).click();
  await window.toast(`Now done: ${id}.`).waitFor();
  await window.card(id, 'done').waitFor();
});

it('says where the board is when its worktree is gone, and shows it again once it is back', async () => {
  const lose = async () => {
    rmSync(`${repo.root}.worktrees/_board`, { recursive: true });
    await window.webview.getByText('The board is on the branch workgate-board').waitFor();
  };
  await lose();
  repo.ok(['init']);
  await window.card(approved, 'done').waitFor();

  await lose();
  await window.webview.getByRole('button', { name: 'Check the board out' }).click();
  await window.toast('The board is refreshed').waitFor();
  await window.card(approved, 'done').waitFor();
});

it('refines a draft', async () => {
  const id = repo.task('Greet');
  await window.card(id, 'backlog').waitFor();
  await window.command('Workgate: Refine Spec');
  await window.pick(id);
  await window.toast(`${id} scored 40, then 95`).waitFor();
  expect(repo.show(id).criteria).toEqual([{ text: 'It says hello, Ada', checked: false }]);
});

it('imports a Backlog.md project', async () => {
  cpSync(BACKLOG_MD, repo.root, { recursive: true });
  await window.command('Workgate: Import from Backlog.md');
  await window.row('backlog').waitFor();
  await window.quickInput.getByRole('button', { name: 'Import' }).click();
  await window.toast('Imported 5 tasks.').waitFor();
  await textOf(window.column('done')).toMatch(/List owners: by name[^]*unverified/);
});

it('files the fix of a check that is red on a second day', async () => {
  repo.write('../red', '');
  const clock = join(import.meta.dirname, '../../scripts/demo/clock.cjs');
  repo.ok(['pulse'], {
    env: { NODE_OPTIONS: `--require ${JSON.stringify(clock)}`, DEMO_MS_AGO: String(86_400_000) },
  });
  const lenses = new NativePage(window).lenses;

  await window.command('Workgate: Pulse');
  await lenses.getByText('File the fix').waitFor();
  await lenses.getByText('File the fix').click();
  await textOf(window.editor).toContain('Filed TASK-');
  await lenses.getByText('File the fix').waitFor({ state: 'detached' });
  expect(repo.ok(['list', '--search', 'red-check:test'])).toMatchObject([{ state: 'backlog' }]);
});

it("offers the editor's own agents an MCP server, which starts and lists its tools", async () => {
  const choose = async (name: string) => {
    await window.row(name).waitFor();
    await window.quickInput.locator('input[type="text"]').fill(name);
    await window.quickInput.locator('.monaco-list-row.focused', { hasText: name }).waitFor();
    await window.page.keyboard.press('Enter');
  };
  await window.command('MCP: List Servers');
  await choose('Workgate');
  await choose('Start Server');
  await textOf(window.page.locator('.output-view .view-lines')).toMatch(/Discovered [1-9]\d* tools/);
});
