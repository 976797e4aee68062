import { branchOf } from '../../core/paths';
import type { Line } from '../../core/pulse/report';
import { whyStuck } from '../../core/pulse/stuck';
import { STATES, type Task } from '../../core/task/task';
import { plural } from '../../core/words';
import { readAgent } from '../../host/agents/live';
import { loadBoard } from '../../host/board-files';
import type { Git } from '../../host/git';
import { readLedger } from '../../host/ledger-files';
import { audit } from '../audit';
import { standingsOf } from '../standing';
import type { Reading } from './reading';

export async function* boardLines({ ws }: Reading): AsyncIterable<Line> {
  const board = loadBoard(ws);
  yield { text: STATES.map((state) => `${state} ${board.inState(state).length}`).join(', ') };
  const standings = await standingsOf(ws, board);
  for (const { id, path, problems } of board.tasks()) {
    const invalid = standings.get(path)?.kind === 'invalid' ? 'It is in done without its proof.' : undefined;
    const trouble = invalid ?? problems[0]?.message;
    if (trouble !== undefined) yield { text: `${id}: ${trouble}`, bad: true, task: id };
  }
}

export async function* stuckLines({ ws, now }: Reading): AsyncIterable<Line> {
  const [board, { config }] = [loadBoard(ws), ws];
  const lines: Line[] = [];
  for (const task of [...board.tasks('active'), ...board.tasks('review')]) {
    const activity = {
      task,
      ledger: readLedger(ws, task.id),
      config,
      agent: readAgent(ws.stateDir, task.id),
    };
    // Git is asked only about a task that the ledger does not clear.
    const isClear =
      activity.ledger.records.length > 0 && !whyStuck({ ...activity, commits: [] }, now.getTime());
    const why =
      !isClear && whyStuck({ ...activity, commits: await commitTimes(ws.git, task) }, now.getTime());
    if (why)
      lines.push({ text: `${task.id} ${task.title} (${task.state}): ${why}`, bad: true, task: task.id });
  }
  yield* lines.length > 0 ? lines : [{ text: 'None.' }];
}

async function commitTimes(git: Git, { id, path }: Task): Promise<number[]> {
  const newest = ['log', '-1', '--no-show-signature', '--format=%ct'];
  const logs = await Promise.all([
    git.attempt([...newest, `refs/heads/${branchOf(id)}`, '--']),
    git.attempt([...newest, '--', `:(literal)${path}`]),
  ]);
  return logs.map(({ stdout }) => Number(stdout.toString()) * 1000).filter((time) => time > 0);
}

export async function* auditLines(reading: Reading): AsyncIterable<Line> {
  const { commits, violations, unverified } = await audit(reading, {});
  const standing = violations.filter(({ mended }) => !mended);
  const unsure = unverified.length > 0 ? `, ${unverified.length} could not be verified` : '';
  yield { text: `${plural(commits, 'commit')} replayed, ${plural(standing.length, 'violation')}${unsure}` };
  for (const { commit, task, reasons } of standing) {
    const text = `${[commit.slice(0, 7), task ?? []].flat().join(' ')}: ${reasons[0]?.message ?? ''}`;
    yield { text, bad: true, task };
  }
}
