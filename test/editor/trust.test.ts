import { chmodSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { expect, test } from 'vitest';
import { findOnPath } from '../../scripts/tools/programs.mjs';
import { useEditors } from './support/index.ts';
import { scriptedBoard } from './support/scripted.ts';

const open = useEditors('test');

test('an untrusted workspace shows its board and runs nothing, until it is trusted', async () => {
  const { repo, task, writer } = scriptedBoard();
  const id = task('Wait for trust', { held: true });
  const inReview = repo.submitted().id;
  const [spy, calls] = [join(repo.base, 'spy'), join(repo.base, 'git-calls')];
  repo.write(join(spy, 'git'), `#!/bin/sh\necho "$@" >> '${calls}'\nexec '${findOnPath('git')}' "$@"\n`);
  chmodSync(join(spy, 'git'), 0o755);

  const window = await open({
    folder: repo.root,
    trust: 'ask',
    keybindings: [{ key: 'f6', command: 'workgate.startAgent' }],
    env: { PATH: spy + delimiter + repo.env.PATH },
  });
  await window.answerDialog(/No, I don't trust/);
  const board = await window.openBoard();
  await window.card(inReview, 'review').click();
  await board.getByRole('complementary').getByText('This workspace is not trusted').first().waitFor();

  // The palette hides the command, but a key binding still calls it.
  await window.page.keyboard.press('F6');
  await window.pick(id);
  await window.card(id, 'backlog').getByText('This workspace is not trusted').waitFor();
  expect(repo.exists(calls)).toBe(false);
  expect(writer(id).launches).toBe(0);

  await window.command('Workspaces: Manage Workspace Trust');
  await window.page
    .getByRole('button', { name: /^Trust\b/ })
    .first()
    .click();
  await expect.poll(() => repo.exists(calls)).toBe(true);
  await window.page.keyboard.press('Escape');
  await window.openBoard();
  await window.contextMenu(window.card(id), 'Start Agent');
  await window.card(id, 'active').waitFor();
  await expect.poll(() => writer(id).launches).toBe(1);
});
