import { pathWithin } from '../../../src/core/guard/machine';
import { screen } from '../../../src/core/guard/screen';
import { shellEffects } from '../../../src/core/guard/shell/interpret';
import { readCall } from '../../../src/core/guard/tool-call';

export const TASK = 'work/review/TASK-001-x.md';
export const DONE = 'work/done/TASK-001-x.md';
export const TASK_TEXT = `---
id: TASK-001
scope: [src/**]
---
## Spec
### Acceptance Criteria
- [ ] It works
## Todo
- [ ] Write the test
## Verdict
## Log
`;

const CHECKOUT = {
  [TASK]: TASK_TEXT,
  'work/backlog/TASK-002-draft.md': TASK_TEXT.replace('001', '002'),
  'work/done/TASK-000-old.md': TASK_TEXT.replace('001', '000'),
  'work/ROADMAP.md': '',
  '.workgate/config.json': '{}',
  '.workgate/ledger/TASK-001.jsonl': '',
  '.claude/settings.json': '{}',
  '.claude/commands/x.md': '',
  'src/a.ts': '',
  'src/b.ts': '',
  'docs/work/done/notes.md': '',
  'dist/out.js': '',
};

/**
 * A machine in memory. It has a repository at `<base>/repo`, with TASK-001's worktree at `<base>/tree`,
 * and `<base>/repo/finished` is a link to the done column.
 */
export function sceneOf({
  at = 'repo',
  seat = undefined,
  base = '/home/u',
  windows = false,
  foldsCase = windows,
} = {}) {
  const [root, tree] = [`${base}/repo`, `${base}/tree`];
  const files = Object.entries({
    ...Object.fromEntries(
      [root, tree].flatMap((top) => Object.entries(CHECKOUT).map(([path, text]) => [`${top}/${path}`, text])),
    ),
    [`${root}/.git/hooks/pre-commit`]: '',
    [`${tree}/.git`]: '',
    [`${base}/notes/a.txt`]: '',
    '/etc/hosts': '',
    '/tmp/scratch/.git/HEAD': '',
    '/tmp/move.patch': `diff --git a/${TASK} b/${DONE}\nrename from ${TASK}\nrename to ${DONE}\n`,
  });
  const within = (folder, path) => pathWithin({ foldsCase }, folder, path);
  const real = (path) => {
    const rest = within(`${root}/finished`, path);
    return rest === undefined ? path : `${root}/work/done${rest && `/${rest}`}`;
  };
  const under = (path) => files.flatMap(([file]) => within(real(path), file) ?? []);
  const machine = {
    windows,
    foldsCase,
    home: base,
    env: { CLAUDE_PROJECT_DIR: root, CLAUDECODE: '1', TMPDIR: '/tmp' },
    real,
    kind: (path) => under(path).map((rest) => (rest === '' ? 'file' : 'folder'))[0],
    list: (path) => [...new Set(under(path).map((rest) => rest.split('/')[0]))].filter(Boolean),
    read: (path) => files.find(([file]) => within(real(path), file) === '')?.[1],
  };
  const checkouts = [
    { top: root, root, task: undefined, hooksFolder: '.githooks' },
    { top: tree, root, task: 'TASK-001', hooksFolder: '.githooks' },
  ];
  const checkoutOf = (path) => checkouts.find(({ top }) => within(top, path) !== undefined);
  const cwd = `${base}/${at}`;
  const here = checkoutOf(cwd);
  return { machine, checkoutOf, here, task: here?.task, seat, markers: ['WORKGATE_SEAT', 'CLAUDECODE'], cwd };
}

export function concernsOf(tool, input, scene = sceneOf()) {
  const content = readCall({ tool, input, cwd: scene.cwd }, scene.machine);
  return screen(
    'script' in content ? shellEffects(content.script, content.cwd, scene.machine) : content.effects,
    scene,
  );
}

/** A call's concerns in short: the code of a refusal, or what would be asked of the board. */
export function outcomeOf(tool, input, scene = sceneOf()) {
  const words = concernsOf(tool, input, scene).map((concern) => {
    if (concern.kind === 'refused') return concern.reason.code;
    if (concern.kind === 'code') return `${concern.removed ? 'remove' : 'write'} ${concern.path}`;
    return `${concern.kind} ${concern.after?.path ?? concern.before?.path ?? concern.ref}`;
  });
  return [...new Set(words)];
}

export const shell = (command, scene = sceneOf()) => outcomeOf('Bash', { command }, scene);
