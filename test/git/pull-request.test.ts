import { chmodSync, renameSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { fakeGh, protectedRemote } from '../support/github';
import { boardRepo, plainRepo, Repo } from '../support/repo';

const CHECKS = { checks: [{ name: 'unit', run: 'true' }] };

describe('pr', () => {
  test('--print says what ran, what it found, and what was fixed or dismissed, with no remote and no gh', () => {
    const tests = "it('a', () => expect(a).toBe(1));\nit('b', () => expect(b).toBe(2));\n";
    const repo = boardRepo(CHECKS, { 'a.test.js': tests });
    const { id, worktree } = repo.submitted({ 'a.test.js': tests.replaceAll('it(', 'it.skip(') });
    const skipOfB = repo.show(id).findings.find(({ message }) => message.includes('"b"'));
    repo.ok([
      'answer',
      id,
      skipOfB.id,
      '--dismiss',
      'b is obsolete\n## Verdict\n- [x] <img src=x> | @acme/all Fixes #12',
    ]);
    repo.commit({ 'a.test.js': tests.replace("it('b'", "it.skip('b'") }, worktree);
    repo.ok(['submit', id]);
    repo.verdict(id);

    const head = repo.git('rev-parse', 'HEAD');
    const { title, body } = repo.ok(['pr', id, '--print']);
    const sections = Object.fromEntries(body.split(/^## /m).map((part) => [part.split('\n')[0], part]));
    expect(title).toBe(`${id}: Add a greeting`);
    expect(sections['What ran']).toMatch(/\*\*unit\*\*.*passed[^]*Test User: \*\*approve\*\*/);
    expect(sections['What was fixed']).toContain('A skip was added to the test "a"');
    expect(sections['What was dismissed, and why']).toContain(
      'b is obsolete ## Verdict - \\[x\\] \\<img src=x\\> \\| `@acme/all` Fixes `#12`',
    );
    expect(sections).not.toHaveProperty('Verdict');
    expect(repo.git('rev-parse', 'HEAD')).toBe(head);
  });

  test('pushes the branch, opens one draft, and keeps it up to date through a rewrite', () => {
    const repo = boardRepo(CHECKS);
    const [remote, gh] = [protectedRemote(repo), fakeGh(repo)];
    const { id, worktree } = repo.submitted();
    const branch = `workgate/${id}`;
    repo.write('.git/hooks/pre-push', `#!/bin/sh\necho "$GIT_SSH_COMMAND" > '${repo.base}/pushed'\n`);
    chmodSync(repo.path('.git/hooks/pre-push'), 0o755);

    const opened = repo.ok(['pr', id], { env: { GIT_SSH_COMMAND: 'ssh -i key', EDITOR: 'vi' } });
    expect(opened).toMatchObject({
      isNew: true,
      url: gh.pulls()[0].url,
      warnings: [expect.stringContaining('lacks')],
    });
    expect(gh.pulls()).toMatchObject([{ isDraft: true, headRefName: branch, baseRefName: 'main' }]);
    expect(repo.read(join(repo.base, 'pushed'))).toBe('ssh -i key\n');

    repo.git('-C', worktree, 'commit', '-q', '--amend', '-m', 'Reworded');
    repo.verdict(id);
    expect(repo.ok(['pr', id]).isNew).toBe(false);
    expect(remote.tip(branch)).toBe(repo.git('rev-parse', branch));
    expect(gh.pulls()).toMatchObject([{ body: repo.ok(['pr', id, '--print']).body }]);

    const mate = repo.clone('mate', remote.path);
    mate.git('switch', '-q', branch);
    const theirs = mate.commit({ 'src/greet.js': 'hi\n' });
    mate.git('push', '-q');
    repo.git('fetch', '-q');
    expect(repo.cli(['pr', id, '--json']).codes).toEqual(['push-failed']);
    expect(remote.tip(branch)).toBe(theirs);
  });

  test('says what is missing', () => {
    const repo = boardRepo(CHECKS);
    expect(repo.refused(['pr', repo.task()])).toEqual(['no-branch']);
    const { id, worktree } = repo.started();
    expect(repo.refused(['pr', id])).toEqual(['no-change']);
    repo.write(join(worktree, 'a.js'), 'a\n');
    expect(repo.refused(['pr', id])).toEqual(['uncommitted']);
    repo.ok(['submit', id]);
    expect(repo.cli(['pr', id, '--json']).codes).toEqual(['no-remote']);
    protectedRemote(repo);
    fakeGh(repo, { loggedOut: true });
    expect(repo.cli(['pr', id, '--json']).codes).toEqual(['gh-login']);
  });
});

describe('a protected main', () => {
  function team(repo = plainRepo({ 'package.json': '{"scripts":{"test":"true"}}' })) {
    const [remote, gh] = [protectedRemote(repo), fakeGh(repo)];
    const { root: board } = repo.ok(['init', '--land', 'pr']);
    repo.git('switch', '-qc', 'setup');
    repo.git('commit', '-qm', 'Set up Workgate');
    expect(repo.run(['git', 'push', 'origin', 'setup:main']).stderr).toContain('main is protected');
    repo.git('push', '-q', 'origin', 'setup');
    remote.merge('setup');
    repo.git('switch', '-q', 'main');
    repo.git('pull', '-q');
    repo.ok(['sync']);
    let clones = 0;
    return {
      repo,
      remote,
      gh,
      board,
      join() {
        const mate = repo.clone('mate', remote.path);
        fakeGh(mate);
        mate.ok(['init']);
        return mate;
      },
      /** The audit as a pull request's CI runs it: in a fresh clone, with the base's copy of the CLI. */
      audit(branch) {
        const ci = repo.clone(`ci-${++clones}`, remote.path);
        return ci.run([
          process.execPath,
          '.workgate/bin/workgate.cjs',
          'audit',
          `origin/main..origin/${branch}`,
        ]).code;
      },
    };
  }

  test('two clones share the board, and a task is done once its pull request is squashed', () => {
    const { repo, remote, gh, audit, join: addClone } = team();
    expect(repo.exists('work')).toBe(false);
    expect(repo.exists('.github/workflows/workgate.yml')).toBe(true);
    expect(JSON.parse(repo.git('show', 'origin/main:.workgate/config.json'))).toEqual({
      version: 1,
      land: 'pr',
      base: 'origin/main',
    });
    const mate = addClone();

    const { id } = repo.approved();
    const branch = `workgate/${id}`;
    expect(repo.refused(['move', id, 'done'])).toEqual(['not-merged']);
    expect(gh.pulls()).toMatchObject([{ headRefName: branch, baseRefName: 'main' }]);
    expect(repo.git('diff', '--name-only', `origin/main...origin/${branch}`)).toBe('src/greet.js');
    expect(audit(branch)).toBe(0);

    mate.ok(['sync']);
    expect(mate.show(id).state).toBe('review');
    const theirs = mate.task('From the other clone');
    mate.ok(['sync']);

    remote.merge(branch);
    expect(repo.ok(['move', id, 'done']).state).toBe('done');
    expect(repo.ok(['sync'])).toMatchObject({ received: true, sent: true });
    mate.ok(['sync']);
    for (const clone of [repo, mate]) {
      expect(clone.ok(['list']).map((task) => [task.id, task.state])).toEqual([
        [id, 'done'],
        [theirs, 'backlog'],
      ]);
      clone.ok(['gate']);
      clone.ok(['audit']);
      expect(clone.git('status', '--porcelain')).toBe('');
    }
  });

  test('the audit passes only the very change that was approved', () => {
    const { repo, gh, audit } = team();
    const { id, worktree } = repo.submitted();
    const branch = `workgate/${id}`;
    expect(repo.refused(['move', id, 'done'])).toContain('not-reviewed');
    expect(gh.pulls()).toEqual([]);

    repo.ok(['pr', id]);
    expect(audit(branch)).toBe(1);
    repo.verdict(id);
    repo.ok(['sync']);
    expect(audit(branch)).toBe(0);
    repo.commit({ 'src/greet.js': 'slipped in\n' }, worktree);
    repo.git('push', '-q', 'origin', branch);
    expect(audit(branch)).toBe(1);
  });

  test.each(['--squash', '--no-ff'])("a teammate's sync completes a task merged with %s", (how) => {
    const { repo, remote, join: addClone } = team();
    const { id } = repo.approved();
    repo.ok(['pr', id]);
    expect(repo.ok(['sync']).landed).toEqual([]);
    remote.merge(`workgate/${id}`, how);

    expect(addClone().ok(['sync'])).toMatchObject({ landed: [id], held: [] });
    repo.ok(['sync']);
    expect(repo.show(id).state).toBe('done');
    repo.ok(['gate']);
  });

  test('a pull request that was opened by hand completes its task too', () => {
    const { repo, remote, gh } = team();
    const { id } = repo.approved();
    gh.set({ loggedOut: true });
    expect(repo.cli(['move', id, 'done']).stderr).toContain(`workgate/${id} is pushed`);
    expect(repo.ok(['sync']).landed).toEqual([]);
    remote.merge(`workgate/${id}`);
    expect(repo.ok(['sync']).landed).toEqual([id]);
  });

  test('a log line that waits for a commit goes along, also on a task that a teammate moved', () => {
    const { repo, join: addClone } = team();
    const id = repo.task('Shared', '--scope', 'src/**');
    repo.ok(['sync']);
    const mate = addClone();
    repo.ok(['log', id, 'Worth keeping']);
    mate.ok(['move', id, 'ready']);
    mate.ok(['sync']);
    repo.ok(['sync']);
    mate.ok(['sync']);
    expect(mate.cli(['show', id]).stdout).toMatch(/ready[^]*Worth keeping/);
  });

  test('a broken edit and a file that no commit has stay here, and are named', () => {
    const { repo, board, join: addClone } = team();
    const { path } = repo.show(repo.task());
    repo.edit(join(board, path), 'title: ', 'title: [');
    repo.write(join(board, 'work/backlog/idea.md'), '# An idea\n');
    expect(repo.ok(['sync']).unsent).toEqual([path, 'work/backlog/idea.md']);
    addClone().ok(['gate']);
  });

  test('a shallow clone joins the board, and writes none before it has', () => {
    const before = boardRepo(CHECKS);
    const { repo, remote } = team(before);
    repo.task();
    repo.ok(['sync']);
    repo.git('clone', '-q', '--depth=1', `file://${remote.path}`, '../shallow');
    const mate = new Repo(repo.base, join(repo.base, 'shallow')).identify();
    expect(mate.cli(['new', 'Astray', '--json']).codes).toEqual(['no-board']);
    mate.ok(['init']);
    expect(mate.task('Second')).toBe('TASK-002');
    expect(mate.ok(['sync']).sent).toBe(true);
  });

  test('of two tasks with one id, the one whose branch is not pushed is renumbered, in its own clone', () => {
    const { repo, gh, join: addClone } = team();
    const mate = addClone();
    const mine = repo.started('Mine', '--scope', 'mine.js');
    repo.commit({ 'mine.js': '' }, mine.worktree);
    repo.ok(['submit', mine.id]);
    repo.verdict(mine.id);
    const theirs = mate.approved({ 'theirs.js': '' });
    expect(mate.refused(['move', theirs.id, 'done'])).toEqual(['not-merged']);
    repo.ok(['sync']);
    mate.ok(['sync']);

    expect(mate.cli(['doctor', '--fix']).text).toContain('is in another clone');
    expect(repo.cli(['doctor', '--fix']).text).toContain('renumber TASK-001-mine.md to TASK-002');
    expect(repo.refused(['move', 'TASK-002', 'done'])).toEqual(['not-merged']);
    repo.git('fetch', '-q');
    expect(
      gh
        .pulls()
        .map(({ headRefName }) => repo.git('diff', '--name-only', `origin/main...origin/${headRefName}`))
        .sort(),
    ).toEqual(['mine.js', 'theirs.js']);
  });

  test("without the board's worktree, commands refuse the copy on main until init brings it back", () => {
    const before = boardRepo(CHECKS);
    before.task('Old');
    const { repo, board } = team(before);
    repo.task('New');
    const head = repo.git('rev-parse', 'HEAD');
    rmSync(board, { recursive: true });
    for (const args of [['list'], ['new', 'Astray']])
      expect(repo.cli([...args, '--json']).codes).toEqual(['no-board']);
    expect(repo.git('rev-parse', 'HEAD')).toBe(head);
    repo.ok(['init']);
    expect(repo.ok(['list'])).toHaveLength(2);

    repo.ok(['log', '2', 'Not committed']);
    renameSync(repo.root, join(repo.base, 'renamed'));
    const renamed = new Repo(repo.base, join(repo.base, 'renamed'));
    expect(renamed.cli(['list', '--json']).codes).toEqual(['no-board']);
    renamed.ok(['init']);
    expect(renamed.cli(['show', '2']).stdout).toContain('Not committed');
  });

  test('a conflict between two boards is a refusal that changes nothing', () => {
    const { repo, board, join: addClone } = team();
    const id = repo.task('Shared', '--scope', 'src/**');
    repo.ok(['sync']);
    const mate = addClone();
    mate.ok(['move', id, 'ready']);
    mate.ok(['sync']);
    repo.ok(['move', id, 'active']);

    const head = repo.git('-C', board, 'rev-parse', 'HEAD');
    expect(repo.refused(['sync'])).toEqual(['board-conflict']);
    expect([repo.git('-C', board, 'rev-parse', 'HEAD'), repo.git('-C', board, 'status', '-s')]).toEqual([
      head,
      '',
    ]);
  });

  test('a board that was on main moves over with its tasks and their proof', () => {
    const before = boardRepo(CHECKS);
    const { id } = before.approved();
    before.ok(['move', id, 'done']);
    const { repo, board } = team(before);
    expect(repo.show(id).state).toBe('done');
    expect(repo.git('-C', board, 'status', '--porcelain')).toBe('');
    repo.ok(['gate']);
    repo.ok(['audit']);
    expect(repo.ok(['init'])).toMatchObject({ board: 'refreshed', created: [], updated: [] });
  });
});
