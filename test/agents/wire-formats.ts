import { randomUUID } from 'node:crypto';

export type Tool = 'claude' | 'codex' | 'gemini';

/** One turn of the scripted model. Each CLI gets it as a call of its own tool for the job. */
export type Step =
  | { say: string }
  | { shell: string }
  /** `write` is an absolute path. */
  | { write: string; content: string }
  /** A reviewer's structured answer. */
  | { verdict: object }
  /** A tool of the MCP server named `workgate`. */
  | { mcp: string; input: object }
  | { call: string; input: object }
  /** An HTTP error instead of an answer. */
  | { status: number; message: string };

type Turn = { say: string } | { call: string; input: object; namespace?: string };
type Answer = Exclude<Step, { status: number }>;

export interface WireFormat {
  tool: Tool;
  path: RegExp;
  turn(step: Answer): Turn;
  stream(turn: Turn, body): string;
  /** What the tools that the model called have answered so far. */
  results(body): unknown[];
}

const events = (...frames) =>
  frames.map((frame) => `event: ${frame.type}\ndata: ${JSON.stringify(frame)}\n\n`).join('');
const id = (prefix) => `${prefix}_${randomUUID().replaceAll('-', '')}`;

const claude: WireFormat = {
  tool: 'claude',
  path: /^\/v1\/messages(\?|$)/,
  turn(step) {
    if ('shell' in step) return { call: 'Bash', input: { command: step.shell } };
    if ('write' in step) return { call: 'Write', input: { file_path: step.write, content: step.content } };
    if ('verdict' in step) return { call: 'StructuredOutput', input: step.verdict };
    if ('mcp' in step) return { call: `mcp__workgate__${step.mcp}`, input: step.input };
    return step;
  },
  stream(turn, { model }) {
    const [block, delta, reason] =
      'say' in turn
        ? [{ type: 'text', text: '' }, { type: 'text_delta', text: turn.say }, 'end_turn']
        : [
            { type: 'tool_use', id: id('toolu'), name: turn.call, input: {} },
            { type: 'input_json_delta', partial_json: JSON.stringify(turn.input) },
            'tool_use',
          ];
    const usage = { input_tokens: 100, output_tokens: 1 };
    const message = { id: id('msg'), type: 'message', role: 'assistant', model, content: [], usage };
    return events(
      { type: 'message_start', message: { ...message, stop_reason: null } },
      { type: 'content_block_start', index: 0, content_block: block },
      { type: 'content_block_delta', index: 0, delta },
      { type: 'content_block_stop', index: 0 },
      { type: 'message_delta', delta: { stop_reason: reason }, usage: { output_tokens: 20 } },
      { type: 'message_stop' },
    );
  },
  results: (body) =>
    body.messages
      .flatMap((message) => message.content)
      .filter((block) => block.type === 'tool_result')
      .map((block) => block.content),
};

const codex: WireFormat = {
  tool: 'codex',
  path: /^\/v1\/responses$/,
  turn(step) {
    if ('shell' in step) return { call: 'exec_command', input: { cmd: step.shell, yield_time_ms: 30_000 } };
    if ('write' in step) {
      const added = step.content.trimEnd().replace(/^/gm, '+');
      const patch = `*** Begin Patch\n*** Add File: ${step.write}\n${added}\n*** End Patch`;
      return codex.turn({ shell: `apply_patch <<'PATCH'\n${patch}\nPATCH\n` });
    }
    if ('verdict' in step) return { say: JSON.stringify(step.verdict) };
    if ('mcp' in step) return { namespace: 'mcp__workgate', call: step.mcp, input: step.input };
    return step;
  },
  stream(turn) {
    const item =
      'say' in turn
        ? {
            type: 'message',
            role: 'assistant',
            id: id('msg'),
            content: [{ type: 'output_text', text: turn.say }],
          }
        : {
            type: 'function_call',
            call_id: id('call'),
            namespace: turn.namespace,
            name: turn.call,
            arguments: JSON.stringify(turn.input),
          };
    const response = { id: id('resp') };
    const usage = { input_tokens: 100, output_tokens: 20, total_tokens: 120 };
    return events(
      { type: 'response.created', response },
      { type: 'response.output_item.done', item },
      { type: 'response.completed', response: { ...response, usage } },
    );
  },
  results: (body) =>
    body.input.filter((item) => item.type?.endsWith('call_output')).map((item) => item.output),
};

const gemini: WireFormat = {
  tool: 'gemini',
  path: /^\/v1beta\/models\/[^/]+:streamGenerateContent/,
  turn(step) {
    if ('shell' in step) return { call: 'run_shell_command', input: { command: step.shell } };
    if ('write' in step)
      return { call: 'write_file', input: { file_path: step.write, content: step.content } };
    if ('verdict' in step) return { say: JSON.stringify(step.verdict) };
    if ('mcp' in step) return { call: `mcp_workgate_${step.mcp}`, input: step.input };
    return step;
  },
  stream(turn) {
    const part = 'say' in turn ? { text: turn.say } : { functionCall: { name: turn.call, args: turn.input } };
    const frame = {
      candidates: [{ content: { role: 'model', parts: [part] }, finishReason: 'STOP' }],
      usageMetadata: { promptTokenCount: 100, candidatesTokenCount: 20, totalTokenCount: 120 },
    };
    return `data: ${JSON.stringify(frame)}\n\n`;
  },
  results: (body) =>
    body.contents
      .flatMap((content) => content.parts)
      .flatMap((part) => part.functionResponse?.response ?? []),
};

export const WIRE_FORMATS = [claude, codex, gemini];
