import { execFileSync } from 'node:child_process';
import { mkdirSync, readFileSync } from 'node:fs';
import { appendEvents, parseLedger, type Stamp } from '../../src/core/ledger/ledger';
import type { LedgerEvent } from '../../src/core/ledger/record';
import { parsePatch } from '../../src/core/patch';
import { branchOf, ledgerPath } from '../../src/core/paths';
import { receiptTrailers } from '../../src/core/receipt';
import { readTask } from '../../src/core/task/read';
import type { State } from '../../src/core/task/task';
import { type SampleTask, sampleTasks, type Shape, taskText } from './sample-tasks';

export interface Size extends Shape {
  /** How many of the done tasks land in commits of their own. The rest are there from the first commit. */
  landings?: number;
  /** Commits between the landings. */
  otherCommits?: number;
  /** What each of those does: it edits a source file, or moves a draft and adds to its ledger. */
  others?: 'code' | 'board';
  sourceFiles?: number;
}

const CHECK = { name: 'test', run: 'true' };
const BRANCHES = 12;
const NO_COMMIT = '0'.repeat(40);

const sourceOf = ({ area, number }: SampleTask) =>
  [`src/${area}/${number}/index.js`, `export const task = ${number};\n`] as const;

function changeOf(task: SampleTask) {
  const [path, text] = sourceOf(task);
  return parsePatch(`diff --git a/${path} b/${path}\nnew file mode 100644\n@@ -0,0 +1 @@\n+${text}`).digest;
}

/** A task's files once it has come as far as `state`, with the records that Workgate would have written. */
function filesOf(task: SampleTask, state: State, hasBranch: boolean, start: number) {
  const isApproved = task.state === 'done' || (task.state === 'review' && hasBranch && task.passesReview);
  const [path, text] = [`work/${state}/${task.file}`, taskText(task, isApproved)];
  const spec = readTask(path, text)!.specDigest;
  const subject = { code: changeOf(task), commit: NO_COMMIT };
  const tree = `tree-${task.number}`;
  const criteria = task.criteria.map((_, index) => ({
    n: index + 1,
    met: true,
    evidence: 'The new test covers it.',
  }));
  const proof = {
    how: 'merge',
    change: subject.code,
    tree,
    author: 'claude',
    independence: 'cross-vendor',
  } as const;
  const receipt = {
    type: 'landed' as const,
    ...subject,
    spec,
    ...proof,
    reviewers: ['codex'],
    checks: [{ name: CHECK.name, command: CHECK.run, flaky: false }],
  };
  const only = (when: boolean, ...events: LedgerEvent[]) => (when ? events : []);
  const steps: [State, Stamp['actor']['kind'], LedgerEvent[]][] = [
    ['backlog', 'person', [{ type: 'created', file: task.file }]],
    [
      'ready',
      'person',
      [
        { type: 'spec-approved', spec },
        { type: 'moved', from: 'backlog', to: 'ready' },
      ],
    ],
    [
      'active',
      'workgate',
      [
        ...only(hasBranch, {
          type: 'started',
          seat: { tool: 'claude', vendor: 'anthropic' },
          branch: branchOf(task.id),
          base: 'main',
          from: NO_COMMIT,
        }),
        { type: 'moved', from: 'ready', to: 'active' },
      ],
    ],
    [
      'review',
      'workgate',
      [
        {
          type: 'checked',
          name: CHECK.name,
          command: CHECK.run,
          tree,
          commit: NO_COMMIT,
          outcome: 'passed',
          exitCode: 0,
          durationMs: 4200,
        },
        { type: 'submitted', ...subject, findings: [] },
        { type: 'moved', from: 'active', to: 'review' },
        ...only(isApproved, {
          type: 'reviewed',
          ...subject,
          spec,
          stage: 'reviewer',
          seat: { tool: 'codex', vendor: 'openai' },
          verdict: 'approve',
          criteria,
          findings: [],
          seen: [],
          note: 'Meets the spec.',
        }),
      ],
    ],
    ['done', 'person', [receipt, { type: 'moved', from: 'review', to: 'done' }]],
  ];
  let ledger = '';
  for (const [index, [, kind, events]] of steps
    .slice(0, steps.findIndex(([each]) => each === state) + 1)
    .entries()) {
    const at = new Date(start + index * 5_400_000).toISOString();
    ledger = appendEvents(parseLedger(task.id, ledger), events, { actor: { kind, name: kind }, at });
  }
  return {
    files: [
      [path, text],
      [ledgerPath(task.id), ledger],
    ] as const,
    receipt,
  };
}

