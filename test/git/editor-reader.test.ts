import { mkdirSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import type { News, Summary } from '../../src/extension/worker/messages.ts';
import { Queries } from '../../src/extension/worker/queries.ts';
import { Reader } from '../../src/extension/worker/reader.ts';
import { boardRepo, emptyFolder, type Repo } from '../support/repo.ts';

const file = (id: string, more = '') => `---\nid: ${id}\ntitle: Task ${id}\n${more}---\n## Spec\n`;
const soon = <T>(read: () => T) => expect.poll(read, { timeout: 30_000 });

/** A reader on real files, and the cards of a host that applies what it says. */
async function follow(repo: Repo) {
  const cards = new Map<string, Summary>();
  const [news, warnings]: [News[], string[]] = [[], []];
  const twoColumns: string[] = [];
  const tell = async (told: News) => {
    news.push(told);
    if (told.about !== 'tasks') return;
    for (const key of told.removed) cards.delete(key);
    for (const item of told.put) cards.set(item.key, item);
    const ids = [...cards.values()].map(({ id }) => id);
    twoColumns.push(...ids.filter((id, index) => ids.indexOf(id) < index));
  };
  const reader = new Reader({ id: 'r', folder: repo.root, trusted: true }, tell, (text) =>
    warnings.push(text),
  );
  onTestFinished(async () => {
    await reader.close();
    expect(warnings).toEqual([]);
  });
  await reader.open();
  // Gates are put in doubt once the watches are in place.
  await soon(() => news.some(({ about }) => about === 'gates')).toBe(true);
  const card = (id: string) => cards.get(`r\t${id}`);
  const sent = () =>
    news.splice(0).flatMap((told) => (told.about === 'tasks' ? told.put.map(({ id }) => id) : []));
  return { reader, cards, card, news, sent, twoColumns };
}

test('an edit sends that card alone, and a move also those that waited for it', async () => {
  const repo = boardRepo(undefined, {
    'work/review/A-1.md': file('A-1'),
    'work/backlog/A-2.md': file('A-2', 'depends_on: [A-1]\n'),
    'work/backlog/A-3.md': file('A-3'),
    'work/done/.gitkeep': '',
  });
  const { card, sent } = await follow(repo);
  expect(sent().sort()).toEqual(['A-1', 'A-2', 'A-3']);
  expect(card('A-2')).toMatchObject({ blockedBy: ['A-1'], derived: 'blocked' });

  repo.edit('work/backlog/A-3.md', 'Task A-3', 'Renamed');
  await soon(() => card('A-3')?.title).toBe('Renamed');
  expect(new Set(sent())).toEqual(new Set(['A-3']));

  repo.edit('work/backlog/A-3.md', 'id: A-3', 'id: A-4');
  await soon(() => [card('A-3'), card('A-4')?.title]).toEqual([undefined, 'Renamed']);
  sent();

  repo.git('mv', 'work/review/A-1.md', 'work/done/');
  await soon(() => card('A-2')?.blockedBy).toEqual([]);
  expect(sent().sort()).toEqual(['A-1', 'A-2']);
});

test('a card that keeps moving is never in two columns', async () => {
  const states = ['backlog', 'ready', 'active', 'review'];
  const folders = Object.fromEntries(states.map((state) => [`work/${state}/.gitkeep`, '']));
  const repo = boardRepo(undefined, { ...folders, 'work/backlog/A-1.md': file('A-1') });
  const { card, twoColumns } = await follow(repo);
  for (let step = 0; step < 24; step++) {
    const [from, to] = [states[step % 4], states[(step + 1) % 4]];
    renameSync(repo.path(`work/${from}/A-1.md`), repo.path(`work/${to}/A-1.md`));
    await soon(() => card('A-1')?.state).toBe(to);
  }
  expect(twoColumns).toEqual([]);
});

test('two files with one id are two cards with a problem, until one goes', async () => {
  const repo = boardRepo(undefined, { 'work/backlog/A-1-one.md': file('A-1') });
  const { cards, card } = await follow(repo);
  repo.write('work/backlog/A-1-two.md', file('A-1'));
  await soon(() => [...cards.values()].map(({ problem }) => problem)).toEqual([
    expect.stringContaining('has the id A-1 too'),
    expect.stringContaining('has the id A-1 too'),
  ]);
  rmSync(repo.path('work/backlog/A-1-two.md'));
  await soon(() => card('A-1')).toMatchObject({ problem: undefined });
  expect(cards.size).toBe(1);
});

test('a subfolder that moves as one takes its cards along', async () => {
  const repo = boardRepo(undefined, { 'work/backlog/phase/A-1.md': file('A-1'), 'work/ready/.gitkeep': '' });
  const { card } = await follow(repo);
  renameSync(repo.path('work/backlog/phase'), repo.path('work/ready/phase'));
  await soon(() => card('A-1')?.path).toBe('work/ready/phase/A-1.md');
});

test('the first ledger of a board is seen, and so is each later record', async () => {
  const repo = boardRepo(
    {},
    { 'work/backlog/A-1.md': `${file('A-1')}### Acceptance Criteria\n- [ ] It works\n` },
  );
  const { news } = await follow(repo);
  const need = () => news.findLast((told) => told.about === 'needs')?.needs.get('r\tA-1')?.summary;
  await soon(need).toBe('Approve the spec');
  expect(repo.exists('.workgate/ledger')).toBe(false);
  repo.ok(['approve', 'A-1']);
  await soon(need).toBeUndefined();
  repo.edit('work/backlog/A-1.md', 'It works', 'It works well');
  await soon(need).toBe('Its approved spec changed');
  repo.git('commit', '-qam', 'Reword');
  repo.ok(['approve', 'A-1']);
  await soon(need).toBeUndefined();
});

test('a board that is created later is found, and so is its repository', async () => {
  const folder = emptyFolder();
  const { card, news } = await follow(folder);
  folder.write('work/backlog/A-1.md', file('A-1'));
  await soon(() => card('A-1')?.state).toBe('backlog');
  await soon(() => news.findLast((told) => told.about === 'overview')?.overview).toMatchObject({
    hasBoard: true,
    usesGit: false,
    notices: [{ code: 'no-git' }],
  });
  folder.git('init', '-q');
  await soon(() => news).toContainEqual({ about: 'relocated' });
});

test("a commit on a task's branch makes its approval stale, with no board file touched", async () => {
  const repo = boardRepo({});
  const { worktree } = repo.approved();
  const { news } = await follow(repo);
  const reasons = () =>
    news.findLast((told) => told.about === 'done-gate')?.gate.reasons.map(({ code }) => code);
  await soon(reasons).toEqual([]);
  repo.commit({ 'src/greet.js': 'changed\n' }, worktree);
  await soon(reasons).toContain('approval-stale');
});

test('a commit on the base is seen by every gate, also after board commits', async () => {
  const repo = boardRepo({});
  repo.approved();
  const { news } = await follow(repo);
  const gate = () => news.findLast((told) => told.about === 'done-gate')?.gate;
  await soon(() => gate()?.ok).toBe(true);
  news.length = 0;
  repo.ok(['approve', repo.task('Another')]);
  await soon(() => news.some(({ about }) => about === 'gates')).toBe(true);
  repo.commit({ 'src/greet.js': 'in the way\n' });
  await soon(() => gate()?.reasons.map(({ code }) => code)).toContain('conflict');
});

test('a broken config shuts the gates and says why, and the cards stay', async () => {
  const repo = boardRepo({});
  const id = repo.task();
  const { reader, news, card } = await follow(repo);
  const gate = () => new Queries(reader).gate(`r\t${id}`, 'ready');
  expect((await gate()).ok).toBe(true);
  repo.write('.workgate/config.json', '{');
  await soon(() => news.findLast((told) => told.about === 'overview')?.overview.notices).toMatchObject([
    { code: 'invalid-config' },
  ]);
  expect((await gate()).reasons).toMatchObject([{ code: 'invalid-config' }]);
  expect(card(id)).toBeDefined();
});

test('while another branch is checked out, a running task says that its writes wait', async () => {
  const repo = boardRepo({});
  const { id } = repo.started();
  const { news } = await follow(repo);
  const why = () => news.findLast((told) => told.about === 'overview')?.overview.writesWait.get(id);
  repo.git('switch', '-qc', 'other');
  await soon(why).toContain('started on main');
  repo.git('switch', '-q', 'main');
  await soon(why).toBeUndefined();
});

test('a need follows its task, its gate, what waits for it and what the window is doing', async () => {
  const repo = boardRepo({});
  const { id } = repo.submitted();
  const { reader, news } = await follow(repo);
  const key = `r\t${id}`;
  const need = () => news.findLast((told) => told.about === 'needs' && told.needs.has(key))?.needs.get(key);
  await soon(need).toMatchObject({ kind: 'review', blocks: 0 });

  repo.write('work/backlog/A-1.md', file('A-1', `depends_on: [${id}]\n`));
  await soon(need).toMatchObject({ kind: 'review', blocks: 1 });

  for (const occupation of [
    { busy: [id], queueRunning: false },
    { busy: [], queueRunning: true },
  ]) {
    new Queries(reader).occupy(occupation);
    await soon(need).toBeUndefined();
    new Queries(reader).occupy({ busy: [], queueRunning: false });
    await soon(need).toMatchObject({ kind: 'review', blocks: 1 });
  }

  const { path } = repo.show(id);
  repo.write('work/done/.gitkeep', '');
  renameSync(repo.path(path), repo.path(path.replace('review', 'done')));
  await soon(need).toMatchObject({ kind: 'invalid' });
  rmSync(repo.path(path.replace('review', 'done')));
  await soon(need).toBeUndefined();
});

test('search takes every character as itself', async () => {
  const repo = boardRepo(undefined, {
    'work/backlog/A-1.md': `${file('A-1')}Costs $5 (a.b) 😀`,
    'work/backlog/A-2.md': `${file('A-2')}axb`,
  });
  const queries = new Queries((await follow(repo)).reader);
  const first = { keys: ['r\tA-1'], inverted: false };
  expect(queries.search('(A.B $5 😀')).toEqual(first);
  expect(queries.search('a.b')).toEqual(first);
  expect(queries.search('task')).toEqual({ keys: [], inverted: true });
});

test.each(['../beside', '.worktrees'])('nothing in a worktree under %s is watched', async (worktrees) => {
  const repo = boardRepo({ worktrees }, { '.gitignore': 'node_modules\n.worktrees\n' });
  const { worktree } = repo.started();
  const packages = 1000;
  for (const root of [worktree, repo.root]) {
    for (let index = 0; index < packages; index++) {
      mkdirSync(join(root, 'node_modules', `p${index}`), { recursive: true });
      writeFileSync(join(root, 'node_modules', `p${index}`, 'README.md'), '');
    }
  }
  const watches = () => process.getActiveResourcesInfo().filter((kind) => kind === 'FSEventWrap').length;
  const { card, sent } = await follow(repo);
  sent();

  repo.write(join(worktree, 'work/backlog/A-8.md'), file('A-8'));
  repo.write('work/backlog/A-9.md', file('A-9'));
  await soon(() => card('A-9')).toBeDefined();
  expect(sent()).not.toContain('A-8');
  expect(watches()).toBeGreaterThan(0);
  expect(watches()).toBeLessThan(30);
});
