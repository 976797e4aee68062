import { describe, expect, test } from 'vitest';
import { resolvePath } from '../../../src/core/guard/machine';
import { concernsOf, DONE, outcomeOf, sceneOf, shell, TASK, TASK_TEXT } from './scene';

const patch = (...lines) => ({ command: ['*** Begin Patch', ...lines, '*** End Patch'].join('\n') });
const TICKED = TASK_TEXT.replace('[ ] It', '[x] It');
const ALL_TICKED = TASK_TEXT.replaceAll('[ ]', '[x]');

test.each([
  ['Write', { file_path: `/home/u/repo/${TASK}`, content: 'new' }, 'new'],
  ['write_file', { file_path: TASK, content: 'new' }, 'new'],
  ['mcp__files__write_file', { path: `~/repo/${TASK}`, content: 'new' }, 'new'],
  ['Edit', { file_path: TASK, old_string: '[ ] It', new_string: '[x] It' }, TICKED],
  ['Edit', { file_path: TASK, old_string: '[ ]', new_string: '[x]', replace_all: true }, ALL_TICKED],
  [
    'Edit',
    { file_path: TASK, old_string: 'works', new_string: '$& $1' },
    TASK_TEXT.replace('works', '$$& $$1'),
  ],
  ['replace', { file_path: TASK, old_string: '[ ]', new_string: '[x]', allow_multiple: true }, ALL_TICKED],
  ['replace', { file_path: TASK, old_string: '[ ]  It', new_string: '[x] It' }, undefined],
  [
    'MultiEdit',
    {
      file_path: TASK,
      edits: [
        { old_string: '[ ] It', new_string: '@' },
        { old_string: '@', new_string: '[x] It' },
      ],
    },
    TICKED,
  ],
  ['NotebookEdit', { notebook_path: TASK }, undefined],
  ['apply_patch', patch(`*** Add File: ${TASK}`, '+a', '+*** Delete File: b'), 'a\n*** Delete File: b\n'],
  [
    'apply_patch',
    patch(
      `*** Update File: ${TASK}`,
      '@@ ### Acceptance Criteria',
      '-- [ ] It works',
      '+- [x] It works',
      ' ## Todo',
    ),
    TICKED,
  ],
  [
    'apply_patch',
    patch(`*** Update File: ${TASK}`, '@@', '+- note', '*** End of File'),
    `${TASK_TEXT}- note\n`,
  ],
  ['apply_patch', patch(`*** Update File: ${TASK}`, '@@', '-no such line', '+x'), undefined],
])('%s %j', (tool, input, text) => {
  expect(concernsOf(tool, input)).toEqual([
    expect.objectContaining({ before: { path: TASK, text: TASK_TEXT }, after: { path: TASK, text } }),
  ]);
});

test.each([
  ['run_shell_command', { command: 'mv * ../done', dir_path: 'work/review' }],
  ['shell', { command: ['bash', '-lc', `mv '${TASK}' work/done`] }],
  [
    'apply_patch',
    patch('*** Add File: src/c.ts', '+x', `*** Update File: ${TASK}`, `*** Move to: ${DONE}`, '@@', '+x'),
  ],
  ['mcp_files_move_file', { source: TASK, destination: DONE }],
  ['Write', { file_path: 'finished/TASK-001-x.md', content: '' }],
  ['PowerShell', { command: `cd work\\review; Move-Item .\\TASK-001*.md ..\\done` }],
])('%s %j reaches done', (tool, input) => expect(outcomeOf(tool, input)).toContain(`task-written ${DONE}`));

test.each([
  ['Read', { file_path: '.workgate/ledger/TASK-001.jsonl' }],
  ['read_file', { file_path: DONE }],
  ['Grep', { path: '.git/hooks', pattern: 'x' }],
  ['mcp__workgate__log', { id: '1', text: `mv ${TASK} work/done` }],
  ['Write', { file_path: 'docs/a.md', content: `mv ${TASK} work/done` }],
  ['Write', { file_path: 7 }],
  ['Bash', {}],
])('%s %j passes', (tool, input) => expect(outcomeOf(tool, input)).toEqual([]));

describe('on Windows', () => {
  const scene = sceneOf({ base: 'C:/Users/u', windows: true });

  test.each([
    ['C:\\a\\.\\b\\..\\c', 'C:/a/c'],
    ['c:/..', 'C:/'],
    ['/d/a', 'D:/a'],
    ['\\\\?\\C:\\a', 'C:/a'],
    ['\\\\server\\share\\..\\a', '//server/share/a'],
    ['..\\x. \\y::$DATA', 'C:/x/y'],
  ])('%s is %s', (path, resolved) => expect(resolvePath(scene.machine, 'C:/top', path)).toBe(resolved));

  test.each([
    ['C:\\Users\\u\\repo\\work\\done\\TASK-001-x.md', [`task-written ${DONE}`]],
    ['c:\\USERS\\u\\Repo\\WORK\\Done.\\TASK-001-x.md', [`task-written ${DONE}`]],
    ['.Workgate\\Ledger\\a.jsonl', ['ledger-edit']],
    ['.GIT\\Hooks\\pre-commit', ['hooks-edit']],
    ['C:\\Users\\u\\repo2\\work\\done\\a.md', []],
    ['D:\\Users\\u\\repo\\work\\done\\a.md', []],
  ])('Write %s', (file_path, outcome) =>
    expect(outcomeOf('Write', { file_path, content: '' }, scene)).toEqual(outcome),
  );

  test.each([
    ['Bash', `git.exe mv ${TASK} /c/Users/u/repo/work/done`, [`task-written ${DONE}`]],
    ['Bash', `cmd //c 'move work\\review\\TASK-001-x.md work\\done'`, [`task-written ${DONE}`]],
    ['Bash', 'workgate.cmd approve 1', ['person-only']],
    ['Bash', 'rm -rf /c', ['destructive']],
    ['PowerShell', '"x" | Out-File -Append .workgate\\config.json', ['settings-edit']],
    ['PowerShell', '$env:HUSKY = 0; git commit -m x', ['hooks-off']],
    ['PowerShell', 'Remove-Item -Recurse -Force .git\\hooks', ['hooks-edit']],
    ['PowerShell', 'Get-Content .workgate\\config.json 2>$null | Select-String x', []],
  ])('%s %s', (tool, command, outcome) => expect(outcomeOf(tool, { command }, scene)).toEqual(outcome));
});

test.each([
  [`mv ${TASK} WORK/DONE/`, `task-written ${DONE}`],
  ['rm .WorkGate/config.json', 'settings-edit'],
  ['echo > .Claude/Settings.json', 'hooks-edit'],
])('%s counts only where file names ignore case', (command, outcome) => {
  expect(shell(command, sceneOf({ foldsCase: true }))).toEqual([outcome]);
  expect(shell(command)).not.toContain(outcome);
});
