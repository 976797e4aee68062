import { expect, it } from 'vitest';
import { boardRepo } from '../support/repo.ts';
import { shows, taskFile, useBoards } from './support/boards.ts';

const openBoard = useBoards();

const MARKUP =
  '<img src=x onerror="document.title=1"><b>bold</b> $(zap) [run](command:workbench.action.newWindow)';

it("keeps a task's text as text, and shows a broken file among the others", async () => {
  const fields = { agent: MARKUP, labels: [MARKUP], scope: [MARKUP], depends_on: [MARKUP] };
  const spec = `${MARKUP}\n\n<script>document.title=1</script>\n\n![pixel](pixel.png)\n\n*stressed* [mail](mailto:a@example.com)\n`;
  const repo = boardRepo(
    {},
    {
      'work/backlog/T-1.md': taskFile('T-1', MARKUP, fields, spec),
      'work/backlog/T-2.md': '---\ntitle: [unclosed\n---\n# Broken\n',
      'work/backlog/T-3.md': taskFile('T-3', 'W'.repeat(5000)),
    },
  );
  const board = await openBoard(repo);
  await shows(board.card('T-1').locator('.card-title'), MARKUP);
  await board.button('Open file', board.card('T-2')).waitFor();
  expect((await board.card('T-3').boundingBox())!.height).toBeLessThan(200);

  await board.move('T-1', 'ready');
  await shows(board.card('T-1').locator('.refusal'), '<b>bold</b>');
  await board.openDetail('T-1');
  await shows(board.section('spec'), MARKUP);
  await shows(board.section('spec'), '<script>document.title=1</script>');
  await shows(board.section('spec').locator('em'), 'stressed');
  const made = board.view.locator('#root').locator('img, b, script, a');
  expect(await made.evaluateAll((all) => all.map(({ outerHTML }) => outerHTML))).toEqual([
    '<a href="mailto:a@example.com">mail</a>',
  ]);
});

it('is read-only in an untrusted workspace', async () => {
  const repo = boardRepo({});
  const id = repo.task('Look but do not touch');
  const board = await openBoard(repo, { trust: 'ask' });
  await shows(board.notices, 'Restricted Mode');

  await board.editor.tug(board.card(id));
  await board.editor.column('ready').hover();
  expect(await board.welcomes()).toEqual([]);
  await board.editor.drop();
  await board.openDetail(id);
  await shows(board.section('spec'), 'it works');

  for (const name of ['New task', 'Run queue', 'Move to ready'])
    expect(await board.button(name).isDisabled()).toBe(true);
  expect(repo.show(id).state).toBe('backlog');
});

it('stops its animations when the system asks for reduced motion', async () => {
  const writer = { implement: [process.execPath, '-e', 'process.stdin.resume()'] };
  const repo = boardRepo({ seats: { implementer: 'writer' }, agents: { writer } });
  const id = repo.task();
  const board = await openBoard(repo);
  await board.move(id, 'active');
  await shows(board.card(id), 'Working');
  const animations = () => board.card(id).evaluate((card) => card.getAnimations({ subtree: true }).length);
  await expect.poll(animations).toBeGreaterThan(0);
  await board.editor.page.emulateMedia({ reducedMotion: 'reduce' });
  await expect.poll(animations).toBe(0);
});
