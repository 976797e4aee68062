import { parse, type JSONPath, type ParseError } from 'jsonc-parser';
import {
  existsSync,
  lstatSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  rmdirSync,
  rmSync,
  writeFileSync,
} from 'node:fs';
import { dirname, join } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import * as v from 'valibot';
import { setSetting } from '../core/setup/settings';
import { HOOK_FORMATS, VENDORED_CLI, type HookedTool, type HookFormat } from './hook-formats';

const TOOLS = Object.keys(HOOK_FORMATS) as HookedTool[];

const groupSchema = v.looseObject({
  hooks: v.optional(v.array(v.looseObject({ command: v.optional(v.string()) }))),
});
const settingsSchema = v.looseObject({
  hooks: v.optional(v.record(v.string(), v.unknown())),
  mcpServers: v.optional(v.record(v.string(), v.unknown())),
});

type Group = v.InferOutput<typeof groupSchema>;
type Settings = v.InferOutput<typeof settingsSchema>;

/** `file` is from the top of the checkout. */
export type SettingsStatus = { tool: HookedTool; file: string } & (
  { state: 'installed' | 'missing' | 'outdated' | 'disabled' } | { state: 'unusable'; problem: string }
);

/** `changed` lists files that were written or deleted. A `skipped` file was left as it is. */
export interface SettingsChange {
  changed: string[];
  skipped: { file: string; problem: string }[];
}

/** The same handlers that `installAgentSettings` merges in, so a CLI that is given both runs each once. */
export function hookSettings(tool: HookedTool): { hooks: Record<string, Group[]> } {
  const { guard, others, timeout, guardKeys, run }: HookFormat = HOOK_FORMATS[tool];
  const handler = { type: 'command', ...run, timeout };
  return {
    hooks: {
      [guard.event]: [{ matcher: guard.matcher, hooks: [{ ...handler, ...guardKeys }] }],
      ...Object.fromEntries(others.map((event) => [event, [{ hooks: [handler] }]])),
    },
  };
}

function isOurs({ command = '' }: { command?: string }): boolean {
  return command.includes('workgate') && command.includes(' hook agent');
}

/** Undefined when the text is not settings that can be edited safely. */
function parseSettings(text: string): Settings | undefined {
  const errors: ParseError[] = [];
  const value: unknown = parse(text.replace(/^\uFEFF/, ''), errors, { allowTrailingComma: true });
  if (errors.length > 0 || !v.is(settingsSchema, value)) return undefined;
  return [value, value.hooks, value.mcpServers].some(Array.isArray) ? undefined : value;
}

function groupsOf(text: string, event: string): Group[] {
  const groups = parseSettings(text)?.hooks?.[event];
  return v.is(v.array(groupSchema), groups) ? groups : [];
}

function withoutOurs(text: string, event: string): string {
  const groups = groupsOf(text, event);
  const index = groups.findLastIndex((group) => group.hooks?.some(isOurs));
  const handlers = groups[index]?.hooks;
  if (!handlers) return text;
  const path: JSONPath = ['hooks', event];
  if (handlers.length > 1) path.push(index, 'hooks', handlers.findIndex(isOurs));
  else if (groups.length > 1) path.push(index);
  return withoutOurs(setSetting(text, path, undefined), event);
}

function eventsOf(text: string): string[] {
  return Object.keys(parseSettings(text)?.hooks ?? {});
}

/** A server of that name which the user set up in their own way stays theirs. */
function withServer(text: string, wanted: object | undefined): string {
  const servers = parseSettings(text)?.mcpServers ?? {};
  const isTheirs = servers.workgate !== undefined && !JSON.stringify(servers.workgate).includes(VENDORED_CLI);
  if (isTheirs || isDeepStrictEqual(servers.workgate, wanted)) return text;
  const leavesNone = !wanted && Object.keys(servers).length === 1;
  return setSetting(text, leavesNone ? ['mcpServers'] : ['mcpServers', 'workgate'], wanted);
}

function unmerged(text: string): string {
  const left = eventsOf(text).reduce(withoutOurs, text);
  const tidy = left === text || eventsOf(left).length > 0 ? left : setSetting(left, ['hooks'], undefined);
  return withServer(tidy, undefined);
}

