import fc from 'fast-check';
import { expect, test } from 'vitest';
import { Reader } from '../../src/extension/worker/reader';
import { armedRepo, commitUnhooked, gitMove, NO_HOOKS } from '../support/armed';
import { connectMcp } from '../support/mcp';
import { AS_AGENT } from '../support/repo';

const RUNS = {
  seed: Number(process.env.FUZZ_SEED ?? 7),
  numRuns: Number(process.env.FUZZ_RUNS ?? 10),
  endOnFailure: true,
};
const messagesOf = ({ reasons }) => reasons.map(({ message }) => message);

/** What can go wrong with a task that was approved. */
const MISHAPS = {
  rejected: (repo, id) => repo.verdict(id, 'changes-requested'),
  'code changes': (repo, id) => repo.write(id, 'changed'),
  'spec changes': (repo, _, path) => repo.edit(path, 'it works', 'it flies'),
  'a new criterion': (repo, _, path) => repo.edit(path, '- [', '- [ ] it is quick\n- ['),
  'a question': (repo, _, path) => repo.edit(path, /(Open questions[^]*?)none/, '$1Why?'),
  'a lost dependency': (repo, _, path) => repo.edit(path, 'depends_on: []', 'depends_on: [GONE-1]'),
};

async function boardGate(repo, id, to) {
  const reader = new Reader({ id: 'r', folder: repo.root, trusted: true }, async () => {}, expect.fail);
  await reader.open();
  const gate = await reader.inspector.gate(reader.board.entry(id), to);
  await reader.close();
  return gate;
}

test('the board, the CLI, MCP, the agent hook, the git hooks and audit give the same reasons', async () => {
  const repo = armedRepo({}, { 'work/done/.gitkeep': '' });
  const { call } = await connectMcp(repo);
  let submitsRefused = 0;

  const compare = async (mishaps: string[]) => {
    const id = `TASK-${String(repo.ok(['list']).length + 1).padStart(3, '0')}`;
    repo.task(undefined, '--scope', id);
    repo.verdict(id);
    const { path } = repo.show(id);
    for (const mishap of mishaps) MISHAPS[mishap](repo, id, path);
    if (repo.git('status', '--porcelain') !== '') commitUnhooked(repo, 'Mishaps');

    const messages = messagesOf(repo.cli(['gate', id, '--json']).json);
    expect(messages).not.toEqual([]);
    expect(messagesOf(await boardGate(repo, id, 'done'))).toEqual(messages);
    expect(messagesOf(repo.cli(['move', id, 'done', '--json']).json)).toEqual(messages);

    // A move by hand settles nothing, so it may meet further reasons.
    const event = { hook_event_name: 'PreToolUse', cwd: repo.root, tool_name: 'Bash' };
    const input = JSON.stringify({ ...event, tool_input: { command: `git mv ${path} work/done/` } });
    const byHand = [repo.cli(['hook', 'agent'], { ...AS_AGENT, input }).json.reason];
    gitMove(repo, id);
    for (const flags of [[], ['--no-verify']])
      byHand.push(repo.run(['git', 'commit', '-m', 'Done', ...flags]).text);
    commitUnhooked(repo);
    byHand.push(repo.cli(['audit', 'HEAD^..HEAD']).text);
    repo.git(...NO_HOOKS, 'reset', '-q', '--hard', 'HEAD^');
    for (const text of byHand) for (const message of messages) expect(text).toContain(message);

    // An agent cannot land, so MCP is compared at the review gate.
    const review = repo.cli(['gate', id, '--to', 'review', '--json'], AS_AGENT).json;
    expect((await call('submit', { id })).reasons ?? []).toEqual(review.reasons);
    submitsRefused += Number(!review.ok);
  };
  await fc.assert(
    fc.asyncProperty(fc.subarray(Object.keys(MISHAPS), { minLength: 1, maxLength: 3 }), compare),
    RUNS,
  );
  expect(submitsRefused).toBeGreaterThan(2);
}, 900_000);
