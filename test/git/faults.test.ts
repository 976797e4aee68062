import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { chmodSync, cpSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { isLocked } from '../../src/host/lock';
import { executable } from '../support/armed';
import { connectMcp } from '../support/mcp';
import { boardRepo, CLI, ONE_CHECK, type Repo } from '../support/repo';

const SABOTEUR = join(import.meta.dirname, '../support/saboteur.cjs');

/** Strikes an action at each of its steps in turn, from the same start, and hands the wreck to `check`. */
function atEveryStep(repo: Repo, how: 'kill' | 'full', act: (env) => unknown, check: (step: number) => void) {
  repo.write('staged.txt', 'mine');
  repo.git('add', 'staged.txt');
  repo.write('README.md', 'mine');
  const folders = ['repo', 'repo.worktrees'].filter((name) => repo.exists(`../${name}`));
  for (const name of folders) cpSync(repo.path('..', name), repo.path('../start', name), { recursive: true });

  for (let step = 1; ; step++) {
    act({
      NODE_OPTIONS: `--require ${SABOTEUR}`,
      SABOTAGE: how,
      SABOTAGE_STEP: `${step}`,
      SABOTAGE_MARK: repo.path('../struck'),
    });
    if (!repo.exists('../struck')) return step;
    check(step);
    expect(repo.git('status', '--porcelain'), `step ${step}`).toBe(' M README.md\nA  staged.txt');
    for (const name of ['struck', ...folders])
      rmSync(join(repo.base, name), { recursive: true, force: true });
    for (const name of folders)
      cpSync(join(repo.base, 'start', name), join(repo.base, name), { recursive: true });
  }
}

describe.each(['kill', 'full'] as const)('%s, at every step', (how) => {
  test('of a move', () => {
    const repo = boardRepo();
    const id = repo.task();
    const outcomes = new Set();
    atEveryStep(
      repo,
      how,
      (env) => repo.cli(['move', id, 'ready'], { env }),
      () => {
        const [task, ...copies] = repo.ok(['list']);
        expect([copies, repo.ledger(id).length]).toEqual([[], task.state === 'ready' ? 3 : 1]);
        outcomes.add(task.state);
        repo.ok(['move', id, 'active']);
      },
    );
    expect([...outcomes]).toEqual(['backlog', 'ready']);
  }, 600_000);

  test('of a verdict', () => {
    const repo = boardRepo();
    const { id } = repo.submitted();
    const outcomes = new Set();
    atEveryStep(
      repo,
      how,
      (env) => repo.person(['verdict', id, 'approve', '--note', 'Ran it.'], { env }),
      () => {
        const { codes } = repo.cli(['gate', id, '--json']);
        expect([[], ['not-reviewed', 'criteria-unmet', 'no-evidence']]).toContainEqual(codes);
        outcomes.add(codes.length === 0);
      },
    );
    expect([...outcomes]).toEqual([false, true]);
  }, 600_000);

  test('of a landing', () => {
    const repo = boardRepo({}, { 'old.js': 'old' });
    const { id } = repo.approved({ 'new.js': 'new', 'old.js': null });
    const outcomes = new Set();
    atEveryStep(
      repo,
      how,
      (env) => repo.cli(['move', id, 'done'], { env }),
      (step) => {
        const [{ state }] = repo.ok(['list']);
        expect([repo.exists('new.js'), repo.exists('old.js')], `step ${step}`).toEqual([
          state === 'done',
          state !== 'done',
        ]);
        outcomes.add(state);
        repo.ok(['move', id, 'done']);
        expect(repo.ledger(id).filter(({ type }) => type === 'landed')).toHaveLength(1);
        expect(repo.git('for-each-ref', '--format=%(refname)')).toBe(
          `refs/heads/main\nrefs/workgate/saved/${id}`,
        );
      },
    );
    expect([...outcomes]).toEqual(['review', 'done']);
  }, 900_000);
});

test('a landing whose files git could only begin to write is finished later, and an edit made meanwhile stays', () => {
  const repo = boardRepo({}, { changed: 'old', edited: 'old', gone: 'old' });
  const long = `${'long '.repeat(20_000)}\n`;
  const { id } = repo.approved({ added: long, changed: long, edited: long, gone: null });
  const git = repo.run(['sh', '-c', 'command -v git']).stdout.trim();
  executable(repo, '../cramped/git', `#!/bin/sh\ntrap '' XFSZ\nulimit -f 16\nexec '${git}' "$@"\n`);
  const cramped = { env: { PATH: `${repo.path('../cramped')}:${repo.env.PATH}` } };

  for (const args of [['move', id, 'done'], ['list']])
    expect(repo.cli([...args, '--json'], cramped).codes).toEqual(['unfinished']);
  expect(repo.read('added')).not.toBe(long);
  repo.write('edited', 'mine');

  expect(repo.show(id).state).toBe('done');
  expect([repo.git('status', '--porcelain'), repo.read('edited')]).toEqual([' M edited', 'mine']);
});

test('a lock is waited for while its holder lives, and taken over when it dies', async () => {
  const repo = boardRepo();
  const id = repo.task();
  const holder = spawn('sleep', ['600']);
  repo.write(
    `.git/workgate/locks/board/${holder.pid} ${Date.now()} token ${repo.run(['hostname']).stdout.trim()}`,
    '',
  );
  const move = repo.spawn(['move', id, 'ready']);
  expect([repo.show(id).state, repo.show(id).state, move.child.exitCode]).toEqual([
    'backlog',
    'backlog',
    null,
  ]);
  // With the waiter held still, the lock is seen to be free from the moment that its holder is gone.
  move.child.kill('SIGSTOP');
  expect(isLocked(repo.path('.git/workgate'), 'board')).toBe(true);
  holder.kill('SIGKILL');
  await once(holder, 'exit');
  expect(isLocked(repo.path('.git/workgate'), 'board')).toBe(false);
  move.child.kill('SIGCONT');
  expect((await move.done).code).toBe(0);
});

/** Root may write anywhere, so the CLI gives that up. */
function withoutRoot(repo) {
  cpSync(CLI, repo.path('../workgate.cjs'));
  repo.write('../demote.cjs', 'if (process.getuid() === 0) process.setuid(65534);');
  if (process.getuid!() === 0) repo.run(['chown', '-R', '65534', repo.base]);
  return (...args: string[]) =>
    repo.run([process.execPath, '-r', '../demote.cjs', '../workgate.cjs', ...args]);
}

test("a check that leaves a read-only folder does not hold up the next task's", () => {
  const repo = boardRepo({
    checks: [{ name: 'test', run: 'mkdir cache && touch cache/x && chmod a-w cache' }],
  });
  const tasks = ['a', 'b'].map((name) => {
    const { id, worktree } = repo.started(name, '--scope', name);
    repo.commit({ [name]: '' }, worktree);
    return id;
  });
  const cli = withoutRoot(repo);
  expect(tasks.map((id) => cli('submit', id).code)).toEqual([0, 0]);
  repo.run(['chmod', '-R', 'u+w', repo.base]);
});

test('a read-only folder is refused before anything changes, and a read-only file is no obstacle', () => {
  const repo = boardRepo();
  const { id, path } = repo.ok(['new', 'A', '--criterion', 'it works']);
  const cli = withoutRoot(repo);

  chmodSync(repo.path(path), 0o444);
  chmodSync(repo.path('work/backlog'), 0o555);
  expect(cli('move', id, 'ready')).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('work/backlog'),
  });
  expect(repo.ledger(id)).toHaveLength(1);
  chmodSync(repo.path('work/backlog'), 0o755);
  expect(cli('move', id, 'ready')).toMatchObject({ code: 0 });
});

