import { delimiter, dirname } from 'node:path';
import { describe, expect, test } from 'vitest';
import { isAlive } from '../../src/host/alive';
import { until } from '../support/agents';
import { executable } from '../support/armed';
import { AS_AGENT, boardRepo } from '../support/repo';
import { LIMIT_SECONDS, limitReachedAt } from '../support/time-limit';

/** A started task whose one check counts its runs in $HOME. */
function withCheck(run: string, check = {}, config = {}, files = {}) {
  const repo = boardRepo(
    { checks: [{ name: 'test', run: `echo >> "$HOME/runs"; ${run}`, ...check }], ...config },
    files,
  );
  return { repo, ...repo.started(), runs: () => repo.read('../home/runs').length };
}

test('a check runs on exactly the tree, uncommitted edits included, and is reused while that is unchanged', () => {
  const { repo, id, worktree, runs } = withCheck(
    'test -f a.txt && test ! -f litter && touch litter && test "$(git rev-parse HEAD)" = "$WORKGATE_COMMIT"',
  );
  expect(repo.refused(['submit', id])).toEqual(['check-failed']);
  repo.write(`${worktree}/a.txt`, '');
  repo.ok(['check', id], { ...AS_AGENT, cwd: worktree });
  repo.ok(['submit', id]);
  repo.verdict(id);
  repo.task('Only a board commit');
  repo.ok(['move', id, 'done']);
  expect([runs(), repo.exists('a.txt'), repo.exists('litter')]).toEqual([2, true, false]);
  expect(repo.ledger(id).filter(({ type }) => type === 'checked')).toMatchObject([
    { outcome: 'failed', exitCode: 1 },
    {
      outcome: 'passed',
      exitCode: 0,
      command: expect.stringContaining('a.txt'),
      durationMs: expect.any(Number),
    },
  ]);
});

test('a failure gets one rerun, and then needs new code or a person', () => {
  const { repo, id, worktree, runs } = withCheck('test -f "$HOME/green"');
  expect([1, 2, 3].map(() => repo.refused(['check', id])[0])).toEqual([
    'check-failed',
    'check-spent',
    'check-spent',
  ]);
  repo.write('../home/green', '');
  repo.git('-C', worktree, 'commit', '-q', '--allow-empty', '-m', 'Try again');
  expect([repo.refused(['submit', id]), runs()]).toEqual([['check-spent'], 2]);
  expect(repo.person(['override', id, '--reason', 'The registry was down.']).code).toBe(0);
  expect(repo.ok(['check', id]).checks).toMatchObject([{ status: 'flaky' }]);
});

test('a failure says what the check printed', () => {
  const { repo, id } = withCheck('echo expected 422; exit 3');
  expect(repo.cli(['submit', id]).text).toMatch(/expected 422/);
});

test('a missing tool could not run, which is no failure and uses no rerun', () => {
  const { repo, id } = withCheck('no-such-tool');
  expect([1, 2, 3].flatMap(() => repo.refused(['check', id]))).toEqual(Array(3).fill('check-could-not-run'));
  expect(repo.cli(['check', id]).stdout).toContain('could not run');
});

test('the time limit ends the whole process tree, and so does a pass', async () => {
  const children = 'sleep 600 & echo $! >> "$HOME/pids"; setsid sleep 600 & echo $! >> "$HOME/pids"';
  const hung = withCheck(`${children}; touch "$HOME/up"; wait`, { timeoutSeconds: LIMIT_SECONDS });
  expect(hung.repo.cli(['check', hung.id], limitReachedAt(hung.repo.path('../home/up'))).text).toContain(
    'timed out',
  );
  const left = withCheck('sleep 600 & echo $! >> "$HOME/pids"');
  left.repo.ok(['check', left.id]);
  const pids = [hung, left].flatMap(({ repo }) => repo.read('../home/pids').trim().split('\n').map(Number));
  await until(() => pids.map(isAlive)).toEqual([false, false, false]);
});

