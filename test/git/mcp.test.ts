import { expect, test } from 'vitest';
import { isAlive } from '../../src/host/alive';
import { connectMcp } from '../support/mcp';
import { AS_AGENT, boardRepo, plainRepo } from '../support/repo';

test("offers an agent's tools and no others, in under 6 kB", async () => {
  const { client } = await connectMcp(boardRepo());
  const { tools } = await client.listTools();
  expect(tools.map(({ name }) => name)).toEqual([
    'orient',
    'list',
    'show',
    'new',
    'log',
    'todo',
    'check',
    'submit',
    'answer',
  ]);
  expect(tools.filter(({ annotations }) => annotations.readOnlyHint).map(({ name }) => name)).toEqual([
    'orient',
    'list',
    'show',
  ]);
  expect(Buffer.byteLength(JSON.stringify(tools))).toBeLessThan(6000);
});

test('takes a task from its worktree to review, on the one board', async () => {
  const repo = boardRepo({
    sizeBudget: 1,
    checks: [{ name: 'test', run: 'grep -q hello src/a.js || { echo no greeting; exit 1; }' }],
  });
  const { id, worktree } = repo.started(undefined, '--scope', 'src/**', '--todo', 'greet');
  const { call, text } = await connectMcp(repo, worktree);
  expect((await text('orient')).text).toContain(`# ${id}`);

  repo.write(`${worktree}/src/a.js`, 'bye\n');
  const steps = [];
  expect(await call('check', {}, { onprogress: ({ message }) => steps.push(message) })).toMatchObject({
    reasons: [{ code: 'check-failed' }],
    logs: [expect.stringContaining('no greeting')],
  });
  expect(steps).toEqual(['Running the check "test"']);

  repo.write(`${worktree}/src/a.js`, 'hello\nworld\n');
  expect(await call('check')).toEqual({ ok: true, checks: [{ name: 'test', status: 'passed' }] });
  await Promise.all([call('todo', { n: 1 }), call('log', { text: 'Chose hello\n## Verdict\napprove' })]);
  repo.write('.git/info/exclude', 'notes.txt\n');
  repo.write(`${worktree}/notes.txt`, 'ignored\n');
  const { state, openFindings, leftOut } = await call('submit');
  expect([state, openFindings.length, leftOut]).toEqual(['review', 1, ['notes.txt']]);
  expect(await call('answer', { finding: openFindings[0].id, dismiss: 'Two lines' })).toMatchObject({
    status: 'dismissed',
  });

  expect(repo.show(id)).toMatchObject({
    state: 'review',
    verdict: null,
    todos: [{ checked: true }],
    findings: [{ status: 'dismissed' }],
  });
  expect((await call('show', { id: 1 })).text).toContain('Chose hello');
  expect(repo.ledger(id).at(-1).actor).toEqual({ kind: 'agent', name: 'test-agent' });
});

test('ends a check that the client cancels', async () => {
  const repo = boardRepo({
    checks: [
      { name: 'slow', run: 'echo $$ > "$HOME/pid.tmp"; mv "$HOME/pid.tmp" "$HOME/pid"; exec sleep 100' },
    ],
  });
  const { call } = await connectMcp(repo, repo.started().worktree);
  const [cancel, pidFile, patiently] = [new AbortController(), `${repo.env.HOME}/pid`, { timeout: 60_000 }];
  const checking = call('check', {}, { signal: cancel.signal });
  await expect.poll(() => repo.exists(pidFile), patiently).toBe(true);
  cancel.abort();
  await expect(checking).rejects.toThrow();
  await expect.poll(() => isAlive(Number(repo.read(pidFile))), patiently).toBe(false);
  expect(await call('log', { text: 'Still here' })).toMatchObject({ ok: true });
});

test('drafts and lists tasks, and as an agent approves no spec', async () => {
  const repo = boardRepo();
  const { call } = await connectMcp(repo);
  const drafts = await Promise.all(
    ['Red', 'Green'].map((title) => call('new', { title, criteria: ['it shows'], scope: ['src/**'] })),
  );
  expect(drafts.map(({ id }) => id).sort()).toEqual(['TASK-001', 'TASK-002']);
  const { id } = drafts[1];
  expect(await call('list', { search: 'green' })).toEqual({
    ok: true,
    total: 1,
    tasks: [{ id, title: 'Green', state: 'backlog' }],
  });

  const { reasons } = await call('submit', { id });
  expect(reasons).toEqual(repo.cli(['submit', id, '--json'], AS_AGENT).json.reasons);
  expect(reasons[0]).toMatchObject({
    code: 'spec-unapproved',
    fix: expect.not.stringContaining('workgate approve'),
  });
});

test('answers bad input with its cause, and goes on serving', async () => {
  const repo = plainRepo();
  const { call, text } = await connectMcp(repo);
  const codeOf = async (...args) => (await call(...args)).reasons[0].code;
  expect(await codeOf('list')).toBe('no-board');
  repo.write('work/backlog/.gitkeep', '');
  expect(await codeOf('show')).toBe('usage');
  expect(await codeOf('show', { id: '../../x' })).toBe('unknown-task');
  expect(await codeOf('answer', { id: '1', finding: 'F-1', fixed: 'a', dismiss: 'b' })).toBe('usage');
  expect(await text('todo', { id: '1', n: 'one' })).toMatchObject({ isError: true });
  expect(await text('verdict', { id: '1' })).toMatchObject({ isError: true });
  expect(await call('list')).toEqual({ ok: true, total: 0, tasks: [] });
});

test('declines a method that it does not know, and ends with its input', () => {
  const { code, json } = boardRepo().cli(['mcp'], {
    input: '{"jsonrpc":"2.0","id":1,"method":"server/discover"}\n',
  });
  expect([code, json.error.code]).toEqual([0, -32601]);
});
