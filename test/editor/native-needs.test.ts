import { expect, it } from 'vitest';
import { boardRepo, CLI } from '../support/repo.ts';
import { NativePage } from './native-page.ts';
import { useEditors } from './support/index.ts';
import { textOf } from './support/text.ts';

const open = useEditors();

const TITLE = '[Quit](command:workbench.action.quit) $(bug)';
/** Asks for a permission through the real hook, and fails once it gets any input. */
const ASKS = `
  const input = JSON.stringify({ hook_event_name: 'Notification', notification_type: 'permission_prompt', message: 'May I?' });
  child_process.execFileSync(process.execPath, [process.argv[1], 'hook', 'agent'], { input });
  console.log('waiting for an answer');
  process.stdin.once('data', () => process.exit(3));
`;

it('tells of each need once, and one key goes round them all', async () => {
  const repo = boardRepo({
    checks: [{ name: 'test', run: 'git --version' }],
    seats: { implementer: 'asker' },
    agents: { asker: { vendor: 'acme', implement: [process.execPath, '-e', ASKS, CLI] } },
  });
  const old = repo.submitted({ 'src/old.js': 'old\n' });
  const hostile = repo.started(TITLE, '--scope', 'src/new.js');
  const asking = repo.task('Ask first', '--scope', 'docs/**');
  const window = await open({ folder: repo.root, settings: { 'terminal.integrated.showExitAlert': false } });
  const native = new NativePage(window);
  await native.showNeeds();
  await textOf(native.needs).toBe(`${old.id}: Review the work\n${asking}: Approve the spec`);

  repo.commit({ 'src/new.js': 'new\n' }, hostile.worktree);
  repo.ok(['submit', hostile.id]);
  const toast = window.toast(`${hostile.id}: Review the work`);
  await textOf(toast).toContain('command:workbench.action.quit');
  expect(await toast.locator('.notification-list-item-message a, .codicon-bug').count()).toBe(0);
  await textOf(native.need(hostile.id)).toContain(TITLE);
  repo.ok(['log', hostile.id, 'A change that is no news.']);
  repo.verdict(old.id);

  await window.command('Workgate: Start Agent');
  await window.pick(asking);
  await textOf(native.needs).toMatch(new RegExp(`^${asking}: The agent waits for input: May I\\?\n`));
  await window.toast(asking).waitFor();
  await textOf(native.badge).toBe('3');
  await window.screenshot('native-needs');

  await native.next();
  await window.page.locator('.terminal-wrapper.active .xterm.focus').waitFor();
  await native.next();
  await textOf(native.activeTab).toContain(`${hostile.id}: `);
  await textOf(native.changedFiles).toBe('new.js');
  await native.next();
  await window.webview.locator(`aside[aria-label="Details of ${old.id}"]`).waitFor();

  await window.typeInTerminal('no');
  await window.toast('The agent failed').waitFor();
  await window.command('Notifications: Show Notifications');
  const told = (await native.notifications.allInnerTexts()).filter((text) => text.startsWith('TASK'));
  expect(told.map((text) => text.slice(0, 25))).toEqual([
    `${asking}: The agent faile`,
    `${asking}: The agent waits`,
    `${hostile.id}: Review the work`,
  ]);
});
