import { expect, it } from 'vitest';
import { isAlive } from '../../src/host/alive';
import { agentRepo, APPROVE, FINISH, mark, REJECT, SUBMIT, until, waitFor, WORK } from '../support/agents';

const reject = (id) => ({
  ...REJECT,
  findings: [{ severity: 'major', file: `src/${id}.js`, line: 1, quote: id, message: 'Not enough.' }],
});
const waits = ({ waiting }) => Object.fromEntries(waiting.map(({ task, reason }) => [task, reason.code]));

it(
  'takes three tasks through a rejection and a fix to done, and freezes a fourth',
  { timeout: 300_000 },
  () => {
    const repo = agentRepo(
      {
        implementer: [FINISH],
        reviewer: [APPROVE],
        'reviewer TASK-001': [reject('TASK-001'), APPROVE],
        'reviewer TASK-004': [reject('TASK-004')],
      },
      { autoLand: true },
    );
    const first = repo.ready();
    const [second, third, fourth] = [repo.ready('--depends-on', first), repo.ready(), repo.ready()];
    const ran = repo.ok(['run']);

    expect(ran.landed.toSorted()).toEqual([first, second, third]);
    expect(waits(ran)).toEqual({ [fourth]: 'frozen' });
    expect(repo.read(`src/${first}.js`)).toBe(`${first}\n${first}\n`);
    expect(repo.records(fourth, 'reviewed')).toHaveLength(3);
    expect(repo.ok(['gate']).ok).toBe(true);
    expect(repo.git('status', '--porcelain')).toBe('');
  },
);

it('starts by priority and then critical path, up to its limit, and lands nothing without autoLand', () => {
  const alone = `mkdir "$STAGE/slot"; ${FINISH}; rmdir "$STAGE/slot"`;
  const repo = agentRepo({ implementer: [alone], reviewer: [APPROVE] });
  const [plain, onPath, urgent] = [repo.ready(), repo.ready(), repo.ready('--priority', 'high')];
  const behind = repo.ready('--depends-on', onPath);
  const ran = repo.ok(['run', '--limit', '1']);

  expect(repo.calls('implementer').map(({ task }) => task)).toEqual([urgent, onPath, plain]);
  expect(waits(ran)).toEqual({
    [plain]: 'ready-to-land',
    [onPath]: 'ready-to-land',
    [urgent]: 'ready-to-land',
    [behind]: 'dependency-open',
  });
});

it('runs agents side by side, holds back an overlap, and approves no spec', () => {
  const meet = `${mark('$ID')}; ${waitFor('TASK-001')}; ${waitFor('TASK-002')}`;
  const repo = agentRepo({ implementer: [`${meet}; ${FINISH}`], reviewer: [APPROVE] });
  const [a, b] = [repo.ready(), repo.ready()];
  const [overlapping, unapproved] = [repo.ready('--scope', 'src/**'), repo.task()];
  repo.git('mv', repo.show(unapproved).path, 'work/ready/');

  expect(waits(repo.ok(['run']))).toEqual({
    [a]: 'ready-to-land',
    [b]: 'ready-to-land',
    [overlapping]: 'scope-overlap',
    [unapproved]: 'spec-unapproved',
  });
});

it('pauses while review is full, and leaves alone what a person works on', () => {
  const repo = agentRepo({ implementer: [FINISH], reviewer: [APPROVE] }, { limits: { review: 1 } });
  const byHand = repo.started().id;
  const [inReview, next] = [repo.submitted().id, repo.ready()];
  expect(waits(repo.ok(['run']))).toEqual({
    [byHand]: 'by-hand',
    [inReview]: 'ready-to-land',
    [next]: 'limit',
  });
  expect(repo.calls('implementer')).toEqual([]);
});

it('begins no review, and so runs no check, until an agent can review', () => {
  const repo = agentRepo({ reviewer: [APPROVE] });
  const { id, worktree } = repo.submitted();
  repo.commit({ 'src/greet.js': 'hello again\n' }, worktree);
  repo.reconfigure({ agents: {} });
  expect([waits(repo.ok(['run'])), repo.records(id, 'checked').length]).toEqual([{ [id]: 'no-reviewer' }, 1]);
  repo.reconfigure({ agents: { judge: repo.agent('judge', 'bolt') } });
  expect([waits(repo.ok(['run'])), repo.records(id, 'checked').length]).toEqual([
    { [id]: 'ready-to-land' },
    2,
  ]);
});

