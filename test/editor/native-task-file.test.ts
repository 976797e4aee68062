import { beforeAll, expect, it } from 'vitest';
import { useFolder } from '../support/demo.ts';
import { NativePage } from './native-page.ts';
import { useEditors, type Workbench } from './support/index.ts';
import { textOf } from './support/text.ts';

const open = useEditors();
const repo = useFolder();
let window: Workbench;
let native: NativePage;

const FAULTY = `---
id: TASK-003
title: Reject unknown owners
agent: implementor
depends_on: [TASK-001, TASK-404]
scope: [src/owners/**]
---

## Spec

### Acceptance Criteria

- [ ] An unknown owner id returns 422
`;

beforeAll(async () => {
  repo.git('init', '-q', '-b', 'main');
  repo.identify().commit({
    '.workgate/config.json': '{\n  "version": 1,\n  "strictSpecs": true\n}\n',
    'work/done/TASK-001-list.md':
      '---\nid: TASK-001\ntitle: "List [owners](command:workbench.action.quit)"\n---\n',
    'work/backlog/TASK-002-page.md': '---\nid: TASK-002\ntitle: Page: the list\n---\n',
    'work/backlog/TASK-003-reject.md': FAULTY,
  });
  window = await open({ folder: repo.root });
  native = new NativePage(window);
  await window.status.waitFor();
});

it("underlines the gate's reasons, and clears them by quick fixes before the file is saved", async () => {
  await window.openFile('TASK-003-reject.md');
  await textOf(native.lenses).toBe('In backlog, 0 of 1 criteria met\n2 things hold it out of ready');
  await window.command('Problems: Focus on Problems View');
  for (const { message } of repo.cli(['gate', 'TASK-003', '--to', 'ready', '--json']).json.reasons)
    await textOf(native.problems).toContain(message);
  await textOf(native.problems).toContain('No role is called "implementor".');

  for (const [line, fix, left] of [
    ['agent:', 'Change the role to implementer', 2],
    ['depends_on', 'Remove TASK-404', 1],
    ['## Spec', 'Add "Open questions: none"', 0],
  ] as const) {
    await native.quickFix(line, fix);
    await expect.poll(() => native.problems.count()).toBe(left);
  }
  expect(repo.read('work/backlog/TASK-003-reject.md')).toBe(FAULTY);
  await window.command('File: Save');
  await expect.poll(() => repo.cli(['gate', 'TASK-003', '--to', 'ready']).code).toBe(0);
});

it('offers the next step in a lens, and takes it', async () => {
  await native.lenses.getByText('Approve the spec and move to ready').click();
  await textOf(native.lenses).toBe('In ready, 0 of 1 criteria met\nStart agent');
  expect(repo.show('TASK-003').state).toBe('ready');
});

it('shows a task on hover as text, and goes to tasks and roles', async () => {
  const hover = window.page.locator('.monaco-hover:visible');
  await native.line('depends_on').getByText('TASK-001').hover();
  await textOf(hover).toContain('TASK-001 List [owners](command:workbench.action.quit)\nIn done');
  expect(await hover.locator('a[data-href^="command:workbench"]').count()).toBe(0);

  for (const [word, file] of [
    ['TASK-001', 'TASK-001-list.md'],
    ['implementer', 'implementer.md'],
  ]) {
    await window.openFile('TASK-003-reject.md');
    await native.line(word).getByText(word).click();
    await window.page.keyboard.press('F12');
    await textOf(native.activeTab).toContain(file);
  }
});

it('mends broken front matter, and completes ids and roles', async () => {
  const { keyboard } = window.page;
  const suggestions = window.page.locator('.suggest-widget .monaco-list-row');
  await window.openFile('TASK-002-page.md');
  await textOf(native.problems).toContain('Line 3: The front matter is not valid YAML');
  await native.quickFix('title', 'Quote the value');
  await native.line('"Page: the list"').click();
  for (const [typed, offered] of [
    ['depends_on: unknown', 'TASK-003'],
    ['agent: qa', 'qa'],
  ]) {
    await keyboard.press('End');
    await keyboard.type(`\n${typed}`);
    await keyboard.press('Control+Space');
    await suggestions.filter({ hasText: offered }).first().click();
  }
  await window.command('File: Save');
  await expect
    .poll(() => repo.show('TASK-002'))
    .toMatchObject({ dependsOn: ['TASK-003'], role: 'qa', problems: [] });
});

it('validates the config against its schema', async () => {
  await window.openFile('config.json');
  await native.line('"version"').click();
  await window.page.keyboard.press('End');
  await window.page.keyboard.insertText(' "maxRounds": 0,');
  await textOf(native.problems).toContain('Value is below the minimum of 1.');
});
