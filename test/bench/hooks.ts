import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { StdioClientTransport } from '@modelcontextprotocol/sdk/client/stdio.js';
import { appendFileSync } from 'node:fs';
import { join } from 'node:path';
import { boardOf } from './cli';
import type { SampleTask } from './sample-tasks';
import { CLI, env, median, medians, ms, printTable, run, times, workgate } from './timing';

const label = (count: number) => count.toLocaleString('en');

export async function benchMcp(counts: number[]) {
  const rows = [];
  for (const count of counts) {
    const { dir, tasks } = boardOf(count);
    const { id } = tasks.find(({ state }) => state === 'active')!;
    const client = new Client({ name: 'bench', version: '1' });
    const start = performance.now();
    await client.connect(
      new StdioClientTransport({ command: process.execPath, args: [CLI, 'mcp'], cwd: dir, env }),
    );
    const row = [label(count), ms(performance.now() - start)];
    for (const [name, args] of [
      ['list', {}],
      ['show', { id }],
      ['orient', { id }],
      ['log', { id, text: 'A note.' }],
    ] as const) {
      const call = async () => {
        const result = await client.callTool({ name, arguments: args });
        if (result.isError) throw new Error(JSON.stringify(result));
      };
      row.push(ms(await median(5, call)));
    }
    await client.close();
    rows.push(row);
  }
  printTable('MCP', ['Tasks', 'connect', 'list', 'show', 'orient', 'log'], rows);
}

export async function benchAgentHook(counts: number[]) {
  const rows = [];
  for (const count of counts) {
    const { dir, tasks } = boardOf(count);
    const task = tasks.find(({ state }) => state === 'active')!;
    const { worktree } = JSON.parse(`${run(dir, workgate('start', task.id, '--no-launch', '--json'))}`);
    appendFileSync(join(dir, '.git/info/exclude'), 'coverage/\n');
    const allow = (tool_name: string, tool_input: object) => {
      const event = { hook_event_name: 'PreToolUse', session_id: 's', cwd: worktree, tool_name, tool_input };
      return () => {
        if (run(worktree, workgate('hook', 'agent'), JSON.stringify(event)).length > 0)
          throw new Error('The hook did not allow the call.');
      };
    };
    const write = (path: string) => allow('Write', { file_path: join(worktree, path), content: '' });
    const edit = ({ state, file }: SampleTask, old_string: string, new_string: string) =>
      allow('Edit', { file_path: join(dir, 'work', state, file), old_string, new_string });
    const [bare, ...calls] = await medians(31, [
      () => run(dir, [process.execPath, '-e', '0']),
      allow('Bash', { command: 'npm test -- --run 2>&1 | tail -20' }),
      write(`src/${task.area}/${task.number}/index.js`),
      write('coverage/report.txt'),
      edit(task, 'keep the handler thin', 'then test it'),
      edit(tasks.at(-1)!, '## Spec\n', '## Spec\n\nIt matters.\n'),
    ]);
    rows.push([label(count), ms(bare!), ...calls.map((time) => `${ms(time)} (${times(time / bare!)})`)]);
  }
  printTable(
    'The agent hook, allowing a call',
    [
      'Tasks',
      '`node -e 0`',
      'a shell command',
      'an edit in scope',
      'a new ignored file',
      "an edit to a task's plan",
      "an edit to a draft's spec",
    ],
    rows,
  );
}

export async function benchGitHooks(counts: number[]) {
  const rows = [];
  for (const count of counts) {
    const { dir, tasks } = boardOf(count, { seed: 6 });
    run(dir, workgate('init'));
    run(dir, ['git', 'commit', '-qm', 'Set up Workgate']);
    const commit =
      (...settings: string[]) =>
      () =>
        run(dir, ['git', '-c', 'gc.auto=0', ...settings, 'commit', '-qm', 'Edit']);
    const stage = (path: string) => () => {
      appendFileSync(join(dir, path), '\n');
      run(dir, ['git', 'add', path]);
    };
    const unhooked = commit('-c', 'core.hooksPath=/dev/null');
    const [without, hooked] = await medians(31, [unhooked, commit()], stage('lib/0/file-0.js'));
    const onBoard = await median(5, commit(), stage(`work/backlog/${tasks.at(-1)!.file}`));
    rows.push([label(count), ...[without!, hooked!, hooked! - without!, onBoard].map(ms)]);
  }
  printTable(
    'Git hooks',
    ['Tasks', 'a code commit, no hooks', 'with hooks', 'added', 'a commit that edits a task'],
    rows,
  );
}

export async function benchAudit() {
  const rows = [];
  for (const others of ['code', 'board'] as const) {
    let last = { commits: 0, time: 0 };
    for (const commits of [1000, 5000, 10_000]) {
      const landings = commits / 20;
      const { dir } = boardOf(1000, { landings, otherCommits: commits - landings, others });
      const time = await median(3, () => run(dir, workgate('audit')));
      const slope = last.commits === 0 ? '' : ms((1000 * (time - last.time)) / (commits - last.commits));
      rows.push([label(commits), label(landings), `${others} commits`, ms(time), slope]);
      last = { commits, time };
    }
  }
  printTable(
    'Audit, on a board of 1,000 tasks',
    ['Commits', 'of them landings', 'The rest', 'Time', 'Each further 1,000'],
    rows,
  );
}
