import * as vscode from 'vscode';
import type { Boards } from './model/boards';

/** Came with VS Code 1.101. Older editors and some forks lack it. */
interface McpApi {
  lm?: {
    registerMcpServerDefinitionProvider?(
      id: string,
      provider: {
        onDidChangeMcpServerDefinitions: vscode.Event<void>;
        provideMcpServerDefinitions(): object[];
      },
    ): vscode.Disposable;
  };
  McpStdioServerDefinition: new (
    label: string,
    command: string,
    args: string[],
    env: Record<string, string>,
    version: string,
  ) => object;
}

/** Offers the editor's own agents one MCP server for each board, run from this extension's bundle. */
export function registerMcpServers(extension: vscode.ExtensionContext, boards: Boards): void {
  const api = vscode as unknown as McpApi;
  if (!api.lm?.registerMcpServerDefinitionProvider) return;
  const { version } = extension.extension.packageJSON as { version: string };
  const args = [extension.asAbsolutePath('dist/workgate.cjs'), 'mcp'];
  const served = (): Boards['repositories'] => boards.repositories.filter(({ ws }) => ws);
  const changes = new vscode.EventEmitter<void>();
  let announced = '';

  extension.subscriptions.push(
    changes,
    boards.onDidChange(() => {
      const ids = served()
        .map(({ id }) => id)
        .join();
      if (ids !== announced) changes.fire();
      announced = ids;
    }),
    api.lm.registerMcpServerDefinitionProvider('workgate', {
      onDidChangeMcpServerDefinitions: changes.event,
      provideMcpServerDefinitions: () =>
        served().map(({ name, root }, _, all) => {
          const label = all.length > 1 ? `Workgate (${name})` : 'Workgate';
          const env = { ELECTRON_RUN_AS_NODE: '1' };
          const server = new api.McpStdioServerDefinition(label, process.execPath, args, env, version);
          return Object.assign(server, { cwd: vscode.Uri.file(root) });
        }),
    }),
  );
}
