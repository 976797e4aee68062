import { describe, expect, test } from 'vitest';
import { readAgent, reportAgent } from '../../src/host/agents/live';
import { sendEvent } from '../support/hook';
import { AS_AGENT, boardRepo } from '../support/repo';

const CHECKED = {
  checks: [{ name: 'test', run: 'grep -q hello src/greet.js || { echo no greeting; exit 1; }' }],
};

/** Puts a launch on record, and gives a way to read the card's live state. */
function launched(repo, id) {
  const stateDir = repo.path('.git/workgate');
  reportAgent(stateDir, id, {
    type: 'launched',
    seat: { tool: 'claude', vendor: 'anthropic' },
    mode: 'terminal',
  });
  reportAgent(stateDir, id, { type: 'spawned', pid: process.pid });
  return () => readAgent(stateDir, id);
}

test('events keep the card up to date', () => {
  const repo = boardRepo();
  const { id, worktree } = repo.started();
  const card = launched(repo, id);
  const after = (name, fields = {}, env = AS_AGENT.env) => (
    sendEvent(repo, name, fields, { cwd: worktree, env }),
    card()
  );

  expect(after('UserPromptSubmit', {}, { WORKGATE_SEAT: 'reviewer' }).guarded).toBe(false);
  expect(after('SessionStart')).toMatchObject({ status: 'working', guarded: true, sessionId: 's-1' });
  expect(after('PermissionRequest', { tool_name: 'Bash', tool_input: { command: 'npm i' } })).toMatchObject({
    status: 'needs-input',
    detail: 'May it use Bash: npm i?',
  });
  expect(after('AfterTool').status).toBe('working');
  expect(after('Notification', { notification_type: 'idle_prompt' }).status).toBe('working');
  expect(after('Notification', { notification_type: 'ToolPermission' }).status).toBe('needs-input');
  expect(after('StopFailure', { error: 'rate_limit' }).status).toBe('usage-limit');
  expect(after('StopFailure', { error: 'server_error' }).status).toBe('failed');
});

describe('the stop gate', () => {
  test('sends back three times, then asks for a person, whose next prompt starts afresh', () => {
    const repo = boardRepo();
    const { id, worktree } = repo.started();
    const card = launched(repo, id);
    const send = (name) => sendEvent(repo, name, {}, { cwd: worktree });
    for (const [n, name] of ['Stop', 'AfterAgent', 'Stop'].entries()) {
      expect(send(name)).toEqual({
        decision: 'block',
        reason: expect.stringMatching(`${n + 1} of 3[^]*workgate submit ${id}`),
      });
      send('BeforeAgent');
    }
    expect(send('Stop')).toBeUndefined();
    expect(card()).toMatchObject({
      status: 'asks-person',
      detail: expect.stringContaining('not been submitted'),
    });
    expect(send('Stop')).toBeUndefined();
    send('UserPromptSubmit');
    expect(send('Stop').reason).toContain('1 of 3');
  });

  test('holds an agent to red checks, later edits and a rejection, and lets submitted work go', () => {
    const repo = boardRepo(CHECKED);
    const { id, worktree } = repo.started(undefined, '--scope', 'src/**');
    const card = launched(repo, id);
    const stop = () => sendEvent(repo, 'Stop', {}, { cwd: worktree })?.reason;
    const submit = (text) => (
      repo.write(`${worktree}/src/greet.js`, text),
      repo.cli(['submit', id], AS_AGENT).code
    );

    expect(submit('bye\n')).toBe(1);
    expect(stop()).toMatch(/"test" failed[^]*no greeting/);
    expect(submit('hello\n')).toBe(0);
    expect(stop()).toBeUndefined();
    expect(card().status).toBe('finished');

    repo.write(`${worktree}/src/greet.js`, 'hello!\n');
    expect(stop()).toContain('changed since it was submitted');
    expect(submit('hello!\n')).toBe(0);
    repo.verdict(id, 'changes-requested');
    expect(stop()).toContain('requested changes');
    expect(submit('hello there\n')).toBe(0);
    expect(stop()).toBeUndefined();
  });

  test('asks for a person at once where the agent cannot go on, and ignores agents with no task', () => {
    const repo = boardRepo({ maxRounds: 1 });
    const { id, worktree } = repo.submitted();
    const card = launched(repo, id);
    repo.verdict(id, 'changes-requested');
    expect(sendEvent(repo, 'Stop')).toBeUndefined();
    expect(card().status).toBe('working');
    expect(sendEvent(repo, 'Stop', {}, { cwd: worktree })).toBeUndefined();
    expect(card()).toMatchObject({ status: 'asks-person', detail: expect.stringContaining('frozen') });
  });
});

describe('orient', () => {
  test('rebuilds a rejected task from disk, for the command and for a new session alike', () => {
    const finding = {
      severity: 'blocker',
      file: 'src/greet.js',
      line: 1,
      quote: 'hello',
      message: `Greets nobody. ${'And more. '.repeat(40)}The end.`,
    };
    const verdict = {
      verdict: 'changes-requested',
      criteria: [{ n: 1, met: false, evidence: 'no name' }],
      findings: [finding],
      note: 'Not yet',
    };
    const review = ['node', '-e', `console.log(${JSON.stringify(JSON.stringify(verdict))})`];
    const repo = boardRepo({ ...CHECKED, agents: { critic: { review } }, seats: { reviewer: 'critic' } });
    const { id, worktree } = repo.submitted(undefined, '--todo', 'name them');
    repo.cli(['review', id]);

    const oriented = repo.ok(['orient'], { cwd: worktree });
    expect(oriented).toMatchObject({
      id,
      state: 'review',
      worktree,
      rounds: 1,
      findings: [finding],
      next: { turn: 'implementer' },
    });
    const parts = [
      worktree,
      'Rounds used: 1 of 3',
      'Check test: passed',
      'Not yet',
      'no name',
      finding.message,
      `workgate answer ${id} ${oriented.findings[0].id}`,
      `workgate todo ${id} 1`,
    ];
    for (const part of parts) expect(oriented.text).toContain(part);
    expect(repo.cli(['orient', '1']).stdout.trim()).toBe(oriented.text);

    const session = (source) => sendEvent(repo, 'SessionStart', { source }, { cwd: worktree });
    expect(session('compact')).toEqual({
      hookSpecificOutput: { hookEventName: 'SessionStart', additionalContext: oriented.text },
    });
    expect(session('resume')).toBeUndefined();
  });

  test("gives the board and the queue, and never a person's command", () => {
    const repo = boardRepo();
    const running = repo.started('Running', '--scope', 'a/**');
    const [held, free, draft] = ['a/b/**', 'c/**', 'd/**'].map((scope) =>
      repo.task(`In ${scope}`, '--scope', scope),
    );
    for (const id of [held, free]) repo.ok(['move', id, 'ready']);

    const { counts, queue, text } = repo.ok(['orient']);
    expect(counts).toEqual({ backlog: 1, ready: 2, active: 1, review: 0, done: 0 });
    expect(queue).toMatchObject([
      { id: held, canStart: false },
      { id: free, canStart: true },
    ]);
    expect(text).toMatch(new RegExp(`${running.id}: Running[^]*Waits:[^]*workgate start ${free}`));
    expect(repo.ok(['orient', draft]).text).toMatch(/No person has approved the spec[^]*cannot start yet/);
    expect(repo.ok(['orient', draft]).text).not.toContain('workgate approve');
    expect(repo.cli(['orient', '99']).code).toBe(2);
  });
});
