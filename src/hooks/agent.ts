// An agent waits for this on every tool call, so whatever only some calls need is imported when they come.
import { readFileSync } from 'node:fs';
import { listReasons } from '../core/guard/denials';
import {
  contextReply,
  denyReply,
  readHookEvent,
  sendBackReply,
  type HookEvent,
  type Report,
} from '../core/guard/hook-event';
import type { Scene } from '../core/guard/places';
import type { ToolCall } from '../core/guard/tool-call';
import { reasonOf } from '../core/outcome';
import { reportAgent } from '../host/agents/live';
import { sceneAt } from '../host/guard-scene';
import { checkoutAt, stateDirOf } from '../host/place';
import type { Workspace } from '../host/workspace';
import { formatEdits, reasonsAgainst } from './agent-tools';

/** The task that this agent implements. Reviewers and planners have none. */
function implemented({ seat = 'implementer', task }: Scene): string | undefined {
  return seat === 'implementer' ? task : undefined;
}

function report(event: HookEvent, scene: Scene, status: Report): void {
  const [task, repository] = [implemented(scene), scene.here && checkoutAt(scene.here.root)];
  if (task === undefined || !repository) return;
  // Only a session that Workgate launched is one that it may resume.
  const sessionId = scene.seat === undefined ? undefined : event.sessionId;
  try {
    reportAgent(stateDirOf(repository), task, { type: 'hook', ...status, sessionId });
  } catch {
    // Live state is for display. A full disk must not stop an agent that may be about to free some.
  }
}

async function workspaceOf({ here }: Scene): Promise<Workspace | undefined> {
  return here && (await import('../host/workspace')).openWorkspace(here.top);
}

/** A call that cannot be judged is denied. */
async function guard(event: HookEvent, call: ToolCall): Promise<object | undefined> {
  const judged = async (): ReturnType<typeof reasonsAgainst> => {
    const scene = sceneAt(event.cwd);
    report(event, scene, { status: 'working' });
    return reasonsAgainst(call, scene);
  };
  const reasons = await judged().catch((error: unknown) => [
    {
      ...reasonOf(error),
      agentFix: 'Workgate cannot judge this call until that is mended. Stop, and tell a person.',
    },
  ]);
  return reasons.length === 0
    ? undefined
    : denyReply(event, `Workgate denied this call.\n${listReasons(reasons)}`);
}

async function greet(event: HookEvent, scene: Scene): Promise<object | undefined> {
  const ws = scene.seat === 'reviewer' ? undefined : await workspaceOf(scene);
  const oriented = ws && (await (await import('../actions/orient')).orient({ ws }, implemented(scene)));
  return oriented?.ok ? contextReply(event, oriented.text) : undefined;
}

async function stop(event: HookEvent, scene: Scene): Promise<object | undefined> {
  const task = implemented(scene);
  const ws = task === undefined ? undefined : await workspaceOf(scene);
  if (!ws || task === undefined) return undefined;
  const verdict = await (await import('../actions/stop-gate')).stopGate({ ws }, task);
  if (verdict.kind === 'send-back') return sendBackReply(verdict.message);
  report(event, scene, { status: 'finished' });
  return undefined;
}

async function reply(event: HookEvent): Promise<object | undefined> {
  if (event.kind === 'before-tool') return guard(event, event.call);
  const scene = sceneAt(event.cwd);
  switch (event.kind) {
    case 'after-tool': {
      report(event, scene, { status: 'working' });
      const problems = await formatEdits(event.call, scene);
      return problems.length === 0 ? undefined : contextReply(event, problems.join('\n\n'));
    }
    case 'session-start':
      report(event, scene, { status: 'working' });
      // A resumed session has its context, and Gemini CLI loses its first prompt if it is given more.
      return event.resumed ? undefined : greet(event, scene);
    case 'stop':
      return stop(event, scene);
    case 'status':
      report(event, scene, event.report);
      return undefined;
    case 'other':
      return undefined;
  }
}

function readEvent(): HookEvent | undefined {
  try {
    return readHookEvent(JSON.parse(readFileSync(0, 'utf8')), process.cwd());
  } catch {
    return undefined;
  }
}

/**
 * Answers one event from standard input. Every CLI reads exit 0 with no output as "go on", exit 2 as a block,
 * and exit 1 as a warning.
 */
export async function runAgentHook(): Promise<number> {
  const event = readEvent();
  if (!event) {
    process.stderr.write(
      "workgate hook agent expects an agent CLI's hook event, as JSON on standard input.\n",
    );
    return 2;
  }
  try {
    const answer = await reply(event);
    // With nothing to flush, there is no need to wait while Node takes itself apart.
    if (!answer) process.exit(0);
    process.stdout.write(`${JSON.stringify(answer)}\n`);
    return 0;
  } catch (error) {
    const { message, fix } = reasonOf(error);
    process.stderr.write(`Workgate: ${message} ${fix}\n`);
    return 1;
  }
}