test('sixteen writers at once, through the CLI and MCP: every edit survives, and ids differ', async () => {
  const repo = boardRepo();
  const id = repo.task();
  const viaMcp = async (name: string, args: object) => {
    const { call } = await connectMcp(repo);
    expect(await call(name, args)).toMatchObject({ ok: true });
  };
  const viaCli = async (...args: string[]) => expect(await repo.spawn(args).done).toMatchObject({ code: 0 });
  await Promise.all([
    viaCli('move', id, 'ready'),
    ...[1, 2, 3, 4, 5].flatMap((n) => [viaCli('new', `Task ${n}`), viaCli('log', id, `entry ${n}`)]),
    ...[6, 7, 8, 9, 10].map((n) => viaMcp('log', { id, text: `entry ${n}` })),
  ]);
  expect(new Set(repo.ok(['list']).map((task) => task.id)).size).toBe(6);
  expect(repo.read(repo.ok(['move', id, 'active']).path).match(/entry \d+/g)).toHaveLength(10);
  expect([repo.git('status', '--porcelain'), repo.read('work/ROADMAP.md').match(/TASK-/g)!.length]).toEqual([
    '',
    6,
  ]);
}, 300_000);

test("deleting Workgate's caches, or work/ for a while, loses no decision", () => {
  const repo = boardRepo(ONE_CHECK);
  const { id } = repo.approved();
  const before = [repo.ok(['list']), repo.ok(['gate', id])];
  rmSync(repo.path('.git/workgate'), { recursive: true });
  rmSync(repo.path('work'), { recursive: true });
  expect(repo.cli(['move', id, 'done', '--json']).codes).toEqual(['no-board']);
  repo.git('restore', 'work');
  expect([repo.ok(['list']), repo.ok(['gate', id])]).toEqual(before);
  repo.ok(['move', id, 'done']);
});

test('two clones that work apart on one task merge, and both their records count', () => {
  const union = { '.gitattributes': '*.jsonl merge=union\nROADMAP.md merge=union\n' };
  const ours = boardRepo(ONE_CHECK, union);
  const { id } = ours.submitted({ a: '' });
  const theirs = ours.clone('theirs');
  ours.git('-C', ours.show(id).worktree, 'commit', '-q', '--allow-empty', '-m', 'Again');
  ours.ok(['submit', id]);
  theirs.verdict(id);
  ours.git('pull', '-q', '--no-rebase', '--no-edit', theirs.root, 'main');
  ours.ok(['move', id, 'done']);
  expect(ours.ledger(id).at(-2)).toMatchObject({
    type: 'landed',
    prev: [expect.any(String), expect.any(String)],
  });
});
