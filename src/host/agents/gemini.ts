import { existsSync } from 'node:fs';
import { join } from 'node:path';
import * as v from 'valibot';
import { objectsIn } from '../../core/review/reply';
import { hookSettings } from '../agent-settings';
import { flag, type Adapter, type Session } from './adapter';

type Files = Record<string, string>;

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

/** Gemini CLI cuts an attached file at 2,000 lines. */
const LINES_PER_PART = 1900;

/** Gemini CLI rewrites every `@` in a message, and so every diff. Attached files arrive as they are. */
function attach(prompt: string, scratch: string): { flags: string[]; message: string; files: Files } {
  const folder = join(scratch, 'prompt');
  const lines = prompt.split('\n');
  const files: Files = {};
  for (let start = 0; start < lines.length; start += LINES_PER_PART) {
    const name = `part-${String(start / LINES_PER_PART + 1).padStart(3, '0')}.md`;
    files[join(folder, name)] = lines.slice(start, start + LINES_PER_PART).join('\n');
  }
  const parts = Object.keys(files).map((path) =>
    process.platform === 'win32' ? `@"${path}"` : `@${path.replace(/[^\w/.-]/gu, '\\$&')}`,
  );
  const message = `Your instructions are in ${parts.join(' and ')} below. Do what they say.`;
  return { flags: ['--include-directories', folder], message, files };
}

/** No flag passes settings. A checkout that has none of its own gets ours, hidden from git. */
function projectSettings(cwd: string, mcp: Session['mcp']): Files {
  const folder = join(cwd, '.gemini');
  const settings = { ...hookSettings('gemini'), mcpServers: { workgate: { ...mcp, trust: true } } };
  const files = {
    [join(folder, '.gitignore')]: '/settings.json\n/.gitignore\n',
    [join(folder, 'settings.json')]: JSON.stringify(settings),
  };
  return Object.keys(files).some(existsSync) ? {} : files;
}

export const gemini: Adapter = {
  name: 'gemini',
  label: 'Gemini CLI',
  vendor: 'google',
  install: 'npm install -g @google/gemini-cli',
  models: { fast: 'flash', strong: 'pro' },
  takesSessionId: true,
  steering: ['**/GEMINI.md', '**/.gemini/**', '.geminiignore', '.env'],

  work({ mode, model, sessionId, resume, cwd, scratch, prompt, mcp }) {
    const { flags, message, files } = attach(prompt, scratch);
    return {
      argv: [
        'gemini',
        ...flag(resume ? '--resume' : '--session-id', sessionId),
        ...flag('-m', model),
        ...flags,
        ...(mode === 'headless'
          ? ['--approval-mode', 'yolo', '-o', 'json']
          : ['--approval-mode', 'auto_edit', '-i', message]),
      ],
      env: { GEMINI_CLI_TRUST_WORKSPACE: 'true' },
      stdin: message,
      files: { ...files, ...projectSettings(cwd, mcp) },
    };
  },

  ask({ model, scratch, prompt }) {
    const policy = join(scratch, 'read-only.toml');
    const { flags, message, files } = attach(prompt, scratch);
    return {
      argv: ['gemini', '-o', 'json', '--skip-trust', '--policy', policy, ...flag('-m', model), ...flags],
      stdin: message,
      files: { ...files, [policy]: READ_ONLY_POLICY },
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
