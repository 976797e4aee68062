import { chmodSync, statSync } from 'node:fs';
import { delimiter } from 'node:path';
import { describe, expect, it } from 'vitest';
import { isAlive } from '../../src/host/alive';
import {
  agentRepo,
  ANSWER_ALL,
  APPROVE,
  FINISH,
  HANG,
  LEAVE_CHILD,
  mark,
  REJECT,
  SUBMIT,
  until,
  WORK,
} from '../support/agents';
import { boardRepo } from '../support/repo';
import { LIMIT_SECONDS, limitReachedAt } from '../support/time-limit';

describe('starting an agent', () => {
  it('runs it in the worktree, and records who was given the task', () => {
    const repo = agentRepo(
      { implementer: [FINISH] },
      { seats: { implementer: { tool: 'writer', model: 'quick' } } },
    );
    const id = repo.ready();
    const started = repo.ok(['start', id]);

    expect(started).toMatchObject({
      state: 'review',
      branch: `workgate/${id}`,
      agent: { status: 'finished', running: false },
    });
    expect(repo.calls()).toMatchObject([
      {
        seat: 'implementer',
        task: id,
        cwd: started.worktree,
        args: [expect.any(String), '--model', 'quick'],
      },
    ]);
    expect(repo.records(id, 'started')[0].seat).toEqual({ tool: 'writer', vendor: 'acme', model: 'quick' });
    expect(repo.read(started.agent.log)).toContain(`${id} is in review`);
  });

  it('gives it its roles, the rules that apply, the task and its territory, unchanged', () => {
    const odd = `"double" 'single' $HOME %PATH% \`id\` $(id) {{task}} $& \\n 中文\n${'long line '.repeat(30_000)}`;
    const repo = agentRepo(
      { implementer: [`cat > "$STAGE/stdin"; ${FINISH}`] },
      {},
      {
        '.workgate/roles/backend.md': '---\nterritory: [src/**]\n---\nYou mind the server.\n',
        '.workgate/rules/all.md': 'Name things well.\n',
        '.workgate/rules/src.md': '---\npaths: [src/**]\n---\nNo globals.\n',
        '.workgate/rules/web.md': '---\npaths: [web/**]\n---\nNo inline styles.\n',
      },
    );
    const id = repo.task('Greet', '--scope', 'src/**');
    const { path } = repo.show(id);
    repo.write(
      path,
      repo
        .read(path)
        .replace(/^agent:.*\n/m, '')
        .replace('\n---', '\nagent: backend\nmust_not_touch: [src/old/**]\n---') + odd,
    );
    repo.ok(['start', id]);

    const [{ prompt }] = repo.calls();
    for (const part of [
      'You mind the server.',
      'Name things well.',
      'No globals.',
      'Must not touch: src/old/**',
      'one todo at a time',
    ]) {
      expect(prompt).toContain(part);
    }
    expect(prompt).not.toContain('No inline styles.');
    expect(prompt.includes(odd)).toBe(true);
    expect(repo.read(repo.stage('stdin')) === prompt).toBe(true);
  });

  it("puts it in an agent's seat, where it cannot approve a spec", () => {
    const repo = agentRepo({ implementer: [`workgate approve TASK-002 || ${mark('refused')}; ${FINISH}`] });
    const [id, other] = [repo.ready(), repo.task()];
    repo.ok(['start', id]);
    expect(repo.exists(repo.stage('refused'))).toBe(true);
    expect(repo.records(other, 'spec-approved')).toEqual([]);
  });

  it("takes the task's own tool, and runs a worktree: false task in the board's checkout", () => {
    const repo = agentRepo({ implementer: [WORK] });
    const id = repo.task();
    const { path } = repo.show(id);
    repo.write(
      path,
      repo
        .read(path)
        .replace(/^worktree:.*\n/m, '')
        .replace('\n---', '\ntool: judge\nworktree: false\n---'),
    );
    repo.cli(['start', id]);
    expect(repo.calls()[0]).toMatchObject({
      tool: 'judge',
      cwd: repo.root,
      prompt: expect.stringContaining('Commit nothing'),
    });
  });

  it('launches nothing through a shut gate, or with --no-launch', () => {
    const repo = agentRepo({ implementer: [FINISH] });
    expect(repo.refused(['start', repo.ok(['new', 'Vague']).id])).toContain('no-criteria');
    const id = repo.ready();
    expect(repo.exists(repo.ok(['start', id, '--no-launch']).worktree)).toBe(true);
    expect(repo.records(id, 'started')[0].seat).toEqual({ tool: 'writer', vendor: 'acme' });
    expect(repo.calls()).toEqual([]);
  });

  it('says how to get an agent when there is none, and changes nothing', () => {
    const repo = boardRepo();
    const id = repo.task();
    const refused = repo.cli(['start', id]);
    expect(refused).toMatchObject({
      code: 1,
      stderr: expect.stringContaining('npm install -g @openai/codex'),
    });
    expect(repo.refused(['start', id, '--tool', 'nobody'])).toEqual(['unknown-agent']);
    expect(repo.show(id)).toMatchObject({ state: 'backlog', worktree: null });
  });

  it('finds a built-in CLI on PATH, and lets config override its command', () => {
    const repo = agentRepo({ implementer: [FINISH] }, { seats: {}, agents: {} });
    repo.write(repo.stage('bin/claude'), `#!/bin/sh\necho "$@" > ${repo.stage('argv')}\nexit 3\n`);
    chmodSync(repo.stage('bin/claude'), 0o755);
    repo.env.PATH = repo.stage('bin') + delimiter + repo.env.PATH;
    const id = repo.ready();
    expect(repo.refused(['start', id])).toEqual(['agent-failed']);
    expect(repo.read(repo.stage('argv'))).toContain('--model sonnet');

    repo.reconfigure({
      agents: { claude: { implement: repo.command('claude', '{promptFile}', '-m', '{model}') } },
    });
    expect(repo.ok(['start', id]).agent.seat).toEqual({
      tool: 'claude',
      vendor: 'anthropic',
      model: 'sonnet',
    });
    expect(repo.calls()[0].args.slice(1)).toEqual(['-m', 'sonnet']);
  });

  it('gives it the terminal when there is one', () => {
    const repo = agentRepo({ implementer: [`test -t 0; test -t 1; ${FINISH}`] });
    const id = repo.ready();
    expect(repo.person(['start', id]).code).toBe(0);
    expect(repo.live(id)).toMatchObject({ mode: 'terminal', status: 'finished' });
  });

  it('keeps its wrapper out of the help, and does nothing with a used ticket', () => {
    const repo = agentRepo({});
    expect(repo.cli(['--help']).stdout).not.toMatch(/^ +wrap/m);
    expect(repo.cli(['wrap', 'README.md']).stderr).toContain('has stopped');
    expect(repo.exists('README.md')).toBe(true);
  });
});

