import { join } from 'node:path';
import * as v from 'valibot';
import { eventsIn } from '../../core/review/reply';
import { flag, pointerTo, type Adapter, type Reply, type Session } from './adapter';

const event = v.variant('type', [
  v.object({ type: v.literal('thread.started'), thread_id: v.string() }),
  v.object({
    type: v.literal('item.completed'),
    item: v.object({ type: v.literal('agent_message'), text: v.string() }),
  }),
  v.object({
    type: v.literal('turn.completed'),
    usage: v.object({ input_tokens: v.number(), output_tokens: v.number() }),
  }),
  v.object({ type: v.literal('turn.failed'), error: v.object({ message: v.string() }) }),
]);

/** `submit` runs the checks, which take longer than Codex's default minute. */
const TOOL_TIMEOUT_SECONDS = 3600;

/** JSON's strings, numbers and arrays are TOML too. The server runs outside the sandbox, so it can commit. */
function mcpFlags({ command, args, env }: Session['mcp']): string[] {
  const settings = {
    command,
    args,
    default_tools_approval_mode: 'approve',
    tool_timeout_sec: TOOL_TIMEOUT_SECONDS,
    ...Object.fromEntries(Object.entries(env).map(([name, value]) => [`env.${name}`, value])),
  };
  return Object.entries(settings).flatMap(([key, value]) => [
    '-c',
    `mcp_servers.workgate.${key}=${JSON.stringify(value)}`,
  ]);
}

export const codex: Adapter = {
  name: 'codex',
  label: 'Codex',
  vendor: 'openai',
  install: 'npm install -g @openai/codex',
  models: {},
  takesSessionId: false,
  steering: ['**/AGENTS.md', '**/AGENTS.override.md', '**/.codex/**', '**/.agents/**'],

  work({ mode, model, sessionId, resume, cwd, promptFile, mcp }) {
    const options = ['-s', 'workspace-write', ...flag('-m', model), ...mcpFlags(mcp)];
    const resuming = resume ? flag('resume', sessionId) : [];
    return {
      argv:
        mode === 'headless'
          ? ['codex', 'exec', '--json', ...options, ...resuming, '-']
          : // The shared daemon would give this session the environment of whichever came first.
            ['codex', ...resuming, '--no-daemon', '-a', 'on-request', ...options, pointerTo(promptFile)],
      // A worktree gets the main checkout's hooks only if it has this folder.
      folders: [join(cwd, '.codex')],
    };
  },

  ask({ model, scratch, jsonSchema }) {
    const schema = join(scratch, 'schema.json');
    return {
      argv: [
        ...['codex', 'exec', '--json', '-s', 'read-only', '--disable', 'hooks', '--ephemeral'],
        ...flag('-m', model),
        ...['--output-schema', schema, '-'],
      ],
      files: { [schema]: JSON.stringify(jsonSchema) },
    };
  },

  read(stdout) {
    const reply: Reply = { text: '' };
    for (const each of eventsIn(stdout)) {
      if (!v.is(event, each)) continue;
      if (each.type === 'thread.started') reply.sessionId = each.thread_id;
      else if (each.type === 'item.completed') reply.text = each.item.text;
      else if (each.type === 'turn.failed') reply.error = each.error.message;
      else reply.usage = { inputTokens: each.usage.input_tokens, outputTokens: each.usage.output_tokens };
    }
    return reply;
  },
};
