import { describe, expect, test } from 'vitest';
import { arm, commitUnhooked, gitMove, head, landed, withTeammate } from '../support/armed';
import { boardRepo, plainRepo, Repo } from '../support/repo';

const CHECKS = { checks: [{ name: 'test', run: 'test -f src/greet.js && test ! -f "$HOME/broken"' }] };

function audit(repo: Repo, ...args: string[]) {
  const { code, json } = repo.cli(['audit', '--json', ...args]);
  expect(code).toBe(json.ok ? 0 : 1);
  return json;
}

test('names each task that reached done without its proof, with the commit, in any range that holds it', () => {
  const repo = boardRepo({});
  const good = landed(repo);
  expect(audit(repo)).toMatchObject({
    ok: true,
    proved: [{ task: good.id, commit: good.commit }],
    unverified: [],
  });

  const id = repo.task('Unreviewed');
  gitMove(repo, id);
  const bad = commitUnhooked(repo, 'Sneak \x1b[31min');
  repo.commit({ 'src/later.js': 'later\n' });
  const { code, stdout } = repo.cli(['audit']);
  expect(code).toBe(1);
  expect(stdout).toContain(`${id} in commit ${bad.slice(0, 10)} (Sneak [31min)`);
  expect(stdout).toContain('has not been reviewed');
  expect(audit(repo, `${bad}^..${bad}`).violations).toMatchObject([{ task: id, commit: bad, mended: false }]);
  expect(audit(repo, `${bad}..HEAD`)).toMatchObject({ ok: true, commits: 1 });
  expect(audit(repo, `${bad}^`).ok).toBe(true);

  repo.git('revert', '--no-edit', bad);
  expect(audit(repo)).toMatchObject({ ok: false, violations: [{ task: id, mended: true }] });
});

test('names a rewritten ledger, a changed spec in done, and a landing that was given other code', () => {
  const repo = boardRepo({});
  const { id, path, commit } = landed(repo);
  const codesAfter = (change: () => void) => {
    repo.git('reset', '-q', '--hard', commit);
    change();
    return audit(repo).reasons.map(({ code }: { code: string }) => code);
  };
  const ledger = `.workgate/ledger/${id}.jsonl`;
  expect(codesAfter(() => repo.commit({ [ledger]: repo.read(ledger).replace(/.*\n/, '') }))).toEqual([
    'ledger-rewritten',
  ]);
  expect(codesAfter(() => repo.commit({ [path]: repo.read(path).replace('it works', 'it runs') }))).toEqual([
    'done-altered',
  ]);
  expect(
    codesAfter(() => {
      repo.write('src/greet.js', 'smuggled\n');
      repo.git('commit', '-qa', '--amend', '--no-edit');
    }),
  ).toEqual(['receipt-mismatch']);
  expect(codesAfter(() => repo.commit({ 'src/greet.js': 'later work on the same file\n' }))).toEqual([]);
});

test('finds a move that only a merge commit makes, and one on a branch from before Workgate', () => {
  const repo = boardRepo(undefined, {
    'work/review/TASK-001-a.md': '# A\n',
    'work/review/TASK-002-b.md': '# B\n',
    'work/review/TASK-003-c.md': '# C\n',
  });
  gitMove(repo, 'TASK-003');
  commitUnhooked(repo, 'Before Workgate');
  repo.git('switch', '-qc', 'old');
  gitMove(repo, 'TASK-001');
  const early = commitUnhooked(repo);
  repo.git('switch', '-q', 'main');
  expect(audit(repo).ok).toBe(true);
  repo.configure({});
  repo.git('merge', '-q', '--no-commit', 'old');
  gitMove(repo, 'TASK-002');
  const merge = commitUnhooked(repo);

  expect(audit(repo)).toMatchObject({
    violations: [
      { task: 'TASK-001', commit: early },
      { task: 'TASK-002', commit: merge },
    ],
    unverified: [{ task: 'TASK-003', kind: 'predates' }],
  });
});

