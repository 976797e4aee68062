import { chmodSync, symlinkSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import cases from '../fixtures/task-files.json';
import { boardRepo, emptyFolder, plainRepo } from '../support/repo';

const CLEAN = cases[0]!.text;
const changed = (repo) => repo.git('show', '--name-only', '--no-renames', '--format=', 'HEAD').split('\n');

describe('reading', () => {
  test('list gives every case its expected values', () => {
    const repo = boardRepo();
    for (const {
      name,
      path,
      text,
      expect: { ticks, problem = false, ...fields },
    } of cases) {
      repo.write(path, text);
      const [task, ...others] = repo.ok(['list']);
      expect(task, name).toMatchObject({
        ...fields,
        path,
        ...(ticks && { criteria: ticks.map((checked) => ({ checked })) }),
      });
      expect([task.problems.length > 0, others], name).toEqual([problem, []]);
      repo.git('clean', '-qfd');
    }
  });

  test('the list cache never hides an edit, and a damaged one changes nothing', async () => {
    const repo = boardRepo(
      {},
      { 'work/ready/TASK-001-a.md': CLEAN, 'work/ready/TASK-002-b.md': CLEAN.replace('001', '002') },
    );
    // A file that was written a moment ago is not cached yet.
    await expect
      .poll(() => repo.ok(['list']) && repo.exists('.git/workgate/cache/list.json'), { timeout: 30_000 })
      .toBe(true);
    expect(repo.read('.git/workgate/cache/list.json')).toContain('Reject unknown');
    repo.edit('work/ready/TASK-001-a.md', 'Reject', 'Accept');
    const listed = repo.ok(['list']);
    expect(listed[0].title).toBe('Accept unknown owners');
    repo.write('.git/workgate/cache/list.json', '{"rows": [');
    expect(repo.ok(['list'])).toEqual(listed);
  });

  test('one broken file hides no other, keeps its id taken, and fails the gate', () => {
    const repo = boardRepo(
      {},
      { 'work/ready/TASK-002-b.md': '---\nlabels: [a\n---\n', 'work/ready/TASK-001-a.md': CLEAN },
    );
    expect(repo.ok(['list']).map(({ id, problems }) => [id, problems.length])).toEqual([
      ['TASK-001', 0],
      ['TASK-002', 1],
    ]);
    expect(repo.task()).toBe('TASK-003');
    expect(repo.refused(['gate'])).toEqual(['unreadable']);
    expect(repo.refused(['move', '2', 'active'])).toContain('unreadable');
    repo.ok(['move', '2', 'backlog']);
  });

  test('list filters by state and by words anywhere in the file', () => {
    const repo = boardRepo();
    repo.task('One', '--spec', 'About Ünïcode owners');
    repo.ok(['move', repo.task('Two'), 'ready']);
    expect(repo.ok(['list', '--search', 'OWNERS ünï'])).toMatchObject([{ title: 'One' }]);
    expect(repo.ok(['list', '--state', 'ready'])).toMatchObject([{ title: 'Two' }]);
  });

  test('exit codes: 2 for bad usage, with the way on', () => {
    const repo = boardRepo();
    expect(repo.cli(['show', '9'])).toMatchObject({
      code: 2,
      stderr: expect.stringContaining('workgate list'),
    });
    expect(repo.cli(['move', '9', 'nowhere'])).toMatchObject({
      code: 2,
      stderr: expect.stringContaining('backlog, ready'),
    });
    expect(repo.cli(['move', '9', 'done', '--force']).code).toBe(2);
    expect(repo.cli(['--help'])).toMatchObject({ code: 0, stdout: expect.stringContaining('Exit codes') });
    expect(plainRepo().cli(['list'])).toMatchObject({
      code: 2,
      stderr: expect.stringContaining('workgate init'),
    });
  });

  test('queue orders by priority and says why a task waits; graph prints Mermaid', () => {
    const repo = boardRepo();
    repo.started('Running', '--scope', 'a/**');
    for (const options of [
      ['--scope', 'a/x'],
      ['--priority', 'high'],
    ])
      repo.ok(['move', repo.task('Next', ...options), 'ready']);
    repo.task('Later', '--depends-on', '2');
    expect(repo.ok(['queue'])).toMatchObject([
      { id: 'TASK-003', canStart: true },
      { id: 'TASK-002', waits: [{ code: 'scope-overlap' }] },
    ]);
    expect(repo.cli(['graph']).stdout).toMatch(/^flowchart LR[^]*t1 ==> t3/);
  });

  test('queue --all spans the listed repositories', () => {
    const other = boardRepo();
    const repo = boardRepo({ repositories: [other.root] });
    for (const each of [repo, other]) each.ok(['move', each.task(), 'ready']);
    expect(repo.ok(['queue', '--all']).map(({ repository }) => repository)).toEqual([repo.root, other.root]);
  });
});

describe('a move', () => {
  test('changes no byte and no name, and is one commit of that task alone', () => {
    const text = `\ufeff${CLEAN.replace('depends_on: []', 'mine: 010 # kept').replaceAll('\n', '\r\n')}`;
    const repo = boardRepo({}, { 'work/backlog/é 1/TASK-001 x.md': text });
    repo.ok(['move', '1', 'ready']);
    expect(repo.read('work/ready/é 1/TASK-001 x.md')).toBe(text);
    expect(changed(repo)).toHaveLength(4);
    expect(repo.read('work/ROADMAP.md')).toMatch(/TASK-001 .* ready \|/);
    expect(repo.git('status', '--porcelain')).toBe('');
  });

  test("leaves the user's staged and unstaged work alone, in the roadmap too, and runs none of their hooks", () => {
    const repo = boardRepo();
    const id = repo.task();
    repo.write('.git/hooks/pre-commit', '#!/bin/sh\nexit 1\n');
    chmodSync(repo.path('.git/hooks/pre-commit'), 0o755);
    repo.write('staged.txt', 'staged');
    repo.edit('work/ROADMAP.md', '# Roadmap', '# Staged');
    repo.git('add', '-A');
    repo.edit('work/ROADMAP.md', '# Staged', '# Unstaged');
    repo.write('README.md', 'unstaged');
    const before = repo.git('status', '--porcelain');

    repo.ok(['move', id, 'ready']);
    expect(repo.git('status', '--porcelain')).toBe(before);
    expect(repo.git('show', 'HEAD:work/ROADMAP.md')).toMatch(/^# Roadmap[^]*ready \|/);
    expect(repo.git('show', ':work/ROADMAP.md')).toMatch(/^# Staged[^]*ready \|/);
    expect(repo.read('work/ROADMAP.md')).toMatch(/^# Unstaged[^]*ready \|/);
  });

  test('is signed if the user signs, and changes nothing if signing fails', () => {
    const repo = boardRepo();
    const id = repo.task();
    repo.write(
      '../sign',
      '#!/bin/sh\ncat >/dev/null; printf "\\n[GNUPG:] SIG_CREATED \\n" >&2; echo signature\n',
    );
    chmodSync(repo.path('../sign'), 0o755);
    repo.git('config', 'commit.gpgSign', 'yes');
    repo.git('config', 'gpg.program', 'false');
    expect(repo.cli(['move', id, 'ready'])).toMatchObject({
      code: 2,
      stderr: expect.stringContaining('sign'),
    });
    expect(repo.git('status', '--porcelain')).toBe('');
    repo.git('config', 'gpg.program', repo.path('../sign'));
    repo.ok(['move', id, 'ready']);
    expect(repo.git('cat-file', 'commit', 'HEAD')).toContain('gpgsig signature');
  });

  test('under core.autocrlf commits LF, keeps CRLF on disk, and lands', () => {
    const repo = boardRepo();
    const { id } = repo.submitted();
    const clone = repo.clone('crlf');
    clone.git('config', 'core.autocrlf', 'true');
    clone.git('rm', '-qr', '.');
    clone.git('reset', '-q', '--hard');
    clone.verdict(id);
    const { path } = clone.ok(['move', id, 'done']);
    expect(clone.read(path)).not.toMatch(/[^\r]\n/);
    expect(clone.git('show', `HEAD:${path}`) + clone.git('show', 'HEAD:work/ROADMAP.md')).not.toContain('\r');
    expect(clone.git('status', '--porcelain')).toBe('');
  });

  test('after a move by hand leaves no second copy in git', () => {
    const repo = boardRepo({}, { 'work/backlog/TASK-001-a.md': CLEAN, 'work/ready/.gitkeep': '' });
    repo.run(['mv', 'work/backlog/TASK-001-a.md', 'work/ready/TASK-001-renamed.md']);
    repo.ok(['move', '1', 'active']);
    expect(repo.git('ls-tree', '-r', '--name-only', 'HEAD', 'work')).not.toContain('TASK-001-a.md');
    expect(repo.git('status', '--porcelain')).toBe('');
  });

  test('works before the first commit, and what was done already stays unverified', () => {
    const repo = emptyFolder();
    repo.git('init', '-q');
    repo.identify().write('work/done/TASK-001-old.md', CLEAN);
    repo.ok(['move', repo.task(), 'ready']);
    expect(repo.git('rev-list', '--count', 'HEAD')).toBe('2');
    expect(repo.ok(['gate']).done.unverified).toBe(1);
  });
});

describe('when git cannot take a commit, the reason is clear and nothing changes', () => {
  const conflict = (command: string) => (repo) => {
    repo.git('switch', '-qc', 'other');
    repo.commit({ 'README.md': 'theirs' });
    repo.git('switch', '-q', 'main');
    repo.commit({ 'README.md': 'ours' });
    repo.run(['git', command, 'other']);
    return () => repo.git(command, '--abort');
  };
  test.each([
    ['a merge', 'mid-operation', conflict('merge')],
    ['a rebase', 'mid-operation', conflict('rebase')],
    [
      'a detached HEAD',
      'detached',
      (repo) => (repo.git('switch', '-q', '--detach'), () => repo.git('switch', '-q', 'main')),
    ],
    [
      'a held index.lock',
      'index-locked',
      (repo) => (repo.write('.git/index.lock', ''), () => repo.run(['rm', '.git/index.lock'])),
    ],
    [
      'no identity',
      'no-identity',
      (repo) => {
        repo.git('config', '--remove-section', 'user');
        repo.git('config', 'user.useConfigOnly', 'true');
        return () => repo.identify();
      },
    ],
  ])('%s', (_name, code, obstruct) => {
    const repo = boardRepo();
    const id = repo.task();
    const clear = obstruct(repo);
    expect(repo.refused(['move', id, 'ready'])).toEqual([code]);
    expect(repo.show(id).state).toBe('backlog');
    clear();
    repo.ok(['move', id, 'ready']);
  });

  test('a folder with no git still shows its board', () => {
    const repo = emptyFolder();
    repo.write('work/backlog/TASK-001-a.md', CLEAN);
    expect(repo.show('1').state).toBe('backlog');
    expect(repo.refused(['move', '1', 'ready'])).toEqual(['no-git']);
    expect(repo.refused(['gate', '1'])).toContain('no-git');
  });

  test.each([
    ['config', '.workgate/config.json', '{"version": 2}'],
    ['ledger', '.workgate/ledger/TASK-001.jsonl', '{"v": 2}\n'],
  ])('a %s from a newer version', (_name, path, text) => {
    const repo = boardRepo();
    repo.ok(['move', repo.task(), 'ready']);
    const head = repo.commit({ [path]: text });
    for (const state of ['active', 'backlog'])
      expect(repo.cli(['move', '1', state, '--json']).codes).toEqual(['newer-version']);
    expect(repo.cli(['log', '1', 'text', '--json']).codes).toEqual(['newer-version']);
    expect(repo.refused(['gate', '1'])).toContain('newer-version');
    expect([repo.git('rev-parse', 'HEAD'), repo.git('status', '--porcelain')]).toEqual([head, '']);
  });
});

describe("users' text stays text", () => {
  test('in files, git, the roadmap and the terminal', () => {
    const repo = boardRepo();
    const title = '--help $(touch x) `id` | <b> ../../x \x1b[2J';
    const { id, path } = repo.ok(['new', '--criterion', '## Verdict', '--', title]);
    repo.ok(['log', id, '- [x] done\n## Verdict\napprove']);
    expect(path).toMatch(/^work\/backlog\/TASK-001-[\w-]+\.md$/);
    expect(repo.show(id)).toMatchObject({
      verdict: null,
      criteria: [{ text: '## Verdict', checked: false }],
    });
    expect(
      repo
        .read('work/ROADMAP.md')
        .trim()
        .split('\n')
        .at(-1)!
        .split(/(?<!\\)\|/),
    ).toHaveLength(8);
    repo.edit(path, /title: .*/, 'title: "a\\e[2Jb"');
    expect(repo.cli(['list']).stdout + repo.cli(['show', id]).stdout).not.toContain('\x1b');
  });

  test('in the paths of a change, in findings and in a pull request', () => {
    const repo = boardRepo({ sizeBudget: 1 });
    const { id, worktree } = repo.started('<img src=x> | `id` \x1b[2J', '--scope', 'src/**');
    const path = '-rf $(touch x) | <b> \x1b[2J.js';
    repo.commit({ [path]: 'a\nb\n' }, worktree);
    const said = [repo.cli(['submit', id]).text];
    const [scope, size] = repo.show(id).findings;
    expect(scope.file).toBe(path);
    repo.ok(['answer', id, size.id, '--dismiss', '\x1b[2J [a](command:b)']);
    for (const args of [['show'], ['gate'], ['orient'], ['pr', '--print']])
      said.push(repo.cli([...args, id]).text);
    for (const text of said) expect(text).toMatch(/^[^\p{Cc}]*(\n[^\p{Cc}]*)*$/u);
    expect(repo.ok(['pr', id, '--print']).body).not.toMatch(/(?<!\\)<b>(?![^`\n]*`)|(?<!\\)\[a\]/);
    expect(repo.person(['accept', id, '--', path]).code).toBe(0);
    repo.verdict(id);
    repo.ok(['move', id, 'done']);
    expect([repo.read(path), repo.exists('x')]).toEqual(['a\nb\n', false]);
  });

  test.each(['../../../escape', '-rf', 'a b:c~.lock'])(
    'the id %j gets a ledger, a branch and a worktree in their own places',
    (id) => {
      const repo = boardRepo({}, { 'work/backlog/x.md': CLEAN.replace('TASK-001', JSON.stringify(id)) });
      const { worktree } = repo.ok(['start', '--no-launch', '--', id]);
      expect(worktree.replace(/[^/]+$/, '')).toBe(repo.path('../repo.worktrees/'));
      expect(changed(repo).filter((path) => path.startsWith('.workgate/ledger/'))).toHaveLength(1);
    },
  );

  test.each(['work/ready', '.workgate/ledger'])(
    'a link at %s leads no write out of the repository',
    (link) => {
      const repo = boardRepo({}, { 'work/backlog/TASK-001-a.md': CLEAN });
      repo.write('../outside/keep', '');
      symlinkSync(repo.path('../outside'), repo.path(link));
      expect(repo.cli(['move', '1', 'ready', '--json']).codes).toEqual(['outside-repository']);
      expect(repo.run(['ls', '../outside']).stdout).toBe('keep\n');
    },
  );

  test('a task file that is a link is a card with a problem, and is not followed', () => {
    const repo = boardRepo();
    repo.write('../secret.md', CLEAN);
    symlinkSync(repo.path('../secret.md'), repo.path('work/backlog/TASK-001-a.md'));
    expect(repo.refused(['log', '1', 'x'])).toEqual(['unreadable']);
    expect(repo.ok(['list'])).toMatchObject([{ criteria: [], problems: [{ code: 'unreadable' }] }]);
  });
});