test.each(['SIGINT', 'SIGKILL'])('%s to Workgate ends its check, and lands nothing', async (signal) => {
  const { repo, id, worktree } = withCheck('test ! -f slow || { echo $$ > "$HOME/pid"; sleep 600; }');
  repo.commit({ 'a.txt': '' }, worktree);
  repo.verdict(id);
  const head = repo.commit({ slow: '' });
  const { child, done } = repo.spawn(['move', id, 'done']);
  await until(() => repo.exists('../home/pid') && repo.read('../home/pid')).toMatch(/\d\n/);
  child.kill(signal);
  await done;
  await until(() => isAlive(Number(repo.read('../home/pid')))).toBe(false);
  expect(repo.git('rev-parse', 'HEAD')).toBe(head);
  repo.commit({ slow: null });
  repo.ok(['move', id, 'done']);
});

test('a check that prints 100 MB passes, and the end of its log is kept with what it produced', () => {
  const run = 'yes 123456789 | head -c 100000000; echo THE END; mkdir -p shots; echo png > shots/home.png';
  const { repo, id } = withCheck(run, { produces: ['shots/*.png'] }, {}, { '.gitignore': 'shots\n' });
  const [{ log }] = repo.ok(['check', id]).checks;
  expect(repo.read(log)).toMatch(/^\[the first \d+ characters were cut\][^]*THE END\n$/);
  expect(repo.read(log).length).toBeLessThan(1_100_000);
  expect(repo.read(`${dirname(log)}/files/shots/home.png`)).toBe('png\n');
});

test("the board's config decides, never the branch's", () => {
  const { repo, id, worktree } = withCheck('test -f a.txt');
  repo.commit({ '.workgate/config.json': '{"version": 1}' }, worktree);
  expect(repo.refused(['submit', id], { cwd: worktree })).toEqual(['check-failed']);
  repo.commit({ 'a.txt': '' }, worktree);
  repo.verdict(id);
  expect(repo.refused(['move', id, 'done'])).toEqual(['settings-on-branch']);
});

describe('setup in the checkout that checks reuse', () => {
  const IGNORED = { '.gitignore': 'node_modules\n' };

  test('a plain install runs again only when a manifest changes, and then from nothing', () => {
    const repo = boardRepo(
      {
        setup: 'npm ci',
        checks: [{ name: 'test', run: 'test "$(ls node_modules)" = "$(cat package.json)"' }],
      },
      { ...IGNORED, 'package.json': 'left' },
    );
    const installs = 'echo >> "$HOME/setups"; mkdir -p "node_modules/$(cat package.json)"';
    executable(repo, '../installer/npm', `#!/bin/sh\n${installs}\n`);
    repo.env.PATH = [repo.path('../installer'), repo.env.PATH].join(delimiter);
    const { id, worktree } = repo.started();
    for (const files of [{ a: '' }, { b: '' }, { 'package.json': 'right' }]) {
      repo.commit(files, worktree);
      repo.ok(['check', id]);
    }
    expect(repo.read('../home/setups')).toHaveLength(3);
  });

  test('one that may read the code runs again when the code changes', () => {
    const setup = 'mkdir -p node_modules && cp schema node_modules/';
    const { repo, id, worktree } = withCheck(
      'grep -q good node_modules/schema',
      {},
      { setup },
      { ...IGNORED, schema: 'good' },
    );
    repo.ok(['check', id]);
    repo.commit({ schema: 'broken' }, worktree);
    expect(repo.refused(['check', id])).toEqual(['check-failed']);
  });
});

describe("an earlier run's build never stands in for a deleted file", () => {
  const BUILD = 'mkdir -p dist && cp src/* dist/';
  const FILES = { '.gitignore': 'dist\n', 'src/main': '', 'src/util': '' };

  test.each([
    ['built by the check', `${BUILD} && test -f dist/util`, {}, ['check-failed']],
    ['built by setup', 'test -f dist/util', { setup: BUILD }, ['check-failed']],
    ['unless it is kept as a cache', `${BUILD} && test -f dist/util`, { checkCaches: ['dist'] }, []],
  ])('%s', (_, run, config, codes) => {
    const { repo, id, worktree } = withCheck(run, {}, config, FILES);
    repo.ok(['check', id]);
    repo.commit({ 'src/util': null }, worktree);
    expect(repo.cli(['check', id, '--json']).codes).toEqual(codes);
  });
});

test('a landing says when its checks were not the committed ones', () => {
  const repo = boardRepo({ checks: [{ name: 'test', run: 'false' }] });
  repo.edit('.workgate/config.json', 'false', 'true');
  expect(repo.ok(['move', repo.approved().id, 'done']).leftOver).toEqual([
    expect.stringContaining('uncommitted changes to .workgate/config.json'),
  ]);
});
