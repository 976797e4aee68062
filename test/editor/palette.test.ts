import { expect, test } from 'vitest';
import { boardRepo } from '../support/repo.ts';
import { useEditors } from './support/index.ts';

const open = useEditors('test');

test('the palette alone plans, and takes a task from backlog to a gate that waits only for a review', async () => {
  const planner = [
    'sh',
    '-c',
    'grep -q "A greeting" "$0" && echo "What should it greet?"; read answer',
    '{promptFile}',
  ];
  const repo = boardRepo({
    checks: [{ name: 'files', run: 'test -f src/greet.js' }],
    seats: { planner: 'planner' },
    agents: { planner: { implement: planner } },
  });
  const id = repo.task('Greet', '--scope', 'src/**');
  const window = await open({ folder: repo.root });
  await window.openBoard();
  const onTask = async (title: string) => {
    await window.command(`Workgate: ${title}`);
    await window.pick(id);
  };
  const recorded = (type: string) =>
    expect.poll(() => repo.ledger(id).map((record) => record.type)).toContain(type);

  await onTask('Approve Spec');
  await recorded('spec-approved');
  const { worktree } = repo.ok(['start', id, '--no-launch']);
  for (const path of ['src/greet.js', 'stray.txt']) repo.write(`${worktree}/${path}`, 'hello\n');
  await window.card(id, 'active').waitFor();
  await onTask('Run Checks');
  await recorded('checked');
  await onTask('Submit for Review');
  await window.card(id, 'review').waitFor();

  await onTask('Accept Changes Outside Scope');
  await window.row('stray.txt').waitFor();
  await window.page.keyboard.press('Enter');
  await recorded('accepted');
  await onTask('Attest');
  await window.input('How did you test', 'Ran it.');
  await recorded('attested');
  expect(repo.refused(['gate', id])).toEqual(['not-reviewed', 'criteria-unmet']);

  await window.command('Workgate: Plan Task');
  await window.input('What do you want built?', 'A greeting');
  await window.terminal.getByText('What should it greet?').waitFor();
});

test('a long list of tasks shows its top, and typing finds the rest', async () => {
  const repo = boardRepo({});
  for (let n = 1; n <= 300; n++)
    repo.write(
      `work/backlog/T-${n}.md`,
      `---\nid: T-${n}\ntitle: ${n === 277 ? 'The needle' : 'Hay'}\n---\n`,
    );
  const window = await open({ folder: repo.root });
  await window.command('Workgate: Open Task File');
  await window.row('type to search all 300').waitFor();
  await window.page.keyboard.type('NEEDLE the');
  await window.row('T-277 The needle').waitFor();
  await window.page.keyboard.press('Enter');
  await window.tab('T-277').waitFor();

  await window.command('Workgate: Go to Task');
  await window.row('type to search all 300').waitFor();
  await window.page.keyboard.insertText('t-250');
  await window.page.keyboard.press('Enter');
  await window.webview.locator('.pane').getByText('T-250').first().waitFor();
});
