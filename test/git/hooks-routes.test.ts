import { basename } from 'node:path';
import { describe, expect, test } from 'vitest';
import {
  arm,
  armedRepo,
  commitUnhooked,
  gitMove,
  head,
  landed,
  NO_HOOKS,
  refusedCommit,
  refusedGit,
} from '../support/armed';
import { AS_AGENT, boardRepo, ONE_CHECK, type Repo } from '../support/repo';

const UNREVIEWED = 'has not been reviewed';

/** Two branches off main: `bad` moves an unreviewed task to done, and `good` holds a landing. */
function forked() {
  const repo = armedRepo();
  const unreviewed = repo.task('Unreviewed');
  const { commit } = landed(repo);
  repo.git('branch', 'good', commit);
  repo.git('reset', '-q', '--hard', 'HEAD^');
  repo.git('switch', '-qc', 'bad');
  gitMove(repo, unreviewed);
  commitUnhooked(repo);
  repo.git('switch', '-q', 'main');
  return repo;
}

/** Runs the command that a refusal offers as the way back. */
function goBack(repo: Repo, said: string) {
  const [, command] = /To get back, run `git (.+?)`/.exec(said) ?? [];
  if (command !== undefined) repo.git(...command.split(' '));
  expect(repo.git('status', '--porcelain')).toBe('');
}

describe('routes onto the base', () => {
  test('each route that uses the checkout is refused, says how to get back, and takes a landing', () => {
    const repo = forked();
    const start = head(repo);
    const routes = [
      ['merge', '--ff-only'],
      ['merge', '--no-ff', '--no-verify', '--no-edit'],
      ['cherry-pick'],
      ['rebase'],
      ['reset', '--hard'],
      ['pull', '--ff-only', '.'],
    ];
    for (const route of routes) {
      goBack(repo, refusedGit(repo, [...route, 'bad'], UNREVIEWED));
      expect(repo.git('branch', '--show-current'), route.join(' ')).toBe('main');

      repo.git(...route, 'good');
      expect(repo.read('src/greet.js')).toBe('hello\n');
      repo.git('reset', '-q', '--hard', start);
    }
  });

  test('each route that moves the ref from elsewhere is refused, and takes a landing', () => {
    const repo = forked();
    const start = head(repo);
    repo.git('switch', '-q', '--detach');
    const routes = [
      (from: string) => ['update-ref', 'refs/heads/main', from],
      (from: string) => ['branch', '-f', 'main', from],
      (from: string) => ['fetch', '.', `${from}:main`],
      (from: string) => ['push', '.', `${from}:main`],
    ];
    for (const route of routes) {
      refusedGit(repo, route('bad'), UNREVIEWED);
      repo.git(...route('good'));
      expect(head(repo, 'main')).toBe(head(repo, 'good'));
      repo.git('branch', '-f', 'main', start);
    }

    const others = Array.from({ length: 50 }, (_, index) => `update refs/heads/a${index} bad\n`).join('');
    refusedGit(repo, ['update-ref', '--stdin'], UNREVIEWED, {
      input: `${others}update refs/heads/main bad\n`,
    });

    repo.git('branch', '-D', 'main');
    expect(repo.run(['git', 'branch', 'main', 'bad']).text).toContain(UNREVIEWED);
    repo.git('branch', 'main', 'good');
  });

  test("a task's worktree cannot move the base either", () => {
    const repo = forked();
    const { worktree } = repo.started('Other');
    refusedGit(repo, ['update-ref', 'refs/heads/main', 'bad'], UNREVIEWED, { cwd: worktree });
  });

  test('the routes that git shows to no hook are named by audit', () => {
    const repo = forked();
    const [start, bad] = [head(repo), head(repo, 'bad')];
    repo.git('switch', '-q', '--detach');
    for (const route of [
      ['branch', '-C', 'bad', 'main'],
      [...NO_HOOKS, 'branch', '-f', 'main', 'bad'],
      ['branch', '-M', 'bad', 'main'],
    ]) {
      repo.git(...route);
      const audit = repo.cli(['audit', 'main', '--json']);
      expect(audit.json.violations).toMatchObject([{ task: 'TASK-001', commit: bad }]);
      repo.git('branch', '-f', 'main', start);
      repo.ok(['audit', 'main']);
    }
  });

  test('a base with another name is guarded, and a feature branch is not', () => {
    const repo = boardRepo({});
    repo.git('switch', '-qc', 'trunk');
    arm(repo);
    gitMove(repo, repo.task());
    expect(repo.run(['git', 'commit', '--no-verify', '-m', 'Try']).text).toContain('refuses to move trunk');
    repo.git('switch', '-qc', 'feature');
    expect(repo.run(['git', 'commit', '-m', 'Try']).text).toContain(UNREVIEWED);
    repo.git('commit', '--no-verify', '-qm', 'Try');
  });
});