it('sends a conflict back to the implementer, and then lands', () => {
  const resolve = `git merge -q main || true; echo both > src/greet.js; git commit -qam Merge; ${SUBMIT}`;
  const repo = agentRepo({ implementer: [resolve], reviewer: [APPROVE] }, { autoLand: true });
  const { id } = repo.approved();
  repo.commit({ 'src/greet.js': 'hi\n' });
  expect(repo.ok(['run']).landed).toEqual([id]);
  expect(repo.calls('implementer')[0].prompt).toContain('conflicts with main');
  expect(repo.read('src/greet.js')).toBe('both\n');
});

it('ends, with the reasons, when agents and reviewers get nowhere', () => {
  const repo = agentRepo({
    'implementer TASK-001': ['exit 1'],
    'implementer TASK-002': ['true'],
    'implementer TASK-003': [FINISH],
    'implementer TASK-004': ['exit 75'],
    reviewer: ['echo nonsense'],
  });
  const ids = Array.from({ length: 5 }, () => repo.ready());
  const ran = waits(repo.ok(['run', '--limit', '1']));
  expect(ids.map((id) => ran[id])).toEqual([
    'agent-failed',
    'asks-person',
    'inconclusive',
    'usage-limit',
    'usage-limit',
  ]);
  expect(repo.calls('reviewer')).toHaveLength(2);
  expect(repo.show(ids[4]).state).toBe('ready');
});

it('does not launch an agent again that has asked for a person, whatever a reviewer says next', () => {
  const minor = { severity: 'minor', file: 'src/TASK-001.js', line: 1, quote: 'TASK-001', message: 'A nit.' };
  const repo = agentRepo({
    implementer: [`${WORK}; ${SUBMIT}`],
    reviewer: [{ ...APPROVE, findings: [minor] }],
  });
  const id = repo.ready();
  expect(waits(repo.ok(['run']))).toEqual({ [id]: 'asks-person' });
  // Its first run, and one launch with three send-backs.
  expect(repo.calls('implementer')).toHaveLength(5);
  repo.ok(['run']);
  expect(repo.calls('implementer')).toHaveLength(5);
});

it('runs once at a time, can be stopped, and goes on where it stopped', async () => {
  const repo = agentRepo(
    { implementer: [`${WORK}; ${mark('up')}; sleep 600`, SUBMIT], reviewer: [APPROVE] },
    { autoLand: true },
  );
  const id = repo.ready();
  const run = repo.spawn(['run', '--json']);
  await until(() => repo.exists(repo.stage('up'))).toBe(true);
  expect(repo.refused(['run'])).toEqual(['queue-running']);

  run.child.kill('SIGINT');
  expect((await run.done).json).toMatchObject({ ok: true, stopped: true, working: [id] });
  await until(() => isAlive(repo.calls()[0].pid)).toBe(false);
  expect(repo.ok(['run']).landed).toEqual([id]);
  expect(repo.calls()[1].args).toContain('--resume');
});

it("pauses while the board's checkout is on another branch, and outlasts a broken config", async () => {
  const repo = agentRepo({
    implementer: [`${mark('up')}; ${waitFor('go')}; ${FINISH}`],
    reviewer: [APPROVE],
  });
  const id = repo.ready();
  const run = repo.spawn(['run', '--json']);
  let said = '';
  run.child.stderr.on('data', (chunk) => (said += chunk));
  await until(() => repo.exists(repo.stage('up'))).toBe(true);

  repo.git('switch', '-qc', 'elsewhere');
  await until(() => said).toContain('Paused until');
  repo.git('switch', '-q', 'main');
  repo.write('.workgate/config.json', '{');
  await until(() => said).toMatch(/Paused: .*config/);
  repo.git('checkout', '--', '.workgate/config.json');
  repo.write(repo.stage('go'), '');
  expect(waits((await run.done).json)).toEqual({ [id]: 'ready-to-land' });
});
