import type { Line } from '../../core/pulse/report';
import { Gh } from '../../host/gh';
import { baseName } from './checks';
import type { Reading } from './reading';
import { followStreak } from './streak';

export async function* pullRequestLines({ ws, signal }: Reading): AsyncIterable<Line> {
  const open = await new Gh(ws.root, signal).openPullRequests();
  if (open.length === 0) yield { text: 'None.' };
  for (const { number, title, isDraft, url } of open)
    yield { text: `#${number} ${title}${isDraft ? ' (draft)' : ''}`, url };
}

export async function* workflowLines(reading: Reading): AsyncIterable<Line> {
  const { ws, signal } = reading;
  const gh = new Gh(ws.root, signal);
  const workflows = await gh.workflows();
  if (workflows.length === 0) yield { text: 'None.' };
  for (const workflow of workflows) {
    const { name } = workflow;
    const run = await gh.newestRealRun(workflow);
    if (!run) {
      yield { text: `${name}: no recent run has a result` };
      continue;
    }
    const bad = run.conclusion !== 'success';
    yield {
      text: `${name}: ${run.conclusion} on ${run.headBranch}, ${run.createdAt.slice(0, 10)}`,
      url: run.url,
      bad,
    };
    // `origin/main` is `main` to GitHub.
    if (`/${baseName(ws)}`.endsWith(`/${run.headBranch}`))
      yield* await followStreak(reading, { kind: 'workflow', name }, bad);
  }
}