describe('the stop gate, for an agent with no hooks', () => {
  it('sends it back with the reasons until it submits', () => {
    const repo = agentRepo({
      implementer: [`mkdir src; echo BROKEN > "src/$ID.js"; ${SUBMIT} || true`, `rm src/*; ${FINISH}`],
    });
    const id = repo.ready();
    expect(repo.ok(['start', id])).toMatchObject({ state: 'review', agent: { sentBack: 1 } });
    expect(repo.calls()[1].prompt).toMatch(/You are the implementer[^]*The check "test" failed/);
  });

  it('asks for a person after three send-backs', () => {
    const repo = agentRepo({ implementer: [WORK] });
    const id = repo.ready();
    expect(repo.refused(['start', id])).toEqual(['asks-person']);
    expect(repo.calls()).toHaveLength(4);
    expect(repo.show(id).state).toBe('active');
  });
});

describe('an agent that goes wrong', () => {
  it('reads as failed with its last words, and resumes its session', () => {
    const repo = agentRepo({
      implementer: ['echo "working on the rate limit"; seq 5; echo "out of memory" >&2; exit 7', FINISH],
    });
    const id = repo.ready();
    expect(repo.refused(['start', id])).toEqual(['agent-failed']);
    const { detail, sessionId } = repo.live(id);
    expect(detail).toBe('It exited with code 7: out of memory');

    expect(repo.ok(['start', id, '--resume']).state).toBe('review');
    expect(repo.calls()[1].args.slice(1)).toEqual(['--resume', sessionId]);
  });

  it.each([
    ['its words', `echo "You've hit your usage limit." >&2; exit 1`],
    ['exit code 75', 'exit 75'],
  ])('shows a usage limit by %s, and another tool takes over', (_, limit) => {
    const repo = agentRepo({
      'implementer writer': [`${WORK}; workgate log "$ID" "Half done."; ${limit}`],
      'implementer judge': [`workgate orient > "$STAGE/oriented"; test -f "src/$ID.js"; ${SUBMIT}`],
    });
    const id = repo.ready();
    expect(repo.refused(['start', id])).toEqual(['usage-limit']);
    expect(repo.ok(['start', id, '--tool', 'judge']).state).toBe('review');
    expect(repo.read(repo.stage('oriented'))).toContain(id);
    expect(repo.calls()[1].prompt).toContain('Half done.');
    expect(repo.records(id, 'started').map(({ seat }) => seat.tool)).toEqual(['writer', 'judge']);
  });

  it.each([
    ['stopped', (repo, id) => repo.ok(['stop', id]), 'It was stopped.'],
    ['killed', (repo, id) => process.kill(repo.live(id).pid, 'SIGKILL'), 'Its process was killed.'],
  ])('runs once at a time, and leaves nothing behind when %s', async (_, end, detail) => {
    const repo = agentRepo({ implementer: [HANG] });
    const id = repo.ready();
    const running = repo.spawn(['start', id]);
    await until(() => repo.exists(repo.stage('up'))).toBe(true);
    expect(repo.live(id)).toMatchObject({ status: 'working', running: true, guarded: false });
    expect(repo.refused(['start', id, '--resume'])).toEqual(['agent-running']);

    end(repo, id);
    expect((await running.done).code).toBe(1);
    expect(repo.live(id)).toMatchObject({ status: 'failed', running: false, detail });
    await until(() => isAlive(repo.child())).toBe(false);
    expect(repo.show(id).state).toBe('active');
  });

  it('is ended at its time limit, with its children', async () => {
    const repo = agentRepo({ implementer: [HANG] }, { agentTimeoutSeconds: LIMIT_SECONDS });
    const { stderr } = repo.cli(['start', repo.ready()], limitReachedAt(repo.stage('up')));
    expect(stderr).toContain(`timed out after ${LIMIT_SECONDS} s`);
    await until(() => [repo.calls()[0].pid, repo.child()].map(isAlive)).toEqual([false, false]);
  });

  it('may flood its output and leave children, and still finish', async () => {
    const flood = 'yes "0123456789012345678901234567890123456789" | head -c 100000000';
    const repo = agentRepo({
      implementer: [`${LEAVE_CHILD}; ${flood}; ${FINISH}; echo THE END`],
    });
    const { log } = repo.ok(['start', repo.ready()]).agent;
    expect(statSync(log).size).toBeLessThan(5_000_000);
    expect(repo.read(log).slice(-8)).toBe('THE END\n');
    await until(() => isAlive(repo.child())).toBe(false);
  });
});

