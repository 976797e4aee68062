import { expect, test } from 'vitest';
import { boardRepo } from '../support/repo';

const CHECK = { checks: [{ name: 'library', run: '! grep -rqs BROKEN lib' }] };

test('checks see the files that a sparse checkout leaves out', () => {
  const repo = boardRepo(CHECK, { 'src/a': '', 'lib/b': 'BROKEN' });
  repo.git('sparse-checkout', 'set', 'src', 'work', '.workgate');
  const { id, worktree } = repo.started();
  repo.write(`${worktree}/src/a`, 'changed');
  expect(repo.refused(['submit', id])).toEqual(['check-failed']);

  repo.git('-C', worktree, 'sparse-checkout', 'add', 'lib');
  repo.write(`${worktree}/lib/b`, 'mended');
  repo.ok(['submit', id]);
  repo.verdict(id);
  repo.ok(['move', id, 'done']);
  expect([repo.git('show', 'main:lib/b'), repo.exists('lib'), repo.git('status', '--porcelain')]).toEqual([
    'mended',
    false,
    '',
  ]);
});

test('a sparse checkout that leaves the config out is refused, with advice that works', () => {
  const repo = boardRepo(CHECK);
  const id = repo.task();
  repo.git('sparse-checkout', 'set', 'work');
  for (const args of [['gate', id], ['move', id, 'ready'], ['init']])
    expect(repo.cli([...args, '--json']).codes).toEqual(['sparse-board']);
  const [, advice] = /`(git [^`]+)`/.exec(repo.cli(['list']).stderr);
  repo.run(advice.split(' '));
  repo.ok(['move', id, 'ready']);
});