test('runs from the vendored CLI in a fresh clone, and in a bare one, with no identity or task branch', () => {
  const repo = arm(boardRepo(CHECKS));
  const { id } = landed(repo);
  repo.git('clone', '-q', '--no-local', '.', '../ci');
  repo.git('clone', '-q', '--no-local', '--bare', '.', '../ci.git');
  for (const cwd of ['../ci', '../ci/src', '../ci.git']) {
    const { json } = repo.run(
      [process.execPath, repo.path('../ci/.workgate/bin/workgate.cjs'), 'audit', '--json', '--rerun-checks'],
      { cwd },
    );
    expect(json).toMatchObject({ ok: true, proved: [{ task: id }], rerun: 1, unverified: [] });
  }
});

test("reruns the checks on request, and takes no record's word for them", () => {
  const repo = boardRepo(CHECKS);
  const { id, commit } = landed(repo);
  repo.write('../home/broken', '');
  expect(audit(repo).ok).toBe(true);
  expect(audit(repo, '--rerun-checks')).toMatchObject({
    ok: false,
    reasons: [{ code: 'check-failed', task: id, commit }],
  });
  expect(head(repo)).toBe(commit);
});

describe('says what it could not verify', () => {
  test('after a rebase or a squash', () => {
    const repo = boardRepo(CHECKS);
    const start = head(repo);
    const { id, commit } = landed(repo);
    repo.git('reset', '-q', '--hard', start);
    repo.commit({ 'src/upstream.js': 'upstream\n' });
    repo.git('cherry-pick', `${start}..${commit}`);
    expect(audit(repo, '--strict')).toMatchObject({
      ok: true,
      proved: [{ task: id }],
      unverified: [{ kind: 'rebased' }],
    });
    expect(audit(repo, '--rerun-checks').unverified).toEqual([]);

    repo.git('reset', '-q', '--soft', start);
    commitUnhooked(repo, 'Squashed');
    expect(audit(repo)).toMatchObject({ ok: true, proved: [], unverified: [{ task: id, kind: 'squashed' }] });
    expect(repo.cli(['audit']).stdout).toMatch(/Not verified: TASK-001.*squashed/);
    expect(audit(repo, '--strict').ok).toBe(false);

    gitMove(repo, repo.task('Unreviewed'));
    repo.git('reset', '-q', '--soft', start);
    commitUnhooked(repo, 'Squashed with a bad done');
    expect(audit(repo).violations).toMatchObject([{ task: 'TASK-002' }]);
  });

  test('of a landing under a config that was never committed', () => {
    const repo = boardRepo({ checks: [{ name: 'test', run: 'false' }] });
    repo.write('.workgate/config.json', '{ "version": 1 }');
    landed(repo);
    expect(audit(repo).unverified).toMatchObject([
      { kind: 'other-rules', why: expect.stringContaining('"test" has not run') },
    ]);
    expect(audit(repo, '--strict').ok).toBe(false);
    expect(audit(repo, '--rerun-checks').ok).toBe(false);
  });

  test('in a shallow clone, where a ledger without the proof is still a fault', () => {
    const repo = boardRepo({});
    const { id } = landed(repo);
    const shallow = (name: string) => {
      repo.git('clone', '-q', '--depth=1', `file://${repo.root}`, `../${name}`);
      return new Repo(repo.base, repo.path('..', name));
    };
    const honest = shallow('honest');
    expect(audit(honest)).toMatchObject({
      ok: true,
      proved: [],
      unverified: [{ kind: 'shallow' }, { kind: 'shallow', task: id }],
    });
    expect(audit(honest, '--strict').ok).toBe(false);
    expect(honest.cli(['audit', 'HEAD^..HEAD'])).toMatchObject({
      code: 2,
      stderr: expect.stringContaining('--unshallow'),
    });

    gitMove(repo, repo.task('Unreviewed'));
    commitUnhooked(repo);
    expect(audit(shallow('bad')).violations).toMatchObject([{ task: 'TASK-002' }]);
  });
});

