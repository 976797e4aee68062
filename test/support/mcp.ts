import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { StdioClientTransport } from '@modelcontextprotocol/sdk/client/stdio.js';
import { expect, onTestFinished } from 'vitest';
import { CLI } from './repo';

/** A client of the real server. `text` gives a tool's answer as it is, and `call` parses it. */
export async function connectMcp(repo, cwd = '') {
  const client = new Client({ name: 'test-agent', version: '1' });
  const env = Object.fromEntries(Object.entries(repo.env).filter(([, value]) => value !== undefined));
  await client.connect(
    new StdioClientTransport({ command: process.execPath, args: [CLI, 'mcp'], cwd: repo.path(cwd), env }),
  );
  onTestFinished(() => client.close());
  const text = async (name, input = {}, options?) => {
    const { content, isError = false } = await client.callTool(
      { name, arguments: input },
      undefined,
      options,
    );
    return { text: content[0].text, isError };
  };
  const call = async (...args) => {
    const result = await text(...args);
    expect(result.isError).toBe(!JSON.parse(result.text).ok);
    return JSON.parse(result.text);
  };
  return { client, text, call };
}
