import { cpSync, existsSync, readdirSync, renameSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { isAlive } from '../../src/host/alive.ts';
import { connectMcp } from '../support/mcp.ts';
import { boardRepo } from '../support/repo.ts';
import { useEditors, type Workbench } from './support/index.ts';

const open = useEditors('test');

const count = (window: Workbench, state: string) =>
  expect.poll(async () => {
    const first = window.column(state).locator('[data-task-id]').first();
    return (await first.count()) === 0 ? 0 : Number(await first.getAttribute('aria-setsize'));
  });

test('two windows, the CLI and MCP write at once, and each write arrives once', async () => {
  const repo = boardRepo({});
  const [shared, ...own] = ['Shared', 'First', 'Second'].map((title) => repo.task(title));
  const servers = await Promise.all(Array.from({ length: 4 }, () => connectMcp(repo)));
  const windows = [await open({ folder: repo.root }), await open({ folder: repo.root })];
  for (const window of windows) await window.openBoard();
  for (const window of windows) await window.dragOver(window.card(shared), window.column('ready'));

  const scripts = Array.from({ length: 10 }, (_, n) => repo.spawn(['new', `From the CLI ${n}`]).done);
  const calls = servers.map(({ call }, n) => call('new', { title: `From MCP ${n}` }));
  await Promise.all(
    windows.map(async (window, index) => {
      await window.drop();
      await window.card(shared, 'ready').waitFor();
      await window.drag(window.card(own[index]), window.column('ready'));
    }),
  );
  expect((await Promise.all(scripts)).map(({ code }) => code)).toEqual(Array(10).fill(0));
  expect((await Promise.all(calls)).map(({ ok }) => ok)).toEqual(Array(4).fill(true));

  for (const window of windows) {
    await count(window, 'ready').toBe(3);
    await count(window, 'backlog').toBe(14);
  }
  expect(new Set(repo.ok(['list']).map(({ id }) => id)).size).toBe(17);
  expect(repo.ledger(shared).filter(({ type }) => type === 'moved')).toHaveLength(1);
  await expect.poll(() => repo.git('status', '--porcelain')).toBe('');
});

test('the board follows a switch that changes 5,000 task files, and work/ going and coming back', async () => {
  const repo = boardRepo({});
  const write = (state: string, title: string) => {
    for (let n = 1; n <= 5000; n++)
      repo.write(`work/${state}/T-${n}.md`, `---\nid: T-${n}\ntitle: ${title} ${n}\n---\n`);
    repo.git('add', '-A');
    repo.git('commit', '-qm', title);
  };
  write('backlog', 'Draft');
  repo.git('switch', '-qc', 'planned');
  repo.git('rm', '-rq', 'work/backlog');
  write('ready', 'Planned');
  repo.git('switch', '-q', 'main');

  const window = await open({ folder: repo.root });
  await window.openBoard();
  await count(window, 'backlog').toBe(5000);

  repo.git('switch', '-q', 'planned');
  await count(window, 'ready').toBe(5000);
  await count(window, 'backlog').toBe(0);
  await window.card('T-1', 'ready').getByText('Planned 1').waitFor();

  const aside = join(repo.base, 'work');
  renameSync(repo.path('work'), aside);
  await window.webview.getByRole('button', { name: /^Initialize/ }).waitFor();
  await window.status.waitFor({ state: 'hidden' });
  cpSync(aside, repo.path('work'), { recursive: true });
  await count(window, 'ready').toBe(5000);

  rmSync(repo.path('work'), { recursive: true });
  repo.git('restore', 'work');
  repo.edit('work/ready/T-1.md', 'Planned 1', 'Restored');
  await window.card('T-1', 'ready').getByText('Restored').waitFor();
  await count(window, 'ready').toBe(5000);
  repo.edit('work/ready/T-1.md', 'Restored', 'Still watched');
  await window.card('T-1', 'ready').getByText('Still watched').waitFor();
});

test('a card dragged while its file has unsaved edits takes them along', async () => {
  const repo = boardRepo({});
  const id = repo.task('Edited');
  const window = await open({ folder: repo.root });
  await window.openBoard();
  await window.command('Workgate: Open Task File');
  await window.pick(id);
  await window.editor.click();
  await window.page.keyboard.press('ControlOrMeta+End');
  await window.page.keyboard.insertText('Not saved yet');

  await window.openBoard();
  await window.drag(window.card(id), window.column('ready'));
  await window.page.locator('.tab.dirty [aria-label*="work/ready"]').waitFor();
  await expect.poll(() => window.tab(id).count()).toBe(1);
  await window.card(id, 'ready').waitFor();
  await window.command('File: Save All Files');
  await expect.poll(() => repo.read(repo.show(id).path)).toContain('Not saved yet');
  expect(repo.ok(['list'])).toMatchObject([{ id, state: 'ready' }]);
});

test('an action whose process is killed says so, leaves no check running, and works at the next try', async () => {
  const repo = boardRepo();
  const [hold, pids] = [join(repo.base, 'hold'), join(repo.base, 'pids')];
  repo.configure({ checks: [{ name: 'slow', run: `echo $$ > ${pids}; test ! -e ${hold} || sleep 600` }] });
  const { id, worktree } = repo.started();
  repo.write(`${worktree}/src/a.js`, 'hello\n');
  repo.write(hold, '');
  const window = await open({ folder: repo.root });
  await window.openBoard();
  await window.command('Workgate: Submit for Review');
  await window.pick(id);

  await expect.poll(() => existsSync(pids) && repo.read(pids)).toMatch(/^\d+\n/);
  const [holder] = readdirSync(repo.path(`.git/workgate/locks/task-${id}`));
  process.kill(parseInt(holder), 'SIGKILL');
  await window.card(id, 'active').getByText('stopped: SIGKILL').waitFor();
  await expect.poll(() => isAlive(Number(repo.read(pids)))).toBe(false);

  rmSync(hold);
  await window.command('Workgate: Submit for Review');
  await window.pick(id);
  await window.card(id, 'review').waitFor();
});

test('a refusal leaves the way to try again, and a landing says what it kept', async () => {
  const repo = boardRepo({}, { '.gitignore': '*.secret\n' });
  const { id, worktree } = repo.approved();
  repo.write(`${worktree}/a.secret`, '');
  const window = await open({ folder: repo.root });
  await window.openBoard();
  const card = window.card(id, 'review');
  const land = card.getByRole('button', { name: 'Land' });

  const ledger = `.workgate/ledger/${id}.jsonl`;
  await card.getByText('Approved').waitFor();
  repo.write(ledger, `${repo.read(ledger)}{"cut`);
  await card.getByText('Its ledger is damaged').waitFor();
  expect(await card.getByText('Approved').count()).toBe(0);
  repo.git('restore', ledger);

  repo.write('.git/MERGE_HEAD', repo.git('rev-parse', 'HEAD'));
  await window.webview.locator('.notices').getByText('in the middle of a merge').waitFor();
  await land.click();
  await card.locator('.refusal').getByText('in the middle of a merge').waitFor();
  rmSync(repo.path('.git/MERGE_HEAD'));
  await card.locator('.refusal').waitFor({ state: 'detached' });

  repo.write('src/greet.js', 'mine');
  await land.click();
  await card.getByText('would overwrite').waitFor();
  rmSync(repo.path('src/greet.js'));
  await land.click();
  await window.toast('Its worktree stays').waitFor();
  await window.card(id, 'done').waitFor();
});