/** Leaves a current group where it is: Codex keys its trust in a hook by position. */
function merged(text: string, tool: HookedTool): string {
  const wanted = hookSettings(tool).hooks;
  const { mcpServer }: HookFormat = HOOK_FORMATS[tool];
  const hooked = [...new Set([...Object.keys(wanted), ...eventsOf(text)])].reduce((result, event) => {
    const ours = groupsOf(result, event).filter((group) => group.hooks?.some(isOurs));
    const [group] = wanted[event] ?? [];
    if (isDeepStrictEqual(ours, wanted[event])) return result;
    const cleared = withoutOurs(result, event);
    return group ? setSetting(cleared, ['hooks', event, -1], group) : cleared;
  }, text);
  return withServer(hooked, mcpServer);
}

function readSettings(checkout: string, tool: HookedTool): { text: string } | { problem: string } {
  const path = join(checkout, HOOK_FORMATS[tool].file);
  const folder = lstatSync(dirname(path), { throwIfNoEntry: false });
  if (folder && !folder.isDirectory()) return { problem: 'Its folder is a link or a file.' };
  const file = lstatSync(path, { throwIfNoEntry: false });
  if (file && !file.isFile()) return { problem: 'It is a link or a folder.' };
  const found = file ? readFileSync(path, 'utf8') : '';
  const text = found.trim() === '' ? '{}\n' : found;
  const settings = parseSettings(text);
  if (!settings) return { problem: 'It is not valid JSON, or not in the shape of settings.' };
  const odd = Object.keys(hookSettings(tool).hooks).find(
    (event) => !v.is(v.optional(v.array(groupSchema)), settings.hooks?.[event]),
  );
  return odd ? { problem: `Its hooks.${odd} is not a list of hooks.` } : { text };
}

function rewrite(checkout: string, edit: (text: string, tool: HookedTool) => string): SettingsChange {
  const change: SettingsChange = { changed: [], skipped: [] };
  for (const tool of TOOLS) {
    const { file } = HOOK_FORMATS[tool];
    const read = readSettings(checkout, tool);
    if ('problem' in read) {
      change.skipped.push({ file, ...read });
      continue;
    }
    const text = edit(read.text, tool);
    if (text === read.text) continue;
    const path = join(checkout, file);
    mkdirSync(dirname(path), { recursive: true });
    if (/^\s*\{\s*\}\s*$/.test(text)) rmSync(path);
    else writeFileSync(path, text);
    if (readdirSync(dirname(path)).length === 0) rmdirSync(dirname(path));
    change.changed.push(file);
  }
  return change;
}

/** Adds or refreshes Workgate's hooks in each agent CLI's project settings, and keeps all else. */
export function installAgentSettings(checkout: string): SettingsChange {
  return rewrite(checkout, merged);
}

/** Deletes a file that held nothing else. */
export function removeAgentSettings(checkout: string): SettingsChange {
  return rewrite(checkout, unmerged);
}

function switchedOff(checkout: string, file: string): boolean {
  const schema = v.union([
    v.object({ disableAllHooks: v.literal(true) }),
    v.object({ hooksConfig: v.object({ enabled: v.literal(false) }) }),
  ]);
  return [file, file.replace(/\.json$/, '.local.json')]
    .map((name) => join(checkout, name))
    .some((path) => existsSync(path) && v.is(schema, parseSettings(readFileSync(path, 'utf8'))));
}

/** `installAgentSettings` mends `missing` and `outdated`; the others need the user. */
export function agentSettingsStatus(checkout: string): SettingsStatus[] {
  return TOOLS.map((tool): SettingsStatus => {
    const { file } = HOOK_FORMATS[tool];
    const read = readSettings(checkout, tool);
    if ('problem' in read) return { tool, file, state: 'unusable', ...read };
    if (unmerged(read.text) === read.text) return { tool, file, state: 'missing' };
    if (merged(read.text, tool) !== read.text) return { tool, file, state: 'outdated' };
    return { tool, file, state: switchedOff(checkout, file) ? 'disabled' : 'installed' };
  });
}
