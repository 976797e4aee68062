import { dirname, join } from 'node:path';
import * as v from 'valibot';
import { eventsIn } from '../../core/review/reply';
import { hookSettings } from '../agent-settings';
import { flag, pointerTo, type Adapter } from './adapter';

const count = v.optional(v.number(), 0);

const envelope = v.object({
  is_error: v.boolean(),
  subtype: v.optional(v.string()),
  result: v.optional(v.string()),
  structured_output: v.optional(v.unknown()),
  session_id: v.optional(v.string()),
  total_cost_usd: v.optional(v.number()),
  usage: v.optional(
    v.object({
      input_tokens: count,
      cache_creation_input_tokens: count,
      cache_read_input_tokens: count,
      output_tokens: count,
    }),
    {},
  ),
});

export const claude: Adapter = {
  name: 'claude',
  label: 'Claude Code',
  vendor: 'anthropic',
  install: 'npm install -g @anthropic-ai/claude-code',
  models: { fast: 'sonnet', strong: 'opus' },
  takesSessionId: true,
  steering: ['**/CLAUDE.md', '**/CLAUDE.local.md', '**/.claude/**', '.mcp.json'],

  work({ mode, model, sessionId, resume, scratch, promptFile, mcp }) {
    const settings = join(scratch, 'settings.json');
    const servers = join(scratch, 'mcp.json');
    return {
      argv: [
        'claude',
        ...flag(resume ? '--resume' : '--session-id', sessionId),
        ...flag('--model', model),
        ...['--settings', settings, '--mcp-config', servers, '--permission-mode', 'acceptEdits'],
        ...['--allowedTools', 'mcp__workgate'],
        ...(mode === 'headless'
          ? ['Bash', '-p', '--output-format', 'stream-json', '--verbose']
          : ['Bash(workgate *)', '--add-dir', dirname(promptFile), '--', pointerTo(promptFile)]),
      ],
      files: {
        [settings]: JSON.stringify({ ...hookSettings('claude'), disableAllHooks: false }),
        [servers]: JSON.stringify({ mcpServers: { workgate: mcp } }),
      },
    };
  },

  ask: ({ model, jsonSchema }) => ({
    argv: [
      ...['claude', '-p', '--output-format', 'json', '--json-schema', JSON.stringify(jsonSchema)],
      ...flag('--model', model),
      ...['--restricted', '--strict-mcp-config', '--tools', 'Read,Grep,Glob'],
      ...['--permission-mode', 'dontAsk', '--no-session-persistence'],
    ],
  }),

  read(stdout) {
    const parsed = v.safeParse(
      envelope,
      eventsIn(stdout).findLast((event) => event.type === 'result'),
    );
    if (!parsed.success) return { text: '' };
    const { is_error, subtype, result, structured_output, session_id, total_cost_usd, usage } = parsed.output;
    return {
      text: structured_output === undefined ? '' : JSON.stringify(structured_output),
      error: is_error ? (result ?? subtype ?? 'an error') : undefined,
      sessionId: session_id,
      usage: {
        inputTokens: usage.input_tokens + usage.cache_creation_input_tokens + usage.cache_read_input_tokens,
        outputTokens: usage.output_tokens,
        costUsd: total_cost_usd,
      },
    };
  },
};
