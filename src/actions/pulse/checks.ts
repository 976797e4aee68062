import { Fault } from '../../core/outcome';
import type { Line } from '../../core/pulse/report';
import { type CheckRun, logFileOf, logTail, runChecks } from '../../host/checks';
import { topOf, treeDigest } from '../../host/work/trees';
import { branchIn } from '../../host/place';
import type { Workspace } from '../../host/workspace';
import type { Reading } from './reading';
import { followStreak } from './streak';

export function baseName(ws: Workspace): string {
  return ws.config.base ?? branchIn(ws.repository) ?? 'HEAD';
}

/** Runs the checks afresh every time: a tree that passed yesterday can fail today. */
export async function* checkLines(reading: Reading): AsyncIterable<Line> {
  const { ws, signal } = reading;
  const { checks } = ws.config;
  if (checks.length === 0) {
    yield { text: 'No checks are configured.' };
    return;
  }
  const [commit] = await ws.git.commits([baseName(ws)]);
  if (commit === undefined)
    throw new Fault('no-base', `The base, ${baseName(ws)}, has no commit.`, 'Fetch it.');
  yield { text: `${baseName(ws)} at ${commit.slice(0, 7)}` };

  const target = { task: '_pulse', commit, tree: treeDigest(await topOf(ws.git, commit)) };
  const runs = await runChecks(ws, target, checks, { signal });
  const couldNotRun = ({ outcome }: CheckRun): boolean => outcome === 'could-not-run';
  for (const run of runs.filter((each) => !couldNotRun(each))) {
    const bad = run.outcome !== 'passed';
    const log = bad ? `. Log: ${logFileOf(ws, run) ?? ''}` : '';
    yield {
      text: `${run.name}: ${run.outcome.replace('-', ' ')} in ${(run.durationMs / 1000).toFixed(1)} s${log}`,
      bad,
    };
    yield* await followStreak(reading, { kind: 'check', name: run.name }, bad);
  }
  const causes = runs.filter(couldNotRun).map((run) => `${run.name} could not run: ${logTail(ws, run, 2)}`);
  if (causes.length > 0) throw new Fault('could-not-run', causes.join('; '), 'Install what it needs.');
}
