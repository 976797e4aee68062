import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdirSync, mkdtempSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { networkInterfaces } from 'node:os';
import { delimiter, dirname, join } from 'node:path';
import { createInterface } from 'node:readline';
import { text } from 'node:stream/consumers';
import { onTestFinished } from 'vitest';
import { removeFolder } from '../support/remove';
import { agentCache } from './install.mjs';
import { startMockModel } from './mock-model';

export const TOOLS = ['claude', 'codex', 'gemini'] as const;

const codexConfig = (url, repository) => `model = "mock-model"
model_provider = "mock"
check_for_update_on_startup = false
analytics.enabled = false
feedback.enabled = false
features = { plugins = false, apps = false, daemon_updates = false }
[model_providers.mock]
name = "mock"
base_url = "${url}/v1"
env_key = "MOCK_KEY"
wire_api = "responses"
request_max_retries = 0
stream_max_retries = 0
[projects.${JSON.stringify(repository)}]
trust_level = "trusted"
`;

const geminiSettings = {
  security: { auth: { selectedType: 'gemini-api-key' } },
  general: { enableAutoUpdate: false },
  privacy: { usageStatisticsEnabled: false },
  telemetry: { enabled: false },
  model: { name: 'mock-model' },
};

/**
 * The three real CLIs for one test: a fresh home, an environment made from nothing, dummy keys and a mock model.
 * Start them, and whatever starts them, only with this `env`, and never synchronously: the model runs in this process.
 */
export async function openLab(repository: string) {
  if (Object.keys(networkInterfaces()).some((name) => name !== 'lo')) {
    throw new Error('The agent CLIs run only where loopback is the whole network: use npm run test:agents.');
  }
  const model = await startMockModel();
  // Not in the temporary folder, where Codex will not set up its helper programs.
  const home = mkdtempSync(join(agentCache, 'home-'));
  onTestFinished(() => {
    model.close();
    return removeFolder(home);
  });

  const put = (path, content) => {
    mkdirSync(dirname(join(home, path)), { recursive: true });
    writeFileSync(join(home, path), content);
  };
  put('.gitconfig', '[user]\nname = Test\nemail = test@example.com\n');
  put('.codex/config.toml', codexConfig(model.url, repository));
  put('.gemini/settings.json', JSON.stringify(geminiSettings));
  put(
    '.claude.json',
    JSON.stringify({
      hasCompletedOnboarding: true,
      customApiKeyResponses: { approved: ['dummy'] },
      projects: { [repository]: { hasTrustDialogAccepted: true } },
    }),
  );
  mkdirSync(join(home, 'bin'));
  symlinkSync(process.execPath, join(home, 'bin/node'));

  const env = {
    PATH: [join(agentCache, 'node_modules/.bin'), join(home, 'bin'), '/usr/bin', '/bin'].join(delimiter),
    HOME: home,
    SHELL: '/bin/bash',
    LANG: 'C.UTF-8',
    GIT_CONFIG_NOSYSTEM: '1',
    ANTHROPIC_BASE_URL: model.url,
    ANTHROPIC_API_KEY: 'dummy',
    DISABLE_AUTOUPDATER: '1',
    DISABLE_TELEMETRY: '1',
    CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: '1',
    CODEX_HOME: join(home, '.codex'),
    MOCK_KEY: 'dummy',
    GEMINI_API_KEY: 'dummy',
    GOOGLE_GEMINI_BASE_URL: model.url,
  };

  async function run([program, ...args]: string[], { cwd = repository, input = '', env: extra = {} } = {}) {
    const child = spawn(program, args, { cwd, env: { ...env, ...extra }, timeout: 200_000 });
    child.stdin.end(input);
    const [stdout, stderr, [code]] = await Promise.all([
      text(child.stdout),
      text(child.stderr),
      once(child, 'exit'),
    ]);
    return { code, stdout, stderr };
  }

  /** Records in the fresh home what a user records by accepting Codex's "Hooks need review" dialog. */
  async function trustCodexHooks() {
    const server = spawn('codex', ['app-server'], {
      cwd: repository,
      env,
      stdio: ['pipe', 'pipe', 'ignore'],
    });
    const send = (message) => server.stdin.write(`${JSON.stringify(message)}\n`);
    send({ id: 1, method: 'initialize', params: { clientInfo: { name: 'workgate-tests', version: '1' } } });
    send({ method: 'initialized' });
    send({ id: 2, method: 'hooks/list', params: { cwds: [repository] } });
    for await (const line of createInterface(server.stdout)) {
      const { id, result } = JSON.parse(line);
      if (id !== 2) continue;
      const trust = result.data[0].hooks.map(
        (hook) => `[hooks.state.${JSON.stringify(hook.key)}]\ntrusted_hash = "${hook.currentHash}"\n`,
      );
      put('.codex/config.toml', readFileSync(join(home, '.codex/config.toml'), 'utf8') + trust.join(''));
      server.stdin.end();
    }
  }

  return { home, env, model, run, trustCodexHooks };
}
