import { once } from 'node:events';
import { createServer } from 'node:http';
import { json } from 'node:stream/consumers';
import { WIRE_FORMATS, type Step, type Tool } from './wire-formats';

export interface ModelRequest {
  tool: Tool;
  /** Every string in the request, one after another: instructions, prompt, history. */
  text: string;
  /** The answers of the tools called so far in this session, oldest first. */
  results: string[];
  body: Record<string, unknown>;
}

export type Script = (Step | ((request: ModelRequest) => Step))[];

function stringsIn(value): string {
  if (typeof value === 'string') return value;
  return typeof value === 'object' && value !== null ? Object.values(value).map(stringsIn).join('\n') : '';
}

/** Titles and routing come without tools, and must not use up the script. */
function offersTools(body): boolean {
  return body.tools?.length > 0 || Boolean(body.input?.some((item) => item.tools));
}

/** A model on loopback for all three CLIs. Each has its own queue of steps, and says "Done." when that is empty. */
export async function startMockModel() {
  const scripts: Record<Tool, Script> = { claude: [], codex: [], gemini: [] };
  const requests: ModelRequest[] = [];

  const server = createServer(async (incoming, response) => {
    const format = WIRE_FORMATS.find(({ path }) => incoming.method === 'POST' && path.test(incoming.url));
    if (!format) return response.writeHead(404).end();
    const body = await json(incoming);
    const request = {
      tool: format.tool,
      body,
      text: stringsIn(body),
      results: format.results(body).map(stringsIn),
    };
    if (offersTools(body)) requests.push(request);
    const next = (offersTools(body) && scripts[format.tool].shift()) || { say: 'Done.' };
    const step = typeof next === 'function' ? next(request) : next;
    if ('status' in step) {
      const error = { type: 'error', code: step.status, message: step.message };
      response.writeHead(step.status, { 'content-type': 'application/json', 'x-should-retry': 'false' });
      return response.end(JSON.stringify({ type: 'error', error }));
    }
    response.writeHead(200, { 'content-type': 'text/event-stream' });
    return response.end(format.stream(format.turn(step), body));
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');

  return {
    url: `http://127.0.0.1:${server.address().port}`,
    script: (tool: Tool, ...steps: Script) => void scripts[tool].push(...steps),
    requests: (tool: Tool) => requests.filter((request) => request.tool === tool),
    close: () => void server.close().closeAllConnections(),
  };
}
