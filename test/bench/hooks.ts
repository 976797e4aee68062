import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { StdioClientTransport } from '@modelcontextprotocol/sdk/client/stdio.js';
import { appendFileSync } from 'node:fs';
import { join } from 'node:path';
import { boardOf } from './cli';
import { CLI, env, median, ms, printTable, run, times, workgate } from './timing';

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
    const bare = await median(31, () => run(dir, [process.execPath, '-e', '0']));
    const row = [label(count), ms(bare)];
    appendFileSync(join(dir, '.git/info/exclude'), 'coverage/\n');
    const write = (path: string) => ['Write', { file_path: join(worktree, path), content: '' }];
    const plan = { old_string: 'keep the handler thin', new_string: 'then test it' };
    for (const [tool_name, tool_input] of [
      ['Bash', { command: 'npm test -- --run 2>&1 | tail -20' }],
      write(`src/${task.area}/${task.number}/index.js`),
      write('coverage/report.txt'),
      ['Edit', { file_path: join(dir, 'work/active', task.file), ...plan }],
    ]) {
      const payload = JSON.stringify({
        hook_event_name: 'PreToolUse',
        session_id: 's',
        cwd: worktree,
        tool_name,
        tool_input,
      });
      const time = await median(31, () => {
        if (run(worktree, workgate('hook', 'agent'), payload).length > 0)
          throw new Error('The hook did not allow the call.');
      });
      row.push(`${ms(time)} (${times(time / bare)})`);
    }
    rows.push(row);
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
    ],
    rows,
  );
}

export async function benchGitHooks(counts: number[]) {
  const rows = [];
  for (const count of counts) {
    const { dir, tasks } = boardOf(count, { seed: 6 });
    const commit = (path: string, runs: number) =>
      median(
        runs,
        () => run(dir, ['git', '-c', 'gc.auto=0', 'commit', '-qm', 'Edit']),
        () => {
          appendFileSync(join(dir, path), '\n');
          run(dir, ['git', 'add', path]);
        },
      );
    const without = await commit('lib/0/file-0.js', 31);
    run(dir, workgate('init'));
    run(dir, ['git', 'commit', '-qm', 'Set up Workgate']);
    const hooked = await commit('lib/0/file-0.js', 31);
    rows.push([
      label(count),
      ms(without),
      ms(hooked),
      ms(hooked - without),
      ms(await commit(`work/backlog/${tasks.at(-1)!.file}`, 5)),
    ]);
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
