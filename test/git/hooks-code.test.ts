import { describe, expect, test } from 'vitest';
import { armedRepo, head, landed, refusedCommit, refusedGit, withTeammate } from '../support/armed';
import { AS_AGENT } from '../support/repo';

describe('an agent that Workgate launched', () => {
  test('commits on its branch, and cannot put that on the base', () => {
    const repo = armedRepo();
    const { id, worktree } = repo.started();
    const there = { ...AS_AGENT, cwd: worktree };
    repo.write(`${worktree}/src/a.js`, 'a\n');
    repo.run(['git', 'add', '-A'], there);
    expect(repo.run(['git', 'commit', '-m', 'Work'], there).code).toBe(0);

    const why = 'cannot change the code on main';
    refusedGit(repo, ['update-ref', 'refs/heads/main', 'HEAD'], why, there);
    refusedGit(repo, ['merge', '--no-edit', `workgate/${id}`], why, AS_AGENT);
    repo.git('reset', '-q', '--hard');
    repo.write('README.md', 'straight onto main\n');
    refusedGit(repo, ['commit', '-am', 'Work'], why, AS_AGENT);
    repo.git('commit', '-qam', 'A person may');
    refusedGit(repo, ['reset', '--soft', 'HEAD^'], why, AS_AGENT);
  });

  test("commits a task's file, but not Workgate's settings", () => {
    const repo = armedRepo();
    const { path } = repo.show(repo.task());
    repo.write(path, `${repo.read(path)}\n- A note.\n`);
    expect(repo.run(['git', 'commit', '-am', 'Note'], AS_AGENT).code).toBe(0);

    repo.write('.workgate/config.json', '{ "version": 1, "autoLand": true }');
    refusedGit(repo, ['commit', '-am', 'Loosen'], "cannot change Workgate's settings", AS_AGENT);
    refusedGit(repo, ['commit', '-nam', 'Loosen'], "cannot change Workgate's settings", AS_AGENT);
  });
});

test("a task's branch carries no board files, but merges a base that changed them", () => {
  const repo = armedRepo();
  const { worktree } = repo.started();
  const there = { cwd: worktree };
  repo.commit({ 'src/a.js': 'a\n', 'README.md': 'mine\n' }, worktree);
  repo.write(`${worktree}/work/ROADMAP.md`, 'edited\n');
  const said = refusedGit(repo, ['commit', '-am', 'Board'], 'carries no board files', there);

  repo.git('-C', worktree, 'commit', '-qnam', 'Board, past the hook');
  repo.git('-C', worktree, ...(/`git (restore .+?)`/.exec(said)?.[1] ?? '').split(' '));
  repo.git('-C', worktree, 'commit', '-qm', 'Take it out again');

  landed(repo, { 'README.md': 'theirs\n' });
  expect(repo.run(['git', 'merge', 'main'], there).text).toContain('CONFLICT');
  repo.commit({ 'README.md': 'both\n' }, worktree);
});