test('refuses a range that is an option or names nothing', () => {
  const repo = boardRepo({});
  for (const range of ['--all', 'nowhere..HEAD', 'README.md', 'HEAD:work']) {
    expect(repo.cli(['audit', '--json', '--', range])).toMatchObject({ code: 2, codes: ['bad-range'] });
  }
});

/** Runs the workflow's own audit step, as GitHub would for these commits. */
function runWorkflow(repo: Repo, env: Record<string, string>) {
  const script = repo.read('.github/workflows/workgate.yml').split('run: |\n')[1]!;
  return repo.run(['bash', '-e', '-c', script], {
    env: { RUNNER_TEMP: repo.base, FLAGS: '--strict', ...env },
  });
}

test("the workflow judges a change with the base commit's copy", () => {
  const repo = boardRepo({});
  repo.ok(['init', '--ci']);
  const BASE = commitUnhooked(repo, 'Set up Workgate');
  expect(repo.read('.github/workflows/workgate.yml')).toContain('branches: ["main"]');
  expect(runWorkflow(repo, { BASE: '0'.repeat(40), TIP: BASE }).code).toBe(0);
  expect(runWorkflow(repo, { BASE, TIP: landed(repo).commit }).code).toBe(0);

  gitMove(repo, repo.task('Unreviewed'));
  repo.write('.workgate/bin/workgate.cjs', 'process.exit(0)');
  expect(runWorkflow(repo, { BASE, TIP: commitUnhooked(repo) })).toMatchObject({
    code: 1,
    stdout: expect.stringContaining('TASK-002'),
  });
});

test('where main is protected, a pull request passes only with an approval of exactly its change', () => {
  const repo = plainRepo();
  const ci = withTeammate(repo);
  repo.ok(['init', '--land', 'pr']);
  commitUnhooked(repo, 'Set up Workgate');
  repo.git('push', '-q');
  const { id, worktree } = repo.submitted();
  const inCi = () => {
    repo.git('push', '-qf', 'origin', 'workgate-board', `workgate/${id}`);
    ci.git('fetch', '-q');
    ci.git('switch', '-q', '--detach', `origin/workgate/${id}`);
    const result = audit(ci, 'origin/main..HEAD');
    expect(audit(ci).ok).toBe(result.ok);
    expect(runWorkflow(ci, { BASE: head(ci, 'origin/main'), TIP: head(ci) }).code).toBe(result.ok ? 0 : 1);
    return result.ok ? result.proved[0].task : result.reasons[0].code;
  };
  const amended = (files: Record<string, string>) => {
    for (const [path, text] of Object.entries(files)) repo.write(`${worktree}/${path}`, text);
    commitUnhooked(new Repo(repo.base, worktree));
    const outcome = inCi();
    repo.git('-C', worktree, 'reset', '-q', '--hard', 'HEAD^');
    return outcome;
  };

  expect(inCi()).toBe('not-reviewed');
  repo.verdict(id);
  expect(inCi()).toBe(id);
  expect(amended({ 'src/greet.js': 'after the review\n' })).toBe('not-approved');
  expect(amended({ '.workgate/bin/workgate.cjs': 'process.exit(0)' })).toBe('board-in-pull-request');

  repo.commit({ 'src/other.js': 'the base moves on\n' });
  repo.git('push', '-q');
  repo.git('-C', worktree, 'rebase', '-q', 'origin/main');
  expect(inCi()).toBe(id);

  const board = new Repo(repo.base, repo.path('../repo.worktrees/_board'));
  const approved = head(board);
  repo.verdict(id, 'changes-requested');
  expect(inCi()).toBe('changes-requested');
  board.git('checkout', approved, '--', '.');
  board.write('work/notes.txt', 'So that this is no exact revert.\n');
  commitUnhooked(board);
  expect(inCi()).toBe('ledger-rewritten');

  ci.git('update-ref', '-d', 'refs/remotes/origin/workgate-board');
  expect(ci.cli(['audit', '--json', 'origin/main..HEAD'])).toMatchObject({
    code: 2,
    codes: ['no-board-branch'],
  });
});
