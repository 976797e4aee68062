import { expect, it } from 'vitest';
import { agentRepo, FINDING, REJECT } from '../support/agents.ts';
import { COMMENTS_STAY, NativePage } from './native-page.ts';
import { useBoards } from './support/boards.ts';
import { textOf } from './support/text.ts';

const openBoard = useBoards();

const UNPLACED = { severity: 'minor', file: 'README.md', message: 'The greeting is not documented.' };

it('leads from a card to a finding, a commit, and a change with its other findings and uncommitted files', async () => {
  const repo = agentRepo(
    { reviewer: [{ ...REJECT, findings: [FINDING, UNPLACED] }] },
    {},
    { 'src/greet.js': 'hi\n', 'src/draft.js': 'before\n' },
  );
  const { id, worktree } = repo.submitted({ 'src/greet.js': 'hello\n' }, '--scope', 'src/**');
  const commit = repo.git('-C', worktree, 'rev-parse', 'HEAD').slice(0, 7);
  repo.refused(['review', id]);
  repo.write(`${worktree}/src/draft.js`, 'unfinished\n');
  const board = await openBoard(repo, { settings: COMMENTS_STAY });
  const native = new NativePage(board.editor);
  const fromPane = async (button: string) => {
    await board.editor.tab('Workgate').click();
    await board.button(button, board.pane).click();
  };
  await board.openDetail(id);

  await fromPane('src/greet.js:1');
  await textOf(native.activeTab).toContain(`${id}: src/greet.js`);
  await textOf(native.thread(FINDING.message)).toContain('major · citation confirmed');

  await fromPane(`Open commit ${commit}`);
  await textOf(native.activeTab).toContain(`Commit ${commit} of ${id}`);
  await textOf(native.changedFiles).toBe('greet.js');

  await fromPane('Open diff');
  await textOf(native.changedFiles).toBe(`Other findings of ${id}\ngreet.js\ndraft.js`);
  await native.line('unfinished').waitFor();
  await native.line('before').waitFor();
  // Only the other findings are marked, as added: a file on disk is no rename.
  await textOf(board.editor.page.locator('.multiDiffEntry .header .status:visible')).toMatch(/^A\s*$/);
  for (const { message } of [FINDING, UNPLACED]) await native.thread(message).waitFor();
  await native.answer(UNPLACED.message, 'It needs no page.', 'Dismiss');
  await expect
    .poll(() => repo.show(id).findings.find(({ file }) => file === 'README.md').status)
    .toBe('dismissed');
});
