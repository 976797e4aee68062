import { beforeAll, expect, it } from 'vitest';
import { useDemo } from '../support/demo.ts';
import { COMMENTS_STAY, NativePage } from './native-page.ts';
import { useEditors, type Workbench } from './support/index.ts';
import { textOf } from './support/text.ts';

const open = useEditors();
const demo = useDemo();
let window: Workbench;
let native: NativePage;

const REVIEWERS = 'Everything after the first comma';
const MINE = 'Trim the payer. [Run](command:workbench.action.quit) <b>now</b>';
const findingOf = (id: string, source: string) =>
  demo.show(id).findings.find((each) => each.source === source);

beforeAll(async () => {
  window = await open({ folder: demo.root, settings: COMMENTS_STAY });
  native = new NativePage(window);
  await window.status.waitFor();
});

it('ranks what needs a person, with a badge', async () => {
  await textOf(native.badge).toBe('5');
  await native.showNeeds();
  await textOf(native.needs).toBe(
    [
      'TASK-005: Send the findings back',
      'TASK-004: Ready to land',
      'TASK-006: Went outside its scope',
      'TASK-007: Its approved spec changed',
      'TASK-011: Approve the spec',
    ].join('\n'),
  );
  await textOf(native.need('TASK-005')).toContain('blocks 3');
});

it('shows what changed in an approved spec, and approves it again with one press', async () => {
  await native.need('TASK-007').click();
  await native.line('A weight of 0 pays nothing.').waitFor();
  expect(demo.refused(['gate', 'TASK-007', '--to', 'active'])).toEqual(['spec-changed']);
  await native.titleButton('Approve Spec Again').click();
  await native.need('TASK-007').waitFor({ state: 'detached' });
  demo.ok(['gate', 'TASK-007', '--to', 'active']);
});

it("shows a reviewer's finding on its line in the multi-file diff", async () => {
  await native.openChange('TASK-005');
  await textOf(native.changedFiles).toContain('csv.js');
  await textOf(native.thread(REVIEWERS)).toContain('blocker · citation confirmed');
});

it('makes a finding of a line comment, which stays text', async () => {
  await native.comment('row.split', MINE);
  await textOf(native.thread(/Finding.*Trim the payer/s)).toContain(MINE);
  expect(await native.thread('Trim the payer').locator('.comment-body a, .comment-body b').count()).toBe(0);
  expect(findingOf('TASK-005', 'person')).toMatchObject({
    file: 'src/csv.js',
    line: 6,
    citation: 'confirmed',
    status: 'open',
  });
});

it('sends both back, and shows the answers and what changed since the last round', async () => {
  await native.titleButton('Send Findings').click();
  await textOf(native.need('TASK-005')).toContain('Review the work');
  await native.openChange('TASK-005', 'Open Change Since Last Round');
  await textOf(native.thread(REVIEWERS)).toContain('The rest of the row is joined back');
  await textOf(native.thread('Trim the payer')).toContain('I am a script');
  await native.line("note.join(',')").waitFor();
});

it('takes an answer in the thread', async () => {
  await native.comment('rows.map', 'Name this callback.');
  await native.answer(/Finding.*Name this/s, 'On second thought it reads well.', 'Dismiss');
  await textOf(native.thread('Name this')).toContain('dismissed');
  expect(demo.ledger('TASK-005').at(-1)).toMatchObject({
    type: 'answered',
    kind: 'dismissed',
    actor: { kind: 'person' },
  });
});

it('finds its threads again after a reload, and leads on to the criteria', async () => {
  await window.reload();
  await native.thread('Name this').waitFor();
  await native.titleButton('Approve or Request Changes').click();
  await textOf(window.webview.locator('[data-criterion="3"]')).toContain('found it unmet');
});

it('accepts a change outside the scope from its thread', async () => {
  await native.need('TASK-006').hover();
  await native.need('TASK-006').locator('[aria-label="Open Change"]').click();
  await native.thread('docs/table.md').locator('[aria-label="Accept Outside Scope"]').click();
  await textOf(native.need('TASK-006')).toContain('Review the work');
  expect(findingOf('TASK-006', 'scope').status).toBe('accepted');
});

it('opens what a task in done landed', async () => {
  await window.openFile('TASK-002-split-a-bill-evenly.md');
  await native.lenses.getByText('Open change').click();
  await textOf(native.thread('The remainder is dropped')).toContain(
    'The first shares now carry the odd cents.',
  );
});

it('shows the report of `workgate pulse`', async () => {
  const [board] = demo.ok(['pulse'])[0].sections;
  await window.page.getByRole('button', { name: 'Pulse' }).click();
  await textOf(window.editor).toContain(board.lines[0].text);
  await textOf(window.editor).toMatch(/Checks on the base[^]*Audit[^]*UNREADABLE/);
});

it('opens the walkthrough with the steps ticked that this board is past', async () => {
  await window.command('Workgate: Get Started');
  await expect.poll(() => window.page.locator('.getting-started-step .codicon.complete').count()).toBe(6);
});
