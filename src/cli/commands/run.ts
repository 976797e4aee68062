import { runQueue, type QueueReport, type Ran } from '../../actions/run';
import { endAgent } from '../../actions/stop-agent';
import { publicReason } from '../../core/gate/reason';
import { oneLine } from '../../core/words';
import type { Launcher } from '../../host/agents/launch-plan';
import { runProcess } from '../../host/process';
import { countArgument } from '../arguments';
import type { Define } from '../cli';

function say(...words: string[]): void {
  process.stderr.write(`${new Date().toTimeString().slice(0, 8)} ${oneLine(words.join(' '))}\n`);
}

/** Says each reason once. Tasks that only wait their turn would drown the rest, so only the first is named. */
function announcer(): (report: QueueReport) => void {
  const said = new Map<string, string>();
  return ({ waiting }) => {
    const next = waiting.find(({ reason }) => reason.code === 'queued');
    for (const each of waiting.filter((one) => one.reason.code !== 'queued' || one === next)) {
      if (said.get(each.task) !== each.reason.message) say(each.task, `waits: ${each.reason.message}`);
      said.set(each.task, each.reason.message);
    }
  };
}

function summary({ landed, working, waiting, stopped }: Ran): string {
  const lines = [
    ...(landed.length > 0 ? [`Landed: ${landed.join(', ')}.`] : []),
    ...(stopped
      ? [
          `Stopped${working.length > 0 ? `, with ${working.join(', ')} unfinished` : ''}. Run it again to go on.`,
        ]
      : []),
    ...waiting.map(({ task, reason }) => `${task}: ${reason.message}\n  ${reason.fix}`),
  ];
  return (
    lines.join('\n') ||
    'Nothing is ready to start. `workgate promote` moves approved, unblocked tasks to ready.'
  );
}

export const define: Define = (command, cli) => {
  command
    .description('work the queue with headless agents: start, review, send back, and land if autoLand is set')
    .option('--limit <n>', "how many agents work at once (default: the config's maxAgents)", countArgument)
    .action(async ({ limit }: { limit?: number }) => {
      const ctx = { ...cli.cancellable, progress: say };
      const wrappers = new Map<Promise<unknown>, string>();
      const launcher: Launcher = ({ task = '', command: program, args, cwd, env }) => {
        const ended: Promise<unknown> = runProcess([program, ...args], { cwd, env }).then(() =>
          wrappers.delete(ended),
        );
        wrappers.set(ended, task);
      };
      try {
        const ran = await runQueue(ctx, {
          launcher,
          mode: 'headless',
          limit,
          onEvent: say,
          onReport: announcer(),
        });
        cli.report(ran, summary, (value) => ({
          ...value,
          waiting: value.waiting.map(({ task, reason }) => ({ task, reason: publicReason(reason) })),
        }));
      } finally {
        // Nobody would watch a headless agent that outlived its run.
        await Promise.all(
          [...wrappers].map(([ended, task]) => endAgent(ctx.ws.stateDir, task).then(() => ended)),
        );
      }
    });
};
