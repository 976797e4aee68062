import type { Define } from '../cli';

export const define: Define = (command) => {
  command
    .description("serve an agent's tools over MCP, on standard input and output")
    .action(async () => (await import('../../mcp/server')).serve());
};