describe('paired changes', () => {
  const pairedChanges = [
    { when: 'services/*/**/migrations/*.sql', require: 'services/*/**/README.md' },
    { when: 'api/{v1,v2}/*.yaml', require: 'docs/api.md' },
  ];

  test('need their partner in the same service, in a commit or its amendment', () => {
    const repo = armedRepo({ pairedChanges });
    repo.write('services/pets/migrations/1.sql', 'create\n');
    repo.write('services/owners/README.md', 'the wrong service\n');
    refusedCommit(repo, 'nothing that matches services/pets/**/README.md');
    repo.write('api/v2/pets.yaml', 'paths\n');
    refusedCommit(repo, 'docs/api.md');

    repo.commit({ 'services/pets/migrations/1.sql': 'create\n', 'services/pets/README.md': 'model\n' });
    repo.write('services/pets/migrations/1.sql', 'create better\n');
    repo.git('commit', '-qa', '--amend', '--no-edit');
    repo.write('services/pets/migrations/1.sql', 'alone\n');
    refusedGit(repo, ['commit', '-am', 'Alone'], 'nothing that matches');
  });

  test('are not satisfied by deleting the partner, unless the other goes too', () => {
    const [migration, model] = ['services/pets/migrations/1.sql', 'services/pets/README.md'];
    const repo = armedRepo({ pairedChanges }, { [migration]: 'create\n', [model]: 'model\n' });
    repo.write(migration, 'alter\n');
    repo.git('rm', '-q', model);
    refusedCommit(repo, 'nothing that matches');
    repo.commit({ [migration]: null, [model]: null });
  });

  test("count over a task's whole branch, under the board's config", () => {
    const repo = armedRepo();
    const { worktree } = repo.started();
    repo.configure({ pairedChanges });
    repo.write(`${worktree}/services/pets/migrations/1.sql`, 'create\n');
    repo.git('-C', worktree, 'add', '-A');
    refusedGit(repo, ['commit', '-m', 'Alone'], 'nothing that matches', { cwd: worktree });
    repo.commit({ 'services/pets/README.md': 'model\n' }, worktree);
    repo.commit({ 'services/pets/migrations/1.sql': 'create better\n' }, worktree);
  });
});

describe('landingsOnly', () => {
  test('takes landings, their reverts and board commits, and no other code', () => {
    const repo = armedRepo();
    repo.configure({ landingsOnly: true });
    const { commit } = landed(repo);
    repo.git('reset', '-q', '--hard', 'HEAD^');
    repo.git('merge', '-q', '--ff-only', commit);
    repo.git('revert', '--no-edit', commit);
    repo.commit({ 'work/notes.txt': 'A note.\n' });

    repo.write('README.md', 'straight onto main\n');
    refusedGit(repo, ['commit', '-am', 'Code'], 'takes only landings');
    repo.write('.workgate/config.json', '{ "version": 1 }');
    refusedGit(repo, ['commit', '-am', 'Code, and the option off'], 'takes only landings');
    repo.git('switch', '-qc', 'feature');
    repo.git('commit', '-qm', 'Code', '--', 'README.md');
    refusedGit(repo, ['fetch', '.', 'feature:main'], 'takes only landings');
  });

  test("merges a teammate's work on the same file, unless the merge adds code of its own", () => {
    const lines = 'one\ntwo\nthree\nfour\nfive\nsix\nseven\neight\n';
    const repo = armedRepo({}, { 'shared.txt': lines });
    repo.configure({ landingsOnly: true });
    const teammate = withTeammate(repo);
    teammate.commit({ 'shared.txt': lines.replace('one', 'won') });
    teammate.git('push', '-q');
    landed(repo, { 'shared.txt': lines.replace('eight', 'ate') });
    const before = head(repo);

    for (const how of ['--rebase', '--no-rebase']) {
      repo.git('pull', '-q', '--no-edit', how);
      repo.git('reset', '-q', '--hard', before);
    }
    repo.git('merge', '-q', '--no-commit', 'origin/main');
    repo.write('README.md', 'slipped into the merge\n');
    expect(refusedGit(repo, ['commit', '-a', '--no-edit'], 'takes only landings')).not.toContain(
      'shared.txt',
    );
  });
});

test('a launched agent cannot take back a rejection, and a person can', () => {
  const repo = armedRepo();
  const { id } = repo.submitted();
  repo.verdict(id, 'changes-requested');
  for (const args of [
    ['reset', '--soft', 'HEAD^'],
    ['revert', '--no-edit', 'HEAD'],
  ])
    refusedGit(repo, args, 'cannot take records out', AS_AGENT);
  repo.git('reset', '-q', '--hard');
  repo.git('revert', '--no-edit', 'HEAD');
  expect(repo.refused(['gate', id])).toContain('not-reviewed');
});
