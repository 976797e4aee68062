import {
  mkdirSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  rmSync,
  symlinkSync,
  writeFileSync,
} from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { parse } from 'jsonc-parser';
import { expect, onTestFinished, test } from 'vitest';
import {
  agentSettingsStatus,
  hookSettings,
  installAgentSettings,
  removeAgentSettings,
} from '../../src/host/agent-settings';

const FILES = ['.claude/settings.json', '.codex/hooks.json', '.gemini/settings.json'];
const [CLAUDE, , GEMINI] = FILES;

function project(files = {}) {
  const top = mkdtempSync(join(tmpdir(), 'workgate-settings-'));
  onTestFinished(() => rmSync(top, { recursive: true }));
  const write = (path, text) => {
    mkdirSync(dirname(join(top, path)), { recursive: true });
    writeFileSync(join(top, path), text);
  };
  for (const [path, text] of Object.entries(files)) write(path, text);
  const read = (path) => readFileSync(join(top, path), 'utf8');
  return { top, write, read, states: () => agentSettingsStatus(top).map(({ state }) => state) };
}

test('installs once, and leaves nothing behind', () => {
  const { top, read, states } = project();
  expect(states()).toEqual(['missing', 'missing', 'missing']);
  expect(installAgentSettings(top)).toEqual({ changed: FILES, skipped: [] });
  expect(JSON.parse(read(CLAUDE))).toEqual(hookSettings('claude'));
  expect(states()).toEqual(['installed', 'installed', 'installed']);
  expect(installAgentSettings(top).changed).toEqual([]);
  expect(removeAgentSettings(top).changed).toEqual(FILES);
  expect(readdirSync(top)).toEqual([]);
});

const OWN = `{
    // Why we allow this
    "permissions": { "allow": ["Bash(npm test)"] },
    "mcpServers": { "workgate": { "command": "my-wrapper" } },
    "hooks": {
        "SessionStart": [{ "hooks": [{ "type": "command", "command": "./greet.sh" }] }]
    }
}
`;

test.each([
  ['as it is', OWN],
  ['with tabs, CRLF and a BOM', `\uFEFF${OWN.replaceAll('    ', '\t').replaceAll('\n', '\r\n')}`],
])("keeps the user's own settings, %s", (_, own) => {
  const { top, read, states } = project({ [GEMINI]: own });
  installAgentSettings(top);
  const merged = read(GEMINI);
  expect(states()[2]).toBe('installed');
  expect(merged.startsWith(own.slice(0, own.indexOf('"hooks"')))).toBe(true);
  expect(/[^\r]\n/.test(merged)).toBe(!own.includes('\r'));
  expect(parse(merged).hooks.SessionStart).toEqual([
    ...parse(own).hooks.SessionStart,
    ...hookSettings('gemini').hooks.SessionStart,
  ]);
  removeAgentSettings(top);
  expect(read(GEMINI)).toContain('// Why we allow this');
  expect(parse(read(GEMINI))).toEqual(parse(own));
});

test("replaces an older handler, also where it shares a group with the user's", () => {
  const handlers = [{ command: './lint.sh' }, { command: 'workgate hook agent' }];
  const { top, read, states } = project({
    [CLAUDE]: JSON.stringify({
      hooks: { Stop: [{ hooks: handlers }], SessionEnd: [{ hooks: [handlers[1]] }] },
    }),
  });
  expect(states()[0]).toBe('outdated');
  installAgentSettings(top);
  const { hooks } = hookSettings('claude');
  expect(JSON.parse(read(CLAUDE)).hooks).toEqual({
    ...hooks,
    Stop: [{ hooks: [handlers[0]] }, ...hooks.Stop],
  });
});

test.each(['{ "a": ', '[]', '{ "hooks": [] }', '{ "hooks": { "Stop": "x" } }'])(
  'leaves %s alone, and says so',
  (text) => {
    const { top, read, states } = project({ [CLAUDE]: text });
    expect(installAgentSettings(top)).toMatchObject({ changed: FILES.slice(1), skipped: [{ file: CLAUDE }] });
    expect(read(CLAUDE)).toBe(text);
    expect(states()).toEqual(['unusable', 'installed', 'installed']);
  },
);

test('writes through no link', () => {
  const [{ top }, outside] = [project(), project()];
  symlinkSync(outside.top, join(top, '.claude'));
  expect(installAgentSettings(top).skipped).toMatchObject([{ file: CLAUDE }]);
  expect(readdirSync(outside.top)).toEqual([]);
});

test('notices hooks that local settings switch off', () => {
  const { top, write, states } = project();
  installAgentSettings(top);
  write('.claude/settings.local.json', '{ "disableAllHooks": true }');
  expect(states()).toEqual(['disabled', 'installed', 'installed']);
});
