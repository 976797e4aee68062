import fc from 'fast-check';
import { expect, test } from 'vitest';
import { approveSpec } from '../../src/actions/approve';
import { explainGate } from '../../src/actions/gate';
import { moveTask } from '../../src/actions/move';
import { newTask } from '../../src/actions/new';
import { override } from '../../src/actions/override';
import { startTask } from '../../src/actions/start';
import { submitTask } from '../../src/actions/submit';
import { giveVerdict } from '../../src/actions/verdict';
import { loadBoard } from '../../src/host/board-files';
import { openWorkspace } from '../../src/host/workspace';
import { boardRepo } from '../support/repo';

const STEPS = [
  'edit code',
  'edit spec',
  'type approval',
  'approve',
  'approve',
  'reject',
  'agent approves',
  'submit',
  'approve spec',
  'override',
  'move back',
  'base moves',
  'agent lands',
  'land',
  'land',
];

test('no sequence of actions reaches done without an approval of that spec and code, and the gate foretells the move', async () => {
  const repo = boardRepo();
  const ws = openWorkspace(repo.root);
  const [person, agent] = [
    { ws, caller: { kind: 'person', confirm: async () => true } },
    { ws, caller: { kind: 'agent', name: 'implementer' } },
  ];
  const seen = { landed: 0, refused: 0 };

  const play = async (steps: string[]) => {
    const { id } = (await newTask(person, { title: 'A task', criteria: ['version 0'] })).task;
    const { worktree } = await startTask(person, id);
    const task = () => loadBoard(ws).get(id);
    const rewrite = (change: (text: string) => string) =>
      repo.write(task().path, change(repo.read(task().path)));
    const now = { code: 0, spec: 0 };
    let approved;
    repo.write(`${worktree}/${id}`, '0');
    await submitTask(agent, id);

    const actions = {
      'edit code': () => repo.write(`${worktree}/${id}`, `${++now.code}`),
      'edit spec': () => rewrite((text) => text.replace(/version \d+/, `version ${++now.spec}`)),
      'type approval': () =>
        rewrite((text) => text.replace('[ ]', '[x]').replace('## Verdict', '## Verdict\n\napprove')),
      approve: async () =>
        (await giveVerdict(person, id, { verdict: 'approve', note: 'Ran it.' })).ok &&
        (approved = { ...now }),
      reject: async () =>
        (await giveVerdict(person, id, { verdict: 'changes-requested', note: 'No.' })).ok &&
        (approved = undefined),
      'agent approves': () => giveVerdict(agent, id, { verdict: 'approve', note: 'Trust me.' }),
      submit: () => submitTask(agent, id),
      'approve spec': () => approveSpec(person, id),
      override: () => override(person, id, 'Go on.'),
      'move back': () => moveTask(agent, id, 'ready'),
      'base moves': () => repo.commit({ other: repo.git('rev-parse', 'HEAD') }),
      'agent lands': async () => expect((await moveTask(agent, id, 'done')).ok).toBe(false),
      land: async () => {
        const [gate, moved] = [await explainGate(person, id), await moveTask(person, id, 'done')];
        expect(moved.reasons ?? []).toEqual(gate.reasons);
        seen[moved.ok ? 'landed' : 'refused']++;
      },
    };
    for (const step of [...steps, 'land']) {
      await actions[step]();
      if (task().state !== 'done') continue;
      expect([approved, repo.read(id)]).toEqual([now, `${now.code}`]);
      return;
    }
  };

  const runs = {
    seed: Number(process.env.FUZZ_SEED ?? 7),
    numRuns: Number(process.env.FUZZ_RUNS ?? 25),
    endOnFailure: true,
  };
  await fc.assert(
    fc.asyncProperty(fc.array(fc.constantFrom(...STEPS), { minLength: 3, maxLength: 9 }), play),
    runs,
  );
  expect(Math.min(seen.landed, seen.refused)).toBeGreaterThan(2);
}, 900_000);