describe('ways of dressing up a move', () => {
  test('an unreviewed task does not get into done under any name', () => {
    const repo = armedRepo();
    const { id } = repo.submitted();
    const { path } = repo.show(id);
    const text = repo.read(path);
    const approvedLooking = text
      .replace('- [ ] it works', '- [x] it works')
      .replace('## Verdict', '## Verdict\n\napprove');

    for (const to of [
      undefined,
      `work/done/2027/${basename(path)}`,
      'work/done/renamed.md',
      'work/done/任务 "x".MD',
      `work/Done/${basename(path)}`,
      `WORK/done/${basename(path)}`,
    ]) {
      gitMove(repo, id, to);
      refusedCommit(repo, UNREVIEWED);
    }
    repo.write(`work/done/${basename(path)}`, text);
    refusedCommit(repo, UNREVIEWED);
    repo.write(gitMove(repo, id), approvedLooking);
    refusedCommit(repo, 'A typed approval does not count');
    repo.write(gitMove(repo, id, 'work/done/TASK-900-new.md'), approvedLooking.replace(id, 'TASK-900'));
    refusedCommit(repo, 'A typed approval does not count');
    repo.write(gitMove(repo, id), text.replace('id:', 'id: [broken'));
    refusedCommit(repo, 'Mend the file');

    repo.write('work/done/README.md', 'Finished tasks.\n');
    gitMove(repo, id, `work/active/${basename(path)}`);
    repo.git('add', '-A');
    repo.git('commit', '-qm', 'Move it back, and explain the folder');
  });

  test('what is staged is judged, however it got there and whatever is on disk', () => {
    const repo = armedRepo();
    const id = repo.task();
    const { path } = repo.show(id);
    const done = gitMove(repo, id);
    refusedGit(repo, ['commit', '--amend', '--no-edit'], UNREVIEWED);
    refusedGit(repo, ['commit', '--amend', '--no-edit', '--no-verify'], UNREVIEWED);
    refusedGit(repo, ['commit', '-am', 'All'], 'Workgate refuses this commit');
    refusedGit(repo, ['commit', '-m', 'Only', '--', done, path], 'Workgate refuses this commit');

    repo.write('src/a.js', 'a\n');
    repo.git('add', 'src/a.js');
    repo.git('commit', '-qm', 'Only the code', '--', 'src/a.js');
    repo.run(['mv', done, path]);
    refusedGit(repo, ['commit', '-m', 'Staged, though moved back on disk'], UNREVIEWED);
  });

  test('a link in the place of the done folder is refused', () => {
    const repo = armedRepo();
    repo.task();
    repo.run(['rm', '-rf', 'work/done']);
    repo.run(['ln', '-s', 'backlog', 'work/done']);
    refusedCommit(repo, 'work/done is not a folder');
  });

  test('an approved task moves by hand only once its code is in the base', () => {
    const repo = armedRepo();
    const { id, worktree } = repo.approved();
    gitMove(repo, id);
    refusedCommit(repo, 'Moving the file does not land it');

    repo.git('merge', '-q', '--no-edit', `workgate/${id}`);
    const merged = head(repo);
    gitMove(repo, id);
    repo.git('commit', '-qm', 'Done');
    expect(repo.ok(['audit']).proved).toMatchObject([{ task: id }]);

    repo.git('reset', '-q', '--hard', merged);
    repo.commit({ 'src/greet.js': 'changed after the review\n' }, worktree);
    repo.git('merge', '-q', '--no-edit', `workgate/${id}`);
    gitMove(repo, id);
    refusedCommit(repo, 'stale');
  });

  test('the config and the validator that the commit brings do not judge it', () => {
    const repo = armedRepo(ONE_CHECK);
    const { id } = repo.approved();
    repo.commit({ 'src/other.js': 'so that the merged result is a new tree\n' });
    repo.git('merge', '-q', '--no-edit', `workgate/${id}`);
    gitMove(repo, id);
    repo.write('.workgate/config.json', '{ "version": 1 }');
    repo.write('.workgate/bin/workgate.cjs', 'process.stdout.write("pass")');
    refusedCommit(repo, 'The check "test" has not run');
    repo.ok(['move', id, 'done']);
  });

  test('a landing can be reworded, but not given other code or squashed', () => {
    const repo = armedRepo();
    const start = head(repo);
    landed(repo);
    repo.git('commit', '-q', '--amend', '-m', 'Better words');

    repo.write('src/greet.js', 'smuggled\n');
    refusedGit(repo, ['commit', '-a', '--amend', '--no-edit'], 'not the one in the receipt');
    repo.git('reset', '-q', '--soft', start);
    repo.git('add', '-A');
    refusedGit(repo, ['commit', '-m', 'Squash'], 'not the one in the receipt');
  });

  test('a copy of a landed task does not ride on its receipt', () => {
    const repo = armedRepo();
    const { id, path } = landed(repo);
    repo.write(`work/done/${id}-copy.md`, repo.read(path));
    refusedCommit(repo, `has the id ${id} too`);
  });

  test('a refusal shown to an agent suggests nothing that is for a person', () => {
    const repo = armedRepo();
    const { id } = repo.submitted();
    gitMove(repo, id);
    expect(refusedGit(repo, ['commit', '-m', 'Done'], UNREVIEWED)).toContain('workgate verdict');
    const said = refusedGit(repo, ['commit', '-m', 'Done'], `workgate submit ${id}`, AS_AGENT);
    expect(said).not.toMatch(/workgate (verdict|attest|override|accept)/);
  });
});