it('sends findings back, and the fixed task lands with no override', () => {
  const repo = agentRepo({
    implementer: [
      `mkdir src; echo hello > src/greet.js; ${SUBMIT}`,
      `echo there >> src/greet.js; ${ANSWER_ALL}; ${SUBMIT}`,
    ],
    reviewer: [REJECT, APPROVE],
  });
  const id = repo.ready('--scope', 'src/**');
  repo.ok(['start', id]);
  expect(repo.refused(['review', id])).toEqual(['changes-requested']);
  expect(repo.ok(['start', id, '--resume']).state).toBe('review');
  expect(repo.calls('implementer')[1].prompt).toMatch(
    /It says too little[^]*F-\w+ \(major, from reviewer\) at src\/greet.js:1\s+Too curt/,
  );

  repo.ok(['review', id]);
  repo.ok(['move', id, 'done']);
  expect(repo.read('src/greet.js')).toBe('hello\nthere\n');
  expect(repo.records(id, 'landed')[0].independence).toBe('cross-vendor');
});

it('keeps the worktree of a landed task for as long as its agent runs there', async () => {
  const repo = agentRepo({ implementer: [`${FINISH}; ${HANG}`] });
  const id = repo.ready();
  const running = repo.spawn(['start', id]);
  await until(() => repo.exists(repo.stage('up'))).toBe(true);
  const { worktree } = repo.show(id);
  repo.verdict(id);
  expect([repo.ok(['move', id, 'done']).leftOver.length, repo.exists(worktree)]).toEqual([1, true]);

  repo.ok(['stop', id]);
  await running.done;
  expect([repo.ok(['move', id, 'done']).leftOver, repo.exists(worktree)]).toEqual([[], false]);
});

it('warns of two tasks whose real changes touch one file, committed or not', () => {
  const repo = agentRepo({});
  const [a, b, c] = [repo.started(), repo.started(), repo.started()];
  repo.commit({ 'shared.js': 'a\n', 'a.js': 'a\n' }, a.worktree);
  repo.commit({ 'base.js': 'base\n' });
  for (const { worktree } of [b, c]) repo.git('-C', worktree, 'merge', '-q', 'main');
  expect(repo.ok(['agents']).collisions).toEqual([]);

  repo.write(`${b.worktree}/shared.js`, 'b\n');
  expect(repo.ok(['agents']).collisions).toEqual([
    { task: a.id, other: b.id, paths: ['shared.js'] },
    { task: b.id, other: a.id, paths: ['shared.js'] },
  ]);
});
