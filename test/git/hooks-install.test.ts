import { execFileSync } from 'node:child_process';
import { existsSync, mkdirSync, readdirSync, renameSync, rmSync, symlinkSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { beforeAll, describe, expect, test } from 'vitest';
import { arm, armedRepo, executable, gitMove, refusedCommit, refusedGit } from '../support/armed';
import { boardRepo, Repo } from '../support/repo';

const UNREVIEWED = 'has not been reviewed';
const MANAGERS = join(import.meta.dirname, '../../.cache/hook-managers');

/** A hook's line that notes that it ran, outside the repository. */
const notes = (repo: Repo, what: string) => `echo "${what}" >> "${repo.path('../ran')}"`;

function ran(repo: Repo) {
  const lines = repo.exists('../ran') ? repo.read('../ran').trimEnd().split('\n') : [];
  rmSync(repo.path('../ran'), { force: true });
  return lines;
}

/** Their pre-commit runs on a commit of code, and both of ours refuse a bad done. */
function expectBothFire(repo: Repo) {
  ran(repo);
  repo.commit({ 'src/a.js': `${Math.random()}\n` });
  expect(ran(repo)).toContain('theirs');
  gitMove(repo, repo.task());
  refusedCommit(repo, UNREVIEWED);
}

const hookProblems = (repo: Repo) =>
  repo.cli(['doctor', '--json']).codes.filter((code) => /^(hook|stray)/.test(code));

describe('hand-written hooks', () => {
  test('keep their name, their input and their veto, and come back byte for byte', () => {
    const repo = boardRepo({});
    const preCommit = `#!/usr/bin/env bash\nset -euo pipefail\n# café\n${notes(repo, 'theirs')}\n${notes(repo, '$(basename "$0")')}\n[ ! -e veto ]\nexit\n`;
    const transaction = `#!/bin/sh\nwhile read -r old new ref; do ${notes(repo, '$1 $ref')}; done\n`;
    executable(repo, '.git/hooks/pre-commit', preCommit);
    executable(repo, '.git/hooks/reference-transaction', transaction);
    arm(arm(repo));
    expectBothFire(repo);

    ran(repo);
    repo.commit({ 'src/b.js': 'b\n' });
    expect(ran(repo)).toEqual(
      expect.arrayContaining(['pre-commit', 'prepared refs/heads/main', 'committed refs/heads/main']),
    );
    repo.write('veto', '');
    expect(repo.run(['git', 'commit', '--allow-empty', '-m', 'Vetoed']).code).toBe(1);

    repo.ok(['init', '--uninstall']);
    expect(repo.read('.git/hooks/pre-commit')).toBe(preCommit);
    expect(repo.read('.git/hooks/reference-transaction')).toBe(transaction);
    expect(readdirSync(repo.path('.git/hooks')).filter((name) => name.includes('workgate'))).toEqual([]);
  });

  test('in another language, or behind a link, run untouched', () => {
    const repo = boardRepo({});
    const script = `#!/usr/bin/env node\nrequire('fs').appendFileSync(${JSON.stringify(repo.path('../ran'))}, 'theirs\\n');\n`;
    executable(repo, 'scripts/pre-commit.cjs', script);
    repo.commit({ 'scripts/pre-commit.cjs': script });
    symlinkSync('../../scripts/pre-commit.cjs', repo.path('.git/hooks/pre-commit'));
    expectBothFire(arm(repo));
    expect(repo.read('scripts/pre-commit.cjs')).toBe(script);
  });

  test('that were switched off stay off', () => {
    const repo = boardRepo({});
    repo.write('.git/hooks/pre-commit', '#!/bin/sh\nexit 1\n');
    gitMove(arm(repo), repo.task());
    refusedCommit(repo, UNREVIEWED);
  });
});

describe('core.hooksPath', () => {
  function withTrackedHooks() {
    const repo = boardRepo({});
    executable(repo, '.githooks/pre-commit', `#!/bin/sh\n${notes(repo, 'theirs')}\n`);
    executable(repo, '.githooks/commit-msg', `#!/bin/sh\n${notes(repo, '$(cat "$1")')}\n`);
    repo.git('add', '-A');
    repo.git('commit', '-qm', 'Hooks');
    repo.git('config', 'core.hooksPath', '.githooks');
    return repo;
  }

  test('is chained, with no tracked file touched, and is left as it was', () => {
    const repo = withTrackedHooks();
    const config = repo.read('.git/config');
    expectBothFire(arm(repo));
    repo.commit({ 'src/b.js': 'b\n' }, '', 'A message');
    expect(ran(repo)).toContain('A message');
    expect(repo.git('log', '--format=%s', '--', '.githooks')).toBe('Hooks');
    expect(hookProblems(repo)).toEqual([]);

    repo.ok(['init', '--uninstall']);
    expect(repo.read('.git/config')).toBe(config);
    expect(repo.exists('.git/workgate-hooks')).toBe(false);
  });

  test('holds in a worktree that deletes the folder, and for a push within the repository', () => {
    const repo = arm(withTrackedHooks());
    const { id, worktree } = repo.started();
    repo.commit({ '.githooks/pre-commit': null, '.githooks/commit-msg': null }, worktree);
    repo.git('-C', worktree, 'merge', '-q', '--no-edit', 'main');
    const there = new Repo(repo.base, worktree);
    gitMove(there, id);
    refusedGit(there, ['commit', '-m', 'Done'], 'carries no board files');
    there.git('commit', '-qnm', 'Done');
    repo.git('switch', '-q', '--detach');
    refusedGit(there, ['push', '.', 'HEAD:main'], UNREVIEWED);
  });

  test('is followed when the user changes it, and lapses when the repository moves', () => {
    const repo = arm(withTrackedHooks());
    repo.commit({ 'src/b.js': 'b\n' });
    executable(repo, '../other hooks/pre-commit', `#!/bin/sh\n${notes(repo, 'other')}\n`);
    repo.git('config', 'core.hooksPath', repo.path('../other hooks'));
    ran(repo);
    repo.commit({ 'src/c.js': 'c\n' });
    expect(ran(repo)).toEqual(['other']);

    repo.git('config', 'core.hooksPath', '.githooks');
    renameSync(repo.root, join(repo.base, 'moved [1]'));
    const moved = new Repo(repo.base, join(repo.base, 'moved [1]'));
    moved.commit({ 'src/d.js': 'd\n' });
    expect(ran(moved)).toContain('theirs');
    expect(hookProblems(moved)).toEqual(['hooks-missing']);
    moved.ok(['doctor', '--fix']);
    expectBothFire(moved);
  });
});

describe('hook managers', () => {
  const [husky, lefthook] = ['husky', 'lefthook'].map((name) =>
    join(MANAGERS, 'node_modules/.bin', name),
  ) as [string, string];

  beforeAll(() => {
    if (existsSync(husky) && existsSync(lefthook)) return;
    mkdirSync(MANAGERS, { recursive: true });
    execFileSync('npm', [
      'install',
      '--prefix',
      MANAGERS,
      '--ignore-scripts',
      '--no-audit',
      '--no-fund',
      'husky@9',
      'lefthook@2',
    ]);
  });

  function install(repo: Repo, ...command: string[]) {
    const { code, text } = repo.run(command);
    expect(code, text).toBe(0);
  }

  test('husky, installed before Workgate and again after', () => {
    const repo = boardRepo({});
    repo.commit({ '.husky/pre-commit': `${notes(repo, 'theirs')}\n` });
    install(repo, husky);
    expectBothFire(arm(repo));
    install(repo, husky);
    expectBothFire(repo);
    expect(hookProblems(repo)).toEqual([]);
  });

  test('husky, installed after Workgate, is noticed and then chained', () => {
    const repo = armedRepo();
    repo.commit({ '.husky/pre-commit': `${notes(repo, 'theirs')}\n` });
    install(repo, husky);
    expect(hookProblems(repo)).toContain('hooks-missing');
    repo.ok(['doctor', '--fix']);
    expectBothFire(repo);
  });

  test('lefthook, which overwrites pre-commit and leaves the base guarded', () => {
    const repo = boardRepo({});
    repo.env.PATH += delimiter + join(lefthook, '..');
    repo.commit({
      'lefthook.yml': `pre-commit:\n  commands:\n    note:\n      run: ${notes(repo, 'theirs')}\n`,
    });
    install(repo, lefthook, 'install');
    expectBothFire(arm(repo));

    install(repo, lefthook, 'install', '--force');
    gitMove(repo, repo.task());
    refusedGit(repo, ['commit', '-m', 'Done'], UNREVIEWED);
    repo.git('reset', '-q', '--hard');
    expect(hookProblems(repo)).toEqual(['hooks-outdated']);
    repo.ok(['doctor', '--fix']);
    expectBothFire(repo);
  });

  test("a script like pre-commit's, which ends in exec and is written anew by each install", () => {
    const repo = boardRepo({});
    const script = `#!/usr/bin/env bash\nARGS=(-c '${notes(repo, 'theirs')}')\nexec sh "\${ARGS[@]}"\n`;
    executable(repo, '.git/hooks/pre-commit', script);
    expectBothFire(arm(repo));

    executable(repo, '.git/hooks/pre-commit', script);
    expect(hookProblems(repo)).toEqual(['hooks-outdated']);
    repo.ok(['doctor', '--fix']);
    expectBothFire(repo);
  });
});

describe('the runtime', () => {
  /** Leaves only what the hooks need on PATH, and a `node` of the test's own if there is one. */
  function withPath(repo: Repo, node?: string) {
    const folder = repo.path('../few');
    mkdirSync(folder);
    for (const name of ['git', 'sh', 'cat'])
      symlinkSync(repo.run(['sh', '-c', `command -v ${name}`]).stdout.trim(), join(folder, name));
    if (node !== undefined) executable(repo, join(folder, 'node'), `#!/bin/sh\n${node}\n`);
    repo.env.PATH = folder;
  }

  test('is not started by an operation that touches neither the board nor a guarded path', () => {
    const repo = armedRepo({ pairedChanges: [{ when: 'db/*.sql', require: 'db/README.md' }] });
    const { worktree } = repo.started();
    withPath(repo, `${notes(repo, 'node')}\nexec "${process.execPath}" "$@"`);
    repo.commit({ 'src/a.js': 'a\n', 'db/notes.txt': 'n\n' });
    repo.git('commit', '-q', '--amend', '-m', 'Other words');
    repo.commit({ 'src/b.js': 'b\n' }, worktree);
    repo.task('A board commit, which Workgate makes itself');
    repo.git('merge', '-q', '--no-edit', 'workgate/TASK-001');
    repo.git('tag', 'v1');
    repo.git('gc', '-q');
    repo.git('switch', '-qc', 'feature');
    repo.git('branch', '-f', 'main', 'HEAD^');
    expect(ran(repo)).toEqual([]);

    repo.commit({ 'db/1.sql': 's\n', 'db/README.md': 'r\n' });
    expect(ran(repo)).toEqual(['node']);
  });

  test.each([
    ['absent', undefined],
    ['broken', 'exit 1'],
  ])('that installed the hooks stands in when node on PATH is %s', (_how, node) => {
    const repo = armedRepo();
    withPath(repo, node);
    gitMove(repo, repo.task());
    refusedCommit(repo, UNREVIEWED);
    repo.commit({ 'work/notes.txt': 'A note.\n' });
  });

  test.each<[string, (repo: Repo) => void]>([
    ['no runtime', (repo) => (withPath(repo), repo.write('.git/workgate-hooks/runtimes', '/gone/node\n'))],
    ['an empty validator', (repo) => repo.write('.git/workgate-hooks/workgate.cjs', '')],
    ['no validator', (repo) => rmSync(repo.path('.git/workgate-hooks'), { recursive: true })],
  ])('with %s, the hooks refuse board changes only, and say how to repair or remove them', (_what, harm) => {
    const repo = armedRepo({ pairedChanges: [{ when: 'db/*.sql', require: 'db/README.md' }] });
    harm(repo);
    repo.commit({ 'src/a.js': 'a\n', 'db/1.sql': 's\n' });
    repo.write('work/notes.txt', 'A note.\n');
    repo.git('add', '-A');
    for (const flags of ['-m', '-nm'])
      refusedGit(repo, ['commit', flags, 'Note'], /doctor --fix[^]*init --uninstall/);

    repo.cli(['doctor', '--fix']);
    repo.git('commit', '-qm', 'Note');
  });

  test('needs none of the caches', () => {
    const repo = armedRepo();
    gitMove(repo, repo.task());
    rmSync(repo.path('.git/workgate'), { recursive: true });
    refusedCommit(repo, UNREVIEWED);
  });
});