describe('records', () => {
  test('a ledger only grows, by records that verify', () => {
    const repo = armedRepo();
    const { id } = repo.submitted();
    repo.verdict(id, 'changes-requested');
    const path = `.workgate/ledger/${id}.jsonl`;
    const lines = repo.read(path).trimEnd().split('\n');
    const rejection = lines.findIndex((line) => line.includes('changes-requested'));

    repo.write(path, `${lines.slice(0, rejection).join('\n')}\n`);
    refusedCommit(repo, 'A ledger only grows');
    repo.edit(path, 'changes-requested', 'approve');
    refusedCommit(repo, 'does not match its digest');
    repo.write(path, `${[...lines, JSON.stringify({ type: 'reviewed', verdict: 'approve' })].join('\n')}\n`);
    refusedCommit(repo, 'not a record that Workgate wrote');
    repo.git('rm', '-rq', '.workgate');
    refusedCommit(repo, 'A ledger only grows');

    repo.git('rm', '-q', repo.show(id).path);
    repo.git('commit', '-qm', 'Drop the task, and keep its ledger');
  });

  test("a merge may not leave out one side's records", () => {
    const repo = armedRepo();
    const id = repo.task();
    repo.git('switch', '-qc', 'side');
    repo.ok(['approve', id]);
    repo.git('switch', '-q', 'main');
    repo.commit({ 'work/notes.txt': 'A note.\n' });
    repo.git('switch', '-qc', 'ours');
    repo.git('merge', '-q', '--no-edit', '-s', 'ours', 'main');
    repo.git('switch', '-q', 'side');
    repo.git(...NO_HOOKS, 'merge', '-q', '--no-ff', '--no-commit', 'main');
    repo.git('checkout', 'main', '--', `.workgate/ledger/${id}.jsonl`);
    refusedGit(repo, ['commit', '--no-edit'], 'A ledger only grows');
    repo.git('checkout', 'HEAD', '--', `.workgate/ledger/${id}.jsonl`);
    repo.git('commit', '-q', '--no-edit');
    repo.git('fetch', '-q', '.', 'side:main');
  });

  test('the spec and criteria of a task in done are fixed, and the rest of its file is not', () => {
    const repo = armedRepo();
    const { id, path } = landed(repo);
    for (const to of ['- [x] it mostly works', '- [ ] it works', '- [x] it works\n- [x] and more']) {
      repo.edit(path, '- [x] it works', to);
      refusedCommit(repo, 'changed while it is in done');
    }
    repo.edit(path, '- [x] it works', '* [X] it works');
    repo.write(path, `${repo.read(path)}\n- A later note.\n`);
    repo.git('commit', '-qam', 'Reformat, and add to the log');
    gitMove(repo, id, `work/done/archive/${id}-other-words.md`);
    repo.git('commit', '-qm', 'Archive');
    repo.ok(['audit']);
  });
});
