import { execSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import { existsSync, mkdirSync, writeFileSync } from 'node:fs';
import { homedir } from 'node:os';
import { join } from 'node:path';

const manifest = JSON.stringify({
  private: true,
  dependencies: {
    '@anthropic-ai/claude-code': '2.1.358',
    '@google/gemini-cli': '0.72.0',
    '@openai/codex': '0.177.4',
  },
});

/** Outside the checkout and off the ordinary PATH, so that nothing else finds these CLIs by accident. */
export const agentCache = join(
  process.env.XDG_CACHE_HOME ?? join(homedir(), '.cache'),
  'workgate',
  `agents-${createHash('sha256').update(manifest).digest('hex').slice(0, 12)}`,
);

export function installAgentClis() {
  const complete = join(agentCache, 'complete');
  if (existsSync(complete)) return;
  console.log(`Installing Claude Code, Codex and Gemini CLI into ${agentCache}`);
  mkdirSync(agentCache, { recursive: true });
  writeFileSync(join(agentCache, 'package.json'), manifest);
  execSync('npm install --no-audit --no-fund --loglevel=error', { cwd: agentCache, stdio: 'inherit' });
  writeFileSync(complete, '');
}
