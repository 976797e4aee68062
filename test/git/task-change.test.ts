import { describe, expect, it } from 'vitest';
import { commitChange, taskChange } from '../../src/actions/task-change.ts';
import { readTimeline } from '../../src/actions/timeline.ts';
import { loadBoard } from '../../src/host/board-files.ts';
import { openWorkspace } from '../../src/host/workspace.ts';
import { boardRepo, type Repo } from '../support/repo.ts';

const CHECKS = { checks: [{ name: 'test', run: 'git --version' }] };
const added = (after: string) => ({ before: undefined, after });

function changeOf(repo: Repo, id: string, sinceLastRound = false) {
  const ws = openWorkspace(repo.root);
  return taskChange(ws, loadBoard(ws).get(id), sinceLastRound);
}

describe("a task's change", () => {
  it('pairs a rename, and lists uncommitted work and findings', async () => {
    const repo = boardRepo(CHECKS, { 'src/old.js': 'the same text\n', 'src/gone.js': 'other\n' });
    const files = {
      'src/old.js': null,
      'src/new.js': 'the same text\n',
      'src/gone.js': null,
      'notes.md': 'x\n',
    };
    const { id, worktree } = repo.submitted(files, '--scope', 'src/**');
    repo.write(repo.path(worktree, 'src/draft.js'), 'draft\n');
    expect(await changeOf(repo, id)).toMatchObject({
      files: [
        added('notes.md'),
        { before: 'src/gone.js', after: undefined },
        { before: 'src/old.js', after: 'src/new.js' },
      ],
      uncommitted: [{ path: 'src/draft.js', file: repo.path(worktree, 'src/draft.js') }],
      findings: [{ source: 'scope', file: 'notes.md' }],
    });
  });

  it('since the last round leaves out what a merge of the base brought, before and after landing', async () => {
    const repo = boardRepo(CHECKS);
    const { id, worktree } = repo.submitted({ 'src/a.js': 'one\n', 'src/b.js': 'two\n' });
    repo.verdict(id, 'changes-requested');
    expect(await changeOf(repo, id, true)).toMatchObject({ reasons: [{ code: 'no-earlier-round' }] });

    repo.commit({ 'elsewhere.js': 'not the task\n' });
    repo.git('-C', worktree, 'merge', '-q', '--no-edit', 'main');
    repo.commit({ 'src/b.js': 'three\n' }, worktree);
    const since = { files: [{ before: 'src/b.js', after: 'src/b.js' }] };
    expect(await changeOf(repo, id, true)).toMatchObject(since);

    repo.verdict(id);
    repo.ok(['move', id, 'done']);
    expect(await changeOf(repo, id, true)).toMatchObject(since);
  });

  it('is refused for a commit that the clone lacks', async () => {
    const { git } = openWorkspace(boardRepo().root);
    expect(await commitChange(git, 'f'.repeat(40))).toMatchObject({ reasons: [{ code: 'no-commit' }] });
  });
});

it('a landed task keeps its change and its timeline, also in a clone without its branch', async () => {
  const repo = boardRepo(CHECKS);
  const { id } = repo.approved({ 'src/a.js': 'one\n' });
  repo.ok(['move', id, 'done']);
  const landing = repo.git('rev-parse', 'HEAD');
  repo.commit({ 'src/a.js': 'later\n' });

  const steps = await readTimeline(openWorkspace(repo.root), id);
  const kinds = [
    'created',
    'spec-approved',
    'started',
    'commit',
    'checked',
    'submitted',
    'reviewed',
    'landed',
  ];
  expect(steps.map(({ kind }) => kind).filter((kind) => kind !== 'moved')).toEqual(kinds);

  const clone = repo.clone('clone', `file://${repo.root}`);
  expect(await changeOf(clone, id)).toMatchObject({ commit: landing, files: [added('src/a.js')] });
  const theirs = await readTimeline(openWorkspace(clone.root), id);
  expect(theirs.find(({ kind }) => kind === 'landed')?.commit).toBe(landing);
});