/** Makes a repository with a lived-in board: tasks, ledgers, task branches and a history of landings. */
export function generateBoard(dir: string, count: number, size: Size = {}) {
  const { landings = 200, otherCommits = 0, others = 'code', sourceFiles = 200 } = size;
  const tasks = sampleTasks(count, size);
  const landing = new Set(
    tasks
      .filter(({ state }) => state === 'done')
      .toReversed()
      .slice(0, landings)
      .toReversed(),
  );
  const branched = new Set(
    (['review', 'active'] as const).flatMap((column) =>
      tasks.filter(({ state }) => state === column).slice(0, BRANCHES),
    ),
  );
  const now = Date.now();
  const startOf = ({ number }: SampleTask) => now - 86_400_000 * (1 + 90 * (1 - number / count));

  const stream: string[] = [];
  const data = (text: string) => `data ${Buffer.byteLength(text)}\n${text}\n`;
  const write = ([path, text]: readonly [string, string]) =>
    stream.push(`M 100644 inline ${path}\n${data(text)}`);
  const commit = (message: string, branch = 'main') =>
    stream.push(
      `commit refs/heads/${branch}\ncommitter Bench <bench@example.com> ${Math.floor(now / 1000)} +0000\n${data(message)}`,
    );

  commit('Begin');
  const rows = tasks.map(
    (task) =>
      `| ${task.id} | ${task.title} | implementer | ${task.dependsOn.join(', ')} | yes | ${task.state} |\n`,
  );
  write(['work/ROADMAP.md', readFileSync('media/templates/ROADMAP.md', 'utf8') + rows.join('')]);
  write(['work/backlog/.gitkeep', '']);
  write(['.workgate/config.json', JSON.stringify({ version: 1, checks: [CHECK] })]);
  for (let file = 0; file < sourceFiles; file++)
    write([`lib/${file % 250}/file-${file}.js`, `export default ${file};\n`]);
  for (const task of tasks) {
    filesOf(
      task,
      landing.has(task) ? 'review' : task.state,
      task.state === 'done' || branched.has(task),
      startOf(task),
    ).files.forEach(write);
  }

  const editCode = (edit: number) => {
    commit(`Edit ${edit}`);
    write([`lib/${edit % 200}/file-${edit % 200}.js`, `export default ${-edit};\n`]);
  };
  const drafts = tasks.filter(({ state }) => state === 'backlog');
  const ledgers = new Map<SampleTask, string>();
  const moveDraft = (edit: number) => {
    const task = drafts[edit % drafts.length]!;
    const isOut = Math.floor(edit / drafts.length) % 2 === 0;
    const [from, to] = isOut ? (['backlog', 'ready'] as const) : (['ready', 'backlog'] as const);
    const ledger = ledgers.get(task) ?? filesOf(task, 'backlog', false, startOf(task)).files[1][1];
    const stamp = { actor: { kind: 'person', name: 'person' }, at: new Date(now).toISOString() } as const;
    ledgers.set(task, appendEvents(parseLedger(task.id, ledger), [{ type: 'moved', from, to }], stamp));
    commit(`${task.id}: move to ${to}`);
    stream.push(`R work/${from}/${task.file} work/${to}/${task.file}\n`);
    write([ledgerPath(task.id), ledgers.get(task)!]);
  };

  let edits = 0;
  for (const [index, task] of [...landing].entries()) {
    const { files, receipt } = filesOf(task, 'done', true, startOf(task));
    commit(`${task.id}: ${task.title}\n\n${receiptTrailers(task.id, receipt)}\n`);
    stream.push(`D work/review/${task.file}\n`);
    [...files, sourceOf(task)].forEach(write);
    for (; edits < (otherCommits * (index + 1)) / landing.size; edits++)
      (others === 'code' ? editCode : moveDraft)(edits);
  }
  for (const task of branched) {
    commit(task.title, branchOf(task.id));
    stream.push('from refs/heads/main\n');
    write(sourceOf(task));
  }

  mkdirSync(dir, { recursive: true });
  const git = (args: string[], input?: string) => execFileSync('git', args, { cwd: dir, input });
  git(['init', '-q', '-b', 'main']);
  git(['config', 'user.name', 'Bench']);
  git(['config', 'user.email', 'bench@example.com']);
  git(['fast-import', '--quiet'], stream.join(''));
  git(['reset', '-q', '--hard']);
  return tasks;
}
