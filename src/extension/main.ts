import * as vscode from 'vscode';
import { refusalHeading } from '../wording';
import { act, type Act } from './act';
import { Agents } from './agents';
import type { Host } from './api';
import { registerAgentCommands } from './commands/agents';
import { registerBoardCommands } from './commands/board';
import { commandRegistry } from './commands/register';
import { registerSetupCommands } from './commands/setup';
import { registerSharingCommands } from './commands/sharing';
import { registerTaskCommands } from './commands/task';
import { Jobs } from './jobs';
import { registerMcpServers } from './mcp';
import { Boards } from './model/boards';
import { followMovedFiles } from './moved-files';
import { activateNative } from './native';
import { BoardPanel } from './panel/panel';
import { Queues } from './queue';
import { showGateStatus } from './status';
import { Terminals } from './terminals';

let runningJobs: Jobs | undefined;

export function activate(extension: vscode.ExtensionContext): void {
  const log = vscode.window.createOutputChannel('Workgate', { log: true });
  const boards = new Boards(log);
  const terminals = new Terminals(boards);
  const jobs = (runningJobs = new Jobs(terminals, log));
  const queues = new Queues(jobs, log);
  const agents = new Agents(jobs, terminals);
  const panel: BoardPanel = new BoardPanel(extension.extensionUri, () => ({
    boards,
    jobs,
    queues,
    native,
    log,
    act: actOn,
  }));
  const actOn: Act = (entry, action) => act({ jobs, agents, panel, native }, entry, action);

  const host: Host = {
    ...{ extension, boards, log },
    ...commandRegistry({ extension, boards, log }),
    act: async (entry, action) =>
      panel.showRefusal(entry, refusalHeading(action), await actOn(entry, action)),
    run: (repo, ...call) => jobs.run(repo, {}, ...call),
    runUntil: (signal, repo, ...call) => jobs.run(repo, { signal }, ...call),
    reveal: (entry, at) => panel.reveal(entry, at),
    showRefusal: (entry, heading, reasons) => panel.showRefusal(entry, heading, reasons),
  };
  const native = activateNative(host);

  registerBoardCommands(host, panel);
  registerTaskCommands(host);
  registerAgentCommands(host, jobs, queues);
  registerSetupCommands(host, panel);
  registerSharingCommands(host, jobs);
  registerMcpServers(extension, boards);
  extension.subscriptions.push(log, boards, terminals, jobs, panel);
  extension.subscriptions.push(showGateStatus(boards, log), followMovedFiles(boards, log));
}

export async function deactivate(): Promise<void> {
  await runningJobs?.stop();
}
