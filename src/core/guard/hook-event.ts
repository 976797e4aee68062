import type { AgentEvent } from '../agent/live';
import { fieldsOf, textIn, type ToolCall } from './tool-call';

export type Report = Omit<Extract<AgentEvent, { type: 'hook' }>, 'type'>;

type Happening =
  | { kind: 'before-tool' | 'after-tool'; call: ToolCall }
  | { kind: 'session-start'; resumed: boolean }
  | { kind: 'stop' }
  | { kind: 'status'; report: Report }
  | { kind: 'other' };

/** What an agent CLI tells its hook. `name` is the CLI's own word for the event, which a reply must repeat. */
export type HookEvent = Happening & { name: string; cwd: string; sessionId: string | undefined };

const MAX_DETAIL = 200;

function status(word: Report['status'], detail?: string): Happening {
  return {
    kind: 'status',
    report: { status: word, detail: detail?.replace(/\s+/g, ' ').slice(0, MAX_DETAIL) },
  };
}

function asking({ tool, input }: ToolCall): string {
  const question = Array.isArray(input.questions)
    ? textIn(fieldsOf(input.questions[0]), 'question')
    : undefined;
  return (
    question ?? `May it use ${[tool, textIn(input, 'command', 'file_path')].filter(Boolean).join(': ')}?`
  );
}

/** Read by hand, since a schema library would cost every tool call its load time. Undefined for what is no event. */
export function readHookEvent(payload: unknown, fallbackCwd: string): HookEvent | undefined {
  const fields = fieldsOf(payload);
  const tool = textIn(fields, 'tool_name');
  const name = textIn(fields, 'hook_event_name') ?? (tool === undefined ? undefined : 'PreToolUse');
  if (name === undefined) return undefined;
  const cwd = textIn(fields, 'cwd') || fallbackCwd;
  const call = { tool: tool ?? '', input: fieldsOf(fields.tool_input), cwd };

  const happening = (): Happening => {
    switch (name) {
      case 'PreToolUse':
      case 'BeforeTool':
        return { kind: 'before-tool', call };
      case 'PostToolUse':
      case 'AfterTool':
        return { kind: 'after-tool', call };
      case 'SessionStart':
        return { kind: 'session-start', resumed: fields.source === 'resume' };
      case 'Stop':
      case 'AfterAgent':
        return { kind: 'stop' };
      case 'UserPromptSubmit':
      case 'BeforeAgent':
        return status('working');
      case 'PermissionRequest':
        return status('needs-input', asking(call));
      case 'Notification':
        return /permission/i.test(textIn(fields, 'notification_type') ?? '')
          ? status('needs-input', textIn(fields, 'message'))
          : { kind: 'other' };
      case 'StopFailure':
        return status(
          fields.error === 'rate_limit' || fields.error === 'billing_error' ? 'usage-limit' : 'failed',
          textIn(fields, 'last_assistant_message', 'error_details', 'error'),
        );
      default:
        return { kind: 'other' };
    }
  };
  return { ...happening(), name, cwd, sessionId: textIn(fields, 'session_id') };
}

/** The one shape that blocks a call in every CLI. A key more, and Codex lets the call run. */
export function denyReply({ name }: HookEvent, reason: string): object {
  return {
    decision: 'block',
    reason,
    hookSpecificOutput: { hookEventName: name, permissionDecision: 'deny', permissionDecisionReason: reason },
  };
}

export function sendBackReply(reason: string): object {
  return { decision: 'block', reason };
}

export function contextReply({ name }: HookEvent, additionalContext: string): object {
  return { hookSpecificOutput: { hookEventName: name, additionalContext } };
}
