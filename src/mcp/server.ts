import { McpServer } from '@modelcontextprotocol/sdk/server/mcp.js';
import { StdioServerTransport } from '@modelcontextprotocol/sdk/server/stdio.js';
import type { CallToolResult } from '@modelcontextprotocol/sdk/types.js';
import { once } from 'node:events';
import { version } from '../../package.json';
import { forAgent, publicReason } from '../core/gate/reason';
import { reasonOf, type Outcome } from '../core/outcome';
import { hasPlan } from '../host/commit/pending';
import { settle } from '../host/commit/write';
import { ownTask } from '../host/guard-scene';
import { requireOwnBoard } from '../host/parted';
import { openWorkspace } from '../host/workspace';
import { TOOLS, type Tool, type ToolContext } from './tools';

function resultOf(outcome: Outcome | string): CallToolResult {
  if (typeof outcome === 'string') return { content: [{ type: 'text', text: outcome }] };
  const reasons = outcome.ok ? undefined : outcome.reasons.map(forAgent).map(publicReason);
  return { content: [{ type: 'text', text: JSON.stringify({ ...outcome, reasons }) }], isError: !outcome.ok };
}

/** Finds the board afresh for each call, since a server outlives many changes to it. The caller is always an agent. */
async function call(
  tool: Tool,
  input: unknown,
  given: Pick<ToolContext, 'caller' | 'signal' | 'progress'>,
): Promise<CallToolResult> {
  try {
    const ws = openWorkspace(process.cwd());
    await requireOwnBoard(ws);
    if (hasPlan(ws)) await settle(ws);
    const task = ownTask(ws.hereTask);
    return resultOf(await tool.run({ ...given, ws, task }, input as never));
  } catch (error) {
    return resultOf({ ok: false, reasons: [reasonOf(error)] });
  }
}

/** Serves the board of the working directory over standard input and output, until the client leaves. */
export async function serve(): Promise<void> {
  const server = new McpServer({ name: 'workgate', version });
  for (const [name, tool] of Object.entries(TOOLS)) {
    const annotations = tool.readOnly ? { readOnlyHint: true } : { destructiveHint: false };
    server.registerTool(
      name,
      { description: tool.description, inputSchema: tool.input, annotations },
      (input, { signal, _meta, sendNotification }) => {
        const progressToken = _meta?.progressToken;
        let steps = 0;
        const progress = (message: string): void => {
          if (progressToken === undefined) return;
          void sendNotification({
            method: 'notifications/progress',
            params: { progressToken, progress: ++steps, message },
          });
        };
        const agent = process.env.WORKGATE_SEAT || server.server.getClientVersion()?.name || 'agent';
        return call(tool, input, { caller: { kind: 'agent', name: agent }, signal, progress });
      },
    );
  }
  await server.connect(new StdioServerTransport());
  await once(process.stdin, 'end');
}
