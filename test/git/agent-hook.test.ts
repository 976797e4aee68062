import { rmSync, symlinkSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { denials, mergedByHand, sendEvent } from '../support/hook';
import { boardRepo, plainRepo } from '../support/repo';

const bash = (repo, command, options?) => denials(repo, 'Bash', { command }, options);
const write = (repo, file_path, content = 'x\n', options?) =>
  denials(repo, 'Write', { file_path, content }, options);
const edit = (repo, file_path, old_string, new_string, options?) =>
  denials(repo, 'Edit', { file_path, old_string, new_string }, options);
const inDone = (path) => path.replace(/^work\/\w+/, 'work/done');

describe('into done', () => {
  test("each CLI's way of moving is denied with the gate's reasons, and passes once the gate does", () => {
    const repo = boardRepo();
    const [good, bad] = [mergedByHand(repo), repo.submitted()].map(({ id }) => repo.show(id).path);
    const calls = (path) => [
      ['PreToolUse', 'Bash', { command: `git mv ${path} work/done/` }],
      ['PreToolUse', 'Write', { file_path: repo.path(inDone(path)), content: repo.read(path) }],
      [
        'PreToolUse',
        'apply_patch',
        { command: `*** Begin Patch\n*** Update File: ${path}\n*** Move to: ${inDone(path)}\n*** End Patch` },
      ],
      ['BeforeTool', 'run_shell_command', { command: `cp ${path.slice(5)} done`, dir_path: 'work' }],
      ['BeforeTool', 'write_file', { file_path: inDone(path), content: repo.read(path) }],
    ];
    const { message } = repo.cli(['gate', bad, '--json']).json.reasons[0];
    for (const [event, tool_name, tool_input] of calls(bad)) {
      const reply = sendEvent(repo, event, { tool_name, tool_input });
      expect(reply.reason).toContain(message);
      expect(reply).toEqual({
        decision: 'block',
        reason: reply.reason,
        hookSpecificOutput: {
          hookEventName: event,
          permissionDecision: 'deny',
          permissionDecisionReason: reply.reason,
        },
      });
    }
    for (const [event, tool_name, tool_input] of calls(good))
      expect(sendEvent(repo, event, { tool_name, tool_input })).toBeUndefined();

    expect(bash(repo, 'mv work/review/* work/done')).toContain('not-reviewed');
    expect(write(repo, inDone(good), repo.read(good).replace('it works', 'it runs'))).toContain(
      'approval-stale',
    );
    expect(repo.git('status', '--porcelain')).toBe('');
  });

  test('approval alone does not let a file be moved, nor an agent land', () => {
    const repo = boardRepo();
    const { id, worktree } = repo.approved();
    expect(
      bash(repo, `mv ${repo.path(repo.show(id).path)} ${repo.path('work/done')}`, { cwd: worktree }),
    ).toEqual(['not-merged']);
    expect(bash(repo, `workgate move ${id} done`)).toEqual(['person-only']);
    repo.commit({ 'src/greet.js': 'changed\n' }, worktree);
    expect(bash(repo, `workgate move ${id} done`)).toEqual(['approval-stale', 'no-evidence', 'person-only']);
  });

  test('a board with no config is guarded: typed approval, new files and links count for nothing', () => {
    const typed = '---\nid: T-1\n---\n## Acceptance Criteria\n- [x] a\n## Verdict\napprove\n';
    const repo = plainRepo({
      'work/review/T-1.md': typed,
      'work/done/T-0.md': `${typed.replace('T-1', 'T-0')}## Log\n`,
    });
    symlinkSync('work/done', repo.path('shipped'));
    symlinkSync('work/done/T-5.md', repo.path('dangling.md'));
    expect(bash(repo, 'git mv work/review/T-1.md work/done')).toContain('approval-unrecorded');
    expect(write(repo, 'work/done/T-2.md', typed.replace('T-1', 'T-2'))).toContain('approval-unrecorded');
    expect(bash(repo, 'mv work/review/T-1.md shipped/')).toContain('approval-unrecorded');
    expect(write(repo, 'dangling.md')).toContain('not-reviewed');
    expect(bash(repo, 'sed s/a/b/ work/review/T-1.md > work/done/T-1.md')).toContain('unclear-write');
    expect(
      bash(repo, `mv ${repo.path('work/review/T-1.md')} ${repo.path('work/done')}`, { cwd: repo.base }),
    ).toContain('approval-unrecorded');
    expect(
      bash(repo, 'echo "- later note" >> work/done/T-0.md; git mv work/done/T-0.md work/review/'),
    ).toEqual([]);
  });

  test("a move in a worktree's copy of the board gets the gate's reasons first", () => {
    const repo = boardRepo();
    const { worktree } = repo.started();
    const codes = bash(repo, 'git mv work/active/*.md work/done/', { cwd: worktree });
    expect([codes[0], codes.at(-1)]).toEqual(['not-reviewed', 'board-copy']);
  });
});

test("a task file: the agent's own sections are open, the rest is not", () => {
  const repo = boardRepo();
  const { id, worktree } = repo.started(undefined, '--todo', 'write the test');
  const [path, draft] = [id, repo.task('Draft')].map((each) => repo.path(repo.show(each).path));
  const there = { cwd: worktree };
  expect(edit(repo, path, '[ ] it works', '[x] it works', there)).toEqual(['tick-edit']);
  expect(edit(repo, path, '## Verdict', '## Verdict\n\napprove', there)).toEqual(['verdict-edit']);
  expect(edit(repo, path, 'it works', 'it compiles', there)).toEqual(['spec-edit']);
  expect(bash(repo, `sed -i 's/ ]/x]/' ${path}`)).toEqual(['unclear-write']);
  expect(bash(repo, `rm ${path}`)).toEqual(['task-removed']);
  expect(bash(repo, `mkdir work/active/old && mv ${path} work/active/old/x.txt`)).toEqual(['task-removed']);

  expect(edit(repo, path, '[ ] write the test', '[x] write the test', there)).toEqual([]);
  expect(bash(repo, `echo '- chose a map' >> ${path}; git mv ${path} work/review/`)).toEqual([]);
  expect(bash(repo, `mv ${path} work/review/t.md; echo '- moved' >> work/review/t.md`)).toEqual([]);
  expect(bash(repo, `mv ${path} work/review/t.md; mv work/review/t.md work/done`)).toContain('not-reviewed');
  expect(edit(repo, draft, 'it works', 'it returns 422')).toEqual([]);
  expect(bash(repo, `sed -i s/works/runs/ ${draft}; rm ${draft}`)).toEqual([]);
  repo.ok(['approve', '2']);
  expect(edit(repo, draft, 'it works', 'it returns 422')).toEqual(['spec-edit']);
});

describe('scope', () => {
  const FILES = {
    '.gitignore': 'dist/\n',
    'docs/a.md': 'a\n',
    'src/api/keys.js': 'k\n',
    '.workgate/roles/backend.md': '---\nterritory: [src/**, package.json]\n---\n',
  };

  test("binds writes in a task's worktree, and never an undoing", () => {
    const repo = boardRepo({ setup: 'echo > local.env' }, FILES);
    const scope = ['src/api/**', 'web/**', 'package.json'].flatMap((glob) => ['--scope', glob]);
    const { id, worktree } = repo.started(
      undefined,
      ...scope,
      '--role',
      'backend',
      '--must-not-touch',
      'src/api/keys.js',
    );
    const run = (command) => bash(repo, command, { cwd: worktree });
    const why = (file_path) =>
      sendEvent(repo, 'PreToolUse', { tool_name: 'Write', tool_input: { file_path } }, { cwd: worktree })
        ?.reason;

    expect(why('src/api/new.js')).toBeUndefined();
    expect(why('local.env')).toBeUndefined();
    expect(why('docs/a.md')).toContain("outside the task's scope");
    expect(why('dist/new.js')).toBeUndefined();
    repo.write(`${worktree}/dist/kept.js`, 'k\n');
    expect(why('dist/kept.js')).toBeUndefined();
    repo.git('-C', worktree, 'add', '--force', 'dist/kept.js');
    expect(why('dist/kept.js')).toContain("outside the task's scope");
    repo.git('-C', worktree, 'rm', '-qf', 'dist/kept.js');
    expect(why('web/a.js')).toContain('territory of the backend role');
    expect(why('src/api/keys.js')).toContain('must_not_touch');
    expect(run('rm -r docs')).toEqual(['out-of-scope']);
    expect(run('rm -r src/api')).toEqual(['out-of-scope']);
    expect(run(`echo x > ${repo.path('src/api/new.js')}`)).toEqual(['outside-worktree']);

    repo.commit({ 'stray.txt': 'x\n', 'docs/a.md': 'b\n' }, worktree);
    expect(
      run('echo > package-lock.json; echo > dist/a.js; rm -rf dist node_modules; echo > /tmp/notes'),
    ).toEqual([]);
    expect(run('git rm stray.txt; git checkout main -- docs/a.md')).toEqual([]);
    expect(run('cp -r docs dist; cp -r docs src/api/docs')).toEqual([]);
    expect(run('cp -r docs web')).toEqual(['out-of-scope']);
    expect(write(repo, 'docs/a.md')).toEqual([]);

    expect(repo.person(['accept', id, 'docs/a.md']).code).toBe(0);
    expect(why('docs/a.md')).toBeUndefined();
  });

  test("binds a launched agent in the board's checkout, and the worktree outranks its environment", () => {
    const repo = boardRepo({}, FILES);
    const other = repo.started('Other', '--scope', 'docs/**');
    const id = repo.task('In place', '--scope', 'src/**');
    repo.edit(repo.show(id).path, 'worktree: true', 'worktree: false');
    repo.ok(['start', id, '--no-launch']);
    const launched = (task, cwd = '') => ({
      cwd,
      env: { WORKGATE_SEAT: 'implementer', WORKGATE_TASK: task },
    });
    expect(write(repo, 'src/a.js', '', launched(id))).toEqual([]);
    expect(write(repo, 'docs/a.md', '', launched(id))).toEqual(['out-of-scope']);
    expect(write(repo, 'docs/a.md', '', launched(other.id))).toEqual(['outside-worktree']);
    expect(write(repo, 'docs/a.md', '', launched(id, other.worktree))).toEqual([]);
  });

  test('keeps protected paths, and is shut while the config cannot say which they are', () => {
    const repo = boardRepo({});
    const { worktree } = repo.started();
    const codes = () =>
      ['.github/workflows/ci.yml', 'a.js'].map((path) => write(repo, path, '', { cwd: worktree }));
    expect(codes()).toEqual([['out-of-scope'], []]);
    repo.configure({ protectedPaths: ['*.js'] });
    expect(codes()).toEqual([[], ['out-of-scope']]);
    repo.write('.workgate/config.json', '{ "protectedPaths": ');
    expect(write(repo, 'a.js', '', { cwd: worktree })).toEqual(['invalid-config']);
    expect(bash(repo, 'cat .workgate/config.json', { cwd: worktree })).toEqual([]);
  });
});

test('the folder that core.hooksPath names is guarded, in a repository with a board only', () => {
  const [repo, other] = [boardRepo(), plainRepo()];
  for (const each of [repo, other]) each.git('config', 'core.hooksPath', 'tools/hooks');
  expect(write(repo, 'tools/hooks/pre-commit')).toEqual(['hooks-edit']);
  expect(write(repo, 'tools/build.sh')).toEqual([]);
  expect(bash(other, 'echo > tools/hooks/pre-commit; git commit --no-verify')).toEqual([]);
});

test.each(['', 'not json', '[]', '{}'])('the input %j is no event, and blocks', (input) => {
  const { code, stdout, stderr } = plainRepo().cli(['hook', 'agent'], { input });
  expect([code, stdout]).toEqual([2, '']);
  expect(stderr).toContain('JSON on standard input');
});

test('the formatter runs on edited code, and a failure reaches the agent', () => {
  const script = `const fs = require('fs'), file = process.argv[1], text = fs.readFileSync(file, 'utf8');
    if (text.includes('(')) { console.error('unclosed bracket'); process.exit(1); }
    fs.writeFileSync(file, text.toUpperCase());`;
  const repo = boardRepo({ format: ['node', '-e', script, '{file}'] });
  const edited = (file_path, text) => {
    repo.write(file_path, text);
    return sendEvent(repo, 'PostToolUse', { tool_name: 'Write', tool_input: { file_path, content: text } });
  };
  expect(edited('-a $(b).js', 'x')).toBeUndefined();
  expect(repo.read('-a $(b).js')).toBe('X');
  expect(edited('b.js', '(').hookSpecificOutput.additionalContext).toMatch(
    /failed on b\.js[^]*unclosed bracket/,
  );
  edited('work/notes.md', 'x');
  expect(repo.read('work/notes.md')).toBe('x');

  rmSync(repo.path('.workgate/config.json'));
  edited('c.js', 'x');
  expect(repo.read('c.js')).toBe('x');
});
