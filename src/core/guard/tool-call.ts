import type { Effect, Rewrite } from './effect';
import { resolvePath, type Machine } from './machine';
import { inTurn, patchEffects, replacing } from './patch';

type Fields = Readonly<Record<string, unknown>>;

export interface ToolCall {
  tool: string;
  input: Fields;
  cwd: string;
}

/** A command line is left for `shellEffects`, so that an edit need not load the shell parser. */
export type CallContent = { effects: Effect[] } | { script: string; cwd: string };

export function fieldsOf(value: unknown): Fields {
  return typeof value === 'object' && value !== null ? (value as Fields) : {};
}

/** The first of the named fields that holds text. */
export function textIn(fields: Fields, ...names: string[]): string | undefined {
  return names.map((name) => fields[name]).find((value) => typeof value === 'string');
}

function editOf(input: Fields): Rewrite {
  const old = textIn(input, 'old_string', 'old_str', 'oldText');
  const replacement = textIn(input, 'new_string', 'new_str', 'newText');
  if (old === undefined || replacement === undefined) return () => undefined;
  const all =
    input.replace_all === true || input.allow_multiple === true || Number(input.expected_replacements) > 1;
  return replacing(old, replacement, all);
}

function quoted(word: unknown): string {
  return `'${String(word).replaceAll("'", "'\\''")}'`;
}

function scriptOf({ tool, input }: ToolCall): string {
  if (Array.isArray(input.command)) return input.command.map(quoted).join(' ');
  const script = textIn(input, 'command', 'cmd') ?? '';
  return tool === 'PowerShell' ? `pwsh -Command ${quoted(script)}` : script;
}

/** Knows the tools of the agent CLIs, and those of MCP file servers. Any other tool has no effects. */
export function readCall(call: ToolCall, machine: Machine): CallContent {
  const { input } = call;
  const cwd = resolvePath(machine, '/', call.cwd);
  const resolve = (path: string): string =>
    resolvePath(
      machine,
      cwd,
      path.replace(/^~(?=[/\\])/, () => machine.home),
    );
  const named = (...names: string[]): string => resolve(textIn(input, ...names) ?? '');
  const write = (text?: Rewrite): CallContent => {
    const path = textIn(input, 'file_path', 'notebook_path', 'path');
    return { effects: path ? [{ kind: 'write', path: resolve(path), text }] : [] };
  };

  switch (call.tool.replace(/^mcp_.*_(?=[a-z]+_file$)/, '').toLowerCase()) {
    case 'bash':
    case 'shell':
    case 'powershell':
    case 'monitor':
    case 'exec_command':
    case 'run_shell_command':
      return { script: scriptOf(call), cwd: named('dir_path', 'directory', 'workdir') };
    case 'write':
    case 'write_file':
      return write(() => textIn(input, 'content', 'file_text'));
    case 'edit':
    case 'replace':
      return write(editOf(input));
    case 'multiedit':
    case 'edit_file':
      return write(Array.isArray(input.edits) ? inTurn(input.edits.map(fieldsOf).map(editOf)) : undefined);
    case 'notebookedit':
      return write();
    case 'move_file':
      return { effects: [{ kind: 'move', from: named('source'), to: named('destination') }] };
    case 'apply_patch':
      return { effects: patchEffects(textIn(input, 'command', 'input', 'patch') ?? '', resolve) };
    default:
      return { effects: [] };
  }
}
