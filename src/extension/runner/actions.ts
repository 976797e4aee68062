import { acceptPaths } from '../../actions/accept';
import { answerFinding } from '../../actions/answer';
import { approveSpec } from '../../actions/approve';
import { attest } from '../../actions/attest';
import { runTaskChecks } from '../../actions/check';
import type { Context } from '../../actions/context';
import { doctor } from '../../actions/doctor';
import { importBacklog } from '../../actions/import';
import { init } from '../../actions/init';
import { landTask } from '../../actions/land';
import { launchAgent, type LaunchOptions } from '../../actions/launch';
import { moveTask } from '../../actions/move';
import { newTask } from '../../actions/new';
import { override } from '../../actions/override';
import { planGoal } from '../../actions/plan';
import { promote } from '../../actions/promote';
import { openPullRequest } from '../../actions/pull-request';
import { pulse, type PulseOptions } from '../../actions/pulse';
import { refineTask } from '../../actions/refine';
import { reviewTask } from '../../actions/review';
import { type RunOptions, runQueue } from '../../actions/run';
import { startTask } from '../../actions/start';
import { stopAgent } from '../../actions/stop-agent';
import { submitTask } from '../../actions/submit';
import { sync } from '../../actions/sync';
import { commentOn, giveVerdict } from '../../actions/verdict';
import { installedTools } from '../../host/agents/tools';
import { installHooks } from '../../host/hooks/install';
import { openWorkspace } from '../../host/workspace';
import type { JobEvent } from './messages';

interface EditorContext extends Context {
  /** In the editor, agents get terminals. */
  agents: RunOptions;
}

/** Every action that the editor offers. Arguments and results must survive a structured clone. */
const ACTIONS = {
  ...{ newTask, moveTask, landTask, approveSpec, promote, runTaskChecks, submitTask },
  ...{ giveVerdict, commentOn, answerFinding, attest, acceptPaths, override },
  ...{ startTask, stopAgent, reviewTask, refineTask },
  ...{ init, doctor, importBacklog, openPullRequest, sync },
  launchAgent: (ctx: EditorContext, ref: string, how: Pick<LaunchOptions, 'tool' | 'resume'>) =>
    launchAgent(ctx, ref, { ...ctx.agents, ...how }),
  planGoal: (ctx: EditorContext, goal: string) => planGoal(ctx, goal, ctx.agents),
  runQueue: (ctx: EditorContext) => runQueue(ctx, ctx.agents),
  pulse: async (ctx: Context, options: PulseOptions) => ({
    ok: true as const,
    reports: await pulse(ctx, options),
  }),
  installHooks: async ({ ws }: Context) => ({ ok: true as const, ...(await installHooks(ws)) }),
  implementers: ({ ws }: Context) => ({
    ok: true as const,
    tools: installedTools(ws.config, ws.root).map(({ name, label, vendor }) => ({ name, label, vendor })),
  }),
} satisfies Record<string, (ctx: EditorContext, ...args: never[]) => unknown>;

export type ActionName = keyof typeof ACTIONS;
export type ArgumentsOf<Name extends ActionName> =
  Parameters<(typeof ACTIONS)[Name]> extends [unknown, ...infer Rest] ? Rest : never;
export type ResultOf<Name extends ActionName> = Awaited<ReturnType<(typeof ACTIONS)[Name]>>;

/** A check may print 100 MB. The log on disk keeps its end; the editor gets this much at this pace. */
const OUTPUT = { characters: 16_000, everyMs: 100 };

export async function runAction(
  root: string,
  name: ActionName,
  args: unknown[],
  signal: AbortSignal,
  emit: (...event: JobEvent) => Promise<void>,
): Promise<unknown> {
  let printed = '';
  let timer: NodeJS.Timeout | undefined;
  const flush = (): void => {
    clearTimeout(timer);
    if (printed !== '') void emit('output', printed);
    [printed, timer] = ['', undefined];
  };
  const ctx: EditorContext = {
    ws: openWorkspace(root),
    // The click, form or input box that led here is the person's yes.
    caller: { kind: 'person', confirm: () => Promise.resolve(true) },
    signal,
    progress: (step) => void emit('progress', step),
    output(text) {
      printed = (printed + text).slice(-OUTPUT.characters);
      timer ??= setTimeout(flush, OUTPUT.everyMs);
    },
    agents: {
      mode: 'terminal',
      launcher: (plan) => emit('launch', plan),
      onReport: (report) => void emit('report', report),
    },
  };
  try {
    return await (ACTIONS[name] as (ctx: EditorContext, ...args: unknown[]) => unknown)(ctx, ...args);
  } finally {
    flush();
  }
}
