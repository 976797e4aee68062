import { renameSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { boardRepo, plainRepo, Repo } from '../support/repo';

const LOCAL_SUBMODULES = ['-c', 'protocol.file.allow=always'];

function land(repo: Repo, id: string) {
  repo.ok(['submit', id]);
  repo.verdict(id);
  return repo.ok(['move', id, 'done']);
}

describe('a repository inside a worktree', () => {
  test('a nested one is refused, committed or not, until its files are plain files', () => {
    const repo = boardRepo();
    const { id, worktree } = repo.started();
    const inner = new Repo(repo.base, join(worktree, 'src/app'));
    inner.git('init', '-q');
    inner.identify().commit({ 'index.js': 'code' });
    expect(repo.refused(['submit', id])).toEqual(['nested-repository']);
    repo.git('-C', worktree, 'add', '-A');
    repo.git('-C', worktree, 'commit', '-qm', 'Scaffold');
    expect(repo.refused(['move', id, 'review'])).toEqual(['nested-repository']);

    renameSync(inner.path('.git'), repo.path('../moved-away'));
    repo.git('-C', worktree, 'rm', '-q', '--cached', '--ignore-unmatch', 'src/app');
    land(repo, id);
    expect(repo.read('src/app/index.js')).toBe('code');
  });

  function withSubmodule() {
    const [repo, library] = [boardRepo(), plainRepo()];
    repo.git(...LOCAL_SUBMODULES, 'submodule', 'add', '-q', library.root, 'lib');
    repo.git('commit', '-qm', 'Add a library');
    const { id, worktree } = repo.started();
    repo.git('-C', worktree, ...LOCAL_SUBMODULES, 'submodule', 'update', '-q', '--init');
    repo.write(`${worktree}/a.js`, '');
    return { repo, id, worktree, lib: new Repo(repo.base, join(worktree, 'lib')).identify() };
  }

  test('work in a submodule is refused until it is committed and pushed', () => {
    const { repo, id, worktree, lib } = withSubmodule();
    lib.write('README.md', 'edited');
    expect(repo.refused(['submit', id])).toEqual(['submodule-unpushed']);
    lib.git('commit', '-qam', 'Edit');
    expect(repo.refused(['submit', id])).toEqual(['submodule-unpushed']);
    lib.git('push', '-q', 'origin', 'HEAD:refs/heads/edit');
    const pushed = lib.git('rev-parse', 'HEAD');
    expect(land(repo, id).leftOver).toEqual([]);
    expect([repo.git('rev-parse', 'main:lib'), repo.exists(worktree)]).toEqual([pushed, false]);
  });

  test("a submodule's side branch keeps the worktree", () => {
    const { repo, id, worktree, lib } = withSubmodule();
    lib.git('switch', '-qc', 'idea');
    lib.commit({ 'idea.js': '' });
    lib.git('checkout', '-q', 'HEAD^');
    expect(land(repo, id).leftOver).toEqual([expect.stringContaining('only copy of commits in lib')]);
    expect(repo.exists(worktree)).toBe(true);
  });
});

test.each(['work/notes.md', 'src/made'])('an edit to %s does not land, and keeps the worktree', (path) => {
  const repo = boardRepo({ setup: 'mkdir -p src && echo 1 > src/made' });
  const { id, worktree } = repo.started();
  for (const each of [path, 'a.js']) repo.write(`${worktree}/${each}`, 'mine');
  expect(land(repo, id).leftOver).toEqual([expect.stringContaining(path)]);
  expect([repo.exists(path), repo.read(`${worktree}/${path}`)]).toEqual([false, 'mine']);
});

test("a tracked file is the task's work only once it differs from what setup left", () => {
  const repo = boardRepo({ setup: 'echo set up >> lock' }, { lock: 'first\n' });
  const [quiet, editing] = [
    repo.started('Quiet', '--scope', 'a.js'),
    repo.started('Editing', '--scope', 'lock'),
  ];
  repo.write(`${quiet.worktree}/a.js`, '');
  expect(land(repo, quiet.id).leftOver).toEqual([]);
  expect([repo.read('lock'), repo.exists(quiet.worktree)]).toEqual(['first\n', false]);
  repo.write(`${editing.worktree}/lock`, 'second\n');
  land(repo, editing.id);
  expect(repo.read('lock')).toBe('second\n');
});

test('work on a branch of its own shuts the gate until it is brought back', () => {
  const repo = boardRepo();
  const { id, worktree } = repo.started();
  repo.git('-C', worktree, 'switch', '-qc', 'feature/x');
  repo.ok(['gate', id, '--to', 'review']);
  repo.commit({ 'a.js': 'a' }, worktree);
  for (const args of [
    ['gate', id, '--to', 'review'],
    ['move', id, 'review'],
    ['submit', id],
    ['move', id, 'done'],
  ])
    expect(repo.refused(args)).toContain('worktree-off-branch');
  repo.git('-C', worktree, 'switch', '-q', `workgate/${id}`);
  repo.git('-C', worktree, 'merge', '-q', 'feature/x');
  land(repo, id);
  expect(repo.read('a.js')).toBe('a');
});

test('conflict markers stop a submit once they are added, and are a finding once they are committed', () => {
  const repo = boardRepo();
  const { id, worktree } = repo.started();
  repo.commit({ 'a.js': 'mine\n' }, worktree);
  repo.commit({ 'a.js': 'theirs\n', 'sample.txt': '<<<<<<< a sample\n>>>>>>> b\n' });
  expect(repo.run(['git', '-C', worktree, 'merge', 'main']).code).toBe(1);
  repo.git('-C', worktree, 'add', '-A');
  expect(repo.cli(['submit', id]).text).toContain('Conflict markers are left in a.js.');

  repo.git('-C', worktree, 'commit', '-qm', 'Merge');
  expect(repo.ok(['submit', id]).findings).toMatchObject([{ source: 'conflict', file: 'a.js', line: 1 }]);
  expect(repo.refused(['gate', id])).toContain('finding-open');
  repo.write(`${worktree}/a.js`, 'both\n');
  land(repo, id);
  expect(repo.read('a.js')).toBe('both\n');
});

test('a task in the checkout answers for what it must not touch, but not for what other tasks land', () => {
  const repo = boardRepo({});
  const id = repo.task('In place', '--scope', 'src/**');
  repo.edit(repo.show(id).path, 'worktree: true', 'worktree: false\nmust_not_touch: [README.md, docs/**]');
  repo.ok(['start', id, '--no-launch']);
  repo.ok(['move', repo.approved({ 'docs/a.md': 'landed' }).id, 'done']);
  repo.commit({ 'src/a.js': 'a' });
  expect(repo.ok(['submit', id]).findings).toEqual([]);
  repo.commit({ 'README.md': 'touched' });
  expect(repo.refused(['gate', id])).toContain('out-of-scope');
});

test('a file may become a folder, and a folder a file', () => {
  const repo = boardRepo({}, { one: 'file', 'two/inner': 'file' });
  const { id, worktree } = repo.started();
  for (const path of ['one', 'two']) rmSync(join(worktree, path), { recursive: true });
  for (const path of ['one/inner', 'two']) repo.write(join(worktree, path), 'changed');
  land(repo, id);
  expect(['one/inner', 'two'].map((path) => repo.read(path))).toEqual(['changed', 'changed']);
});

test('submit says when there is no change', () => {
  const repo = boardRepo();
  const { id, worktree } = repo.started();
  expect(repo.cli(['submit', id]).stdout).toBe(`${id} is in review. It changes no code.\n`);
  repo.write(join(worktree, 'a.js'), '');
  expect(repo.cli(['submit', id]).stdout).toBe(`${id} is in review.\n`);
});

describe('a file that .worktreeinclude copied', () => {
  function withSecret() {
    const repo = boardRepo({}, { '.gitignore': '.env\n', '.worktreeinclude': '.env\n' });
    repo.write('.env', 'KEY=secret');
    return { repo, ...repo.started() };
  }

  test('is not submitted when it stops being ignored, and is refused once it is added', () => {
    const { repo, id, worktree } = withSecret();
    repo.write(join(worktree, '.gitignore'), 'dist\n');
    repo.ok(['submit', id]);
    expect(repo.git('diff', '--name-only', `main...workgate/${id}`)).toBe('.gitignore');
    repo.git('-C', worktree, 'add', '-A');
    expect(repo.refused(['submit', id])).toEqual(['included-file']);
    repo.git('-C', worktree, 'commit', '-qm', 'Everything');
    expect(repo.refused(['gate', id, '--to', 'review'])).toEqual(['included-file']);
  });

  test.each([
    ['KEY=secret', false],
    ['KEY=secret\nNEW=1', true],
  ])('keeps the worktree only if it was edited: %j', (text, stays) => {
    const { repo, id, worktree } = withSecret();
    repo.write(join(worktree, '.env'), text);
    repo.write(join(worktree, 'a.js'), '');
    land(repo, id);
    expect(repo.exists(worktree)).toBe(stays);
  });
});

test.each([
  ['src/lib/helper.js', ['src/lib/']],
  ['.data/db.sqlite', ['.data/']],
  ['dist/helper.js', []],
  ['.pytest_cache/v', []],
])('an ignored %s is named at submit, and keeps the worktree, unless a tool made it', (path, leftOut) => {
  const repo = boardRepo({}, { '.gitignore': 'lib/\ndist/\n.data/\n.pytest_cache/\n' });
  const { id, worktree } = repo.started();
  for (const each of [path, 'src/a.js']) repo.write(join(worktree, each), '');
  expect(repo.ok(['submit', id]).leftOut).toEqual(leftOut);
  expect(land(repo, id).leftOver).toHaveLength(leftOut.length);
});

test('a link that leaves the repository is a finding', () => {
  const repo = boardRepo();
  const { id, worktree } = repo.started();
  repo.write(join(worktree, 'src/a.js'), '');
  const links = { absolute: join(worktree, 'src/a.js'), beyond: '../../a.js', within: '../README.md' };
  for (const [name, target] of Object.entries(links)) symlinkSync(target, join(worktree, 'src', name));
  expect(repo.ok(['submit', id]).findings.map(({ file }) => file)).toEqual(['src/absolute', 'src/beyond']);
});

test.runIf(process.platform === 'linux')('a file name that is not UTF-8 is refused by name', () => {
  const repo = boardRepo();
  const { id, worktree } = repo.started();
  writeFileSync(Buffer.from(`${worktree}/caf\xe9.txt`, 'latin1'), '');
  expect(repo.refused(['submit', id])).toEqual(['file-name']);
  repo.git('-C', worktree, 'add', '-A');
  repo.git('-C', worktree, 'commit', '-qm', 'Add it');
  repo.ok(['submit', id]);
});

test.each([
  ['a file where the user has an ignored folder', 'data', 'data/dev.db'],
  ['a folder where the user has an ignored file', 'data/default', 'data'],
])('landing %s is a clash', (_, theirs, mine) => {
  const repo = boardRepo();
  const { id } = repo.approved({ [theirs]: 'task' });
  repo.write('.git/info/exclude', 'data\n');
  repo.write(mine, 'precious');
  expect([repo.refused(['move', id, 'done']), repo.read(mine)]).toEqual([['clash'], 'precious']);
  rmSync(repo.path('data'), { recursive: true });
  repo.ok(['move', id, 'done']);
});

test('tracked files and folders may trade places', () => {
  const repo = boardRepo({}, { 'a/inner': 'old', b: 'old' });
  const { id, worktree } = repo.started();
  for (const path of ['a', 'b']) rmSync(join(worktree, path), { recursive: true });
  for (const path of ['a', 'b/inner']) repo.write(join(worktree, path), 'new');
  land(repo, id);
  expect([repo.read('a'), repo.read('b/inner')]).toEqual(['new', 'new']);
});

test('a file that a branch keeps in work/ is named, since it would not land', () => {
  const repo = boardRepo();
  const { id, worktree } = repo.approved({ 'a.js': '', 'work/notes/design.txt': 'plans' });
  expect(repo.cli(['move', id, 'done']).stderr).toContain('work/notes/design.txt');
  repo.commit({ 'work/notes/design.txt': null }, worktree);
  repo.ok(['move', id, 'done']);
});
