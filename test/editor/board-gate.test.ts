import { expect, it } from 'vitest';
import { boardRepo } from '../support/repo.ts';
import { shows, taskFile, useBoards } from './support/boards.ts';

const openBoard = useBoards();
const CHECKED = { checks: [{ name: 'test', run: 'echo the suite ran' }] };

it('refuses unreviewed work on its card, and lands it after a review in the pane', async () => {
  const repo = boardRepo(CHECKED);
  const { id } = repo.submitted(undefined, '--criterion', 'it is polite');
  const board = await openBoard(repo);
  const card = board.card(id, 'review');

  await board.editor.dragOver(card, board.editor.column('done'));
  await expect.poll(() => board.welcomes()).toEqual(['accepts', 'accepts', 'accepts', 'home', 'refuses']);
  await board.editor.drop();
  await shows(card, 'Cannot move to done');
  const { reasons } = repo.cli(['gate', id, '--json']).json;
  expect(reasons.length).toBeGreaterThan(1);
  for (const { message } of reasons) await shows(card, message);
  await expect
    .poll(() => board.announced())
    .toContain('Cannot move to done. The work has not been reviewed.');

  await board.button('Review myself', card).click();
  const approve = board.button('Approve', board.section('review'));
  await board.judge(1, 'Met');
  expect(await approve.isDisabled()).toBe(true);
  await board.judge(2, 'Met');
  await board.pane.getByRole('textbox', { name: 'Note' }).fill('Read it twice.');
  await approve.click();
  await card.locator('[data-gate="open"]').waitFor();
  await card.locator('.refusal').waitFor({ state: 'detached' });
  await shows(card, '2/2');

  await board.move(id, 'done');
  await board.card(id, 'done').getByRole('img', { name: 'Verified' }).waitFor();
  expect(await board.ids()).toEqual([id]);
  expect(repo.git('show', 'main:src/greet.js')).toBe('hello');

  const timeline = board.section('timeline');
  await shows(timeline, /approved the work\s+Read it twice[^]*landed it/);
  await shows(timeline, repo.git('log', '-1', '--format=%h', '--abbrev=7', '--', 'src/greet.js'));
  await board.button('Open log', timeline).click();
  await shows(board.editor.editor, /the\ssuite\sran/);
});

it('moves a card by keyboard alone, and says what happens', async () => {
  const repo = boardRepo({});
  const first = repo.task('First');
  const second = repo.task('Second', '--depends-on', first);
  const board = await openBoard(repo);
  await shows(board.card(second), `Blocked by ${first}`);
  await board.card(first).focus();

  await board.press('ArrowDown');
  await expect.poll(() => board.focusedCard()).toBe(second);
  await board.press('Space', 'ArrowRight', 'Space');
  await expect.poll(() => board.announced()).toContain(`${second}: Cannot move to ready.`);
  await board.press('Escape');
  await board.card(second, 'backlog').locator('.refusal').waitFor({ state: 'detached' });

  await board.press('ArrowUp');
  await expect.poll(() => board.focusedCard()).toBe(first);
  await board.press('Space', 'ArrowRight', 'Escape');
  await expect.poll(() => board.announced()).toMatch(/Move cancelled\.$/);
  await board.press('Space', 'ArrowRight', 'Space');
  await expect.poll(() => board.announced()).toContain(`${first} moved to ready.`);
  await expect.poll(() => board.focusedCard()).toBe(first);
  await expect.poll(() => repo.ledger(first).filter(({ type }) => type === 'moved')).toHaveLength(1);

  await board.press('Enter');
  await shows(board.section('gate'), /Gate into active/i);
  await board.press('Escape');
  await board.pane.waitFor({ state: 'detached' });
  await expect.poll(() => board.focusedCard()).toBe(first);
  await board.press('Shift+F10');
  await board.editor.page.locator('.monaco-menu .action-item', { hasText: 'Start Agent' }).waitFor();
});

it('turns a card red when its file is moved into done by hand, and moves it back', async () => {
  const repo = boardRepo({}, { 'work/done/OLD-1.md': taskFile('OLD-1', 'From before') });
  const { id } = repo.submitted();
  const board = await openBoard(repo);
  await shows(board.card('OLD-1'), 'unverified');

  const { path } = repo.show(id);
  repo.git('mv', path, path.replace('review', 'done'));
  await shows(board.card(id, 'done'), /Invalid done[^]*The work has not been reviewed/);
  expect(await board.ids()).toEqual([id, 'OLD-1']);
  await board.button('Move back', board.card(id)).click();
  await board.card(id, 'review').waitFor();
  expect(repo.exists(path)).toBe(true);
});

it('shows an edited spec as a diff, accepts a stray file, and drops choices made about older code', async () => {
  const repo = boardRepo(CHECKED);
  const { id, worktree } = repo.submitted({ 'src/a.js': 'a\n', 'docs/a.md': 'a\n' }, '--scope', 'src/**');
  const board = await openBoard(repo);
  await board.openDetail(id);

  await board.button('Accept scope change', board.section('gate')).click();
  await board.section('findings').locator('[data-status="accepted"]').waitFor();
  expect(repo.ledger(id).at(-1)).toMatchObject({ type: 'accepted', paths: ['docs/a.md'] });

  repo.edit(repo.show(id).path, 'it works', 'it flies');
  await shows(board.pane.locator('del'), 'works');
  await shows(board.pane.locator('ins'), 'flies');
  await board.button('Approve again').click();
  await board.pane.locator('ins').waitFor({ state: 'detached' });
  expect(repo.ledger(id).at(-1).type).toBe('spec-approved');

  const note = board.pane.getByRole('textbox', { name: 'Note' });
  await board.judge(1, 'Met');
  await note.fill('Half a thought');
  await board.button('Open diff').click();
  await board.editor.page.locator('.multiDiffEditor').waitFor();
  await board.editor.tab(/^Workgate$/).click();
  await expect.poll(() => board.button('Approve', board.pane).isEnabled()).toBe(true);

  repo.commit({ 'src/a.js': 'b\n' }, worktree);
  await shows(board.section('review'), 'changed while you were reviewing');
  expect(await board.button('Approve', board.pane).isDisabled()).toBe(true);
  expect(await note.inputValue()).toBe('Half a thought');

  await board.judge(1, 'Unmet');
  await board.pane.getByRole('textbox', { name: /What falls short/ }).fill('It only hops.');
  await board.button('Request changes').click();
  await shows(board.card(id), 'Changes requested');
  expect(repo.ledger(id).findLast(({ type }) => type === 'reviewed')).toMatchObject({
    verdict: 'changes-requested',
    criteria: [{ n: 1, met: false, evidence: 'It only hops.' }],
  });
});
