import { dirname, join } from 'node:path';
import * as v from 'valibot';
import { objectsIn } from '../../core/review/reply';
import { hookSettings } from '../agent-settings';
import { flag, pointerTo, type Adapter } from './adapter';

const tokens = v.object({ input: v.number(), candidates: v.number() });

const envelope = v.object({
  session_id: v.optional(v.string()),
  response: v.optional(v.string(), ''),
  error: v.optional(v.object({ message: v.string() })),
  stats: v.optional(v.object({ models: v.record(v.string(), v.object({ tokens })) })),
});

/** Plan mode is not read-only: the model can leave it by itself. */
const READ_ONLY_POLICY = `[[rule]]
toolName = "*"
decision = "deny"
priority = 900

[[rule]]
toolName = ["read_file", "list_directory", "glob", "grep_search"]
decision = "allow"
priority = 950
`;

export const gemini: Adapter = {
  name: 'gemini',
  label: 'Gemini CLI',
  vendor: 'google',
  install: 'npm install -g @google/gemini-cli',
  models: { fast: 'flash', strong: 'pro' },
  takesSessionId: true,
  steering: ['**/GEMINI.md', '**/.gemini/**', '.geminiignore', '.env'],

  work({ mode, model, sessionId, resume, scratch, promptFile, mcp }) {
    const settings = join(scratch, 'settings.json');
    const mcpServers = { workgate: { ...mcp, trust: true } };
    return {
      argv: [
        'gemini',
        ...flag(resume ? '--resume' : '--session-id', sessionId),
        ...flag('-m', model),
        ...(mode === 'headless'
          ? ['--approval-mode', 'yolo', '-o', 'json']
          : [
              ...['--approval-mode', 'auto_edit', '--include-directories', dirname(promptFile)],
              ...['-i', pointerTo(promptFile)],
            ]),
      ],
      // The defaults are the lowest layer of settings, so the user's and the project's still apply.
      env: { GEMINI_CLI_TRUST_WORKSPACE: 'true', GEMINI_CLI_SYSTEM_DEFAULTS_PATH: settings },
      files: { [settings]: JSON.stringify({ ...hookSettings('gemini'), mcpServers }) },
    };
  },

  ask({ model, scratch }) {
    const policy = join(scratch, 'read-only.toml');
    return {
      argv: ['gemini', '-o', 'json', '--skip-trust', '--policy', policy, ...flag('-m', model)],
      files: { [policy]: READ_ONLY_POLICY },
    };
  },

  read(stdout, stderr) {
    const parsed = v.safeParse(envelope, objectsIn(stdout).at(-1) ?? objectsIn(stderr).at(-1));
    if (!parsed.success) return { text: '' };
    const { session_id, response, error, stats } = parsed.output;
    const total = (kind: 'input' | 'candidates'): number =>
      Object.values(stats?.models ?? {}).reduce((sum, model) => sum + model.tokens[kind], 0);
    return {
      text: response,
      error: error?.message,
      sessionId: session_id,
      usage: stats && { inputTokens: total('input'), outputTokens: total('candidates') },
    };
  },
};
