import { existsSync } from 'node:fs';
import { join } from 'node:path';
import * as vscode from 'vscode';
import { Fault } from '../../core/outcome';
import { plural } from '../../core/words';
import { VENDORED_CLI } from '../../host/hooks/validator';
import type { Host, Repository } from '../api';
import type { BoardPanel } from '../panel/panel';
import { pickRepository } from '../prompts';
import { plain } from '../text';
import { demand, repositoryCommand, whileShowing } from './board';
import { showDiagnosis } from './doctor';

async function initialize(host: Host, panel: BoardPanel): Promise<void> {
  const { boards } = host;
  await boards.opened();
  if (boards.folders.length === 0)
    throw new Fault('no-folder', 'No folder is open.', 'Open a repository first.');
  const repo = await pickRepository(boards.folders, 'Initialize');
  if (!repo) return;
  const { board, config, staged, warnings } = demand(
    await whileShowing('Setting up the board', host.run(repo, 'init')),
  );
  await boards.reconcile();
  panel.open();
  const checks = config.checks.map(({ run }) => run).join(', ');
  // A notification shows only its first line until it is opened, so what the user must do comes first.
  const said = [
    `The board is ${board}${staged.length > 0 ? `: commit the ${plural(staged.length, 'staged file')}` : ''}.`,
    checks ? `Its checks: ${checks}.` : "It has no checks, so done needs a person's attestation.",
    'In this clone, the git hooks are installed.',
    ...warnings,
  ];
  void vscode.window.showInformationMessage(plain(said.join(' ')));
}

async function installHooks(host: Host, repo: Repository): Promise<void> {
  demand(await host.run(repo, 'installHooks'));
  await repo.reconcile();
}

/** Hooks are not cloned, and they hold a copy of the validator that an upgrade leaves behind. */
function offerHooks(host: Host): vscode.Disposable {
  const { workspaceState, extension } = host.extension;
  const { version } = extension.packageJSON as { version: string };
  const offered = new Set<string>();

  return host.boards.onDidChange(async ({ repo }) => {
    const { hooks } = repo.overview;
    if (!hooks || hooks.kind === 'armed' || offered.has(repo.id)) return;
    offered.add(repo.id);
    const declined = `hooks-declined.${repo.id}`;
    // A board that was never initialized gets the status bar's warning, and no question.
    if (workspaceState.get(declined) === version || !existsSync(join(repo.root, VENDORED_CLI))) return;
    const [install, never] = [
      hooks.kind === 'missing' ? 'Install Hooks' : 'Refresh Hooks',
      "Don't Ask Again",
    ];
    const answer = await vscode.window.showWarningMessage(
      plain(`${repo.name}: ${hooks.message}`),
      install,
      never,
    );
    if (answer === never) await workspaceState.update(declined, version);
    if (answer === install) await vscode.commands.executeCommand('workgate.installHooks', { repo: repo.id });
  });
}

export function registerSetupCommands(host: Host, panel: BoardPanel): void {
  host.command('initialize', () => initialize(host, panel));
  repositoryCommand(host, 'installHooks', 'Install Git Hooks', (repo) => installHooks(host, repo));
  repositoryCommand(host, 'doctor', 'Doctor', (repo) => showDiagnosis(host, repo));
  host.extension.subscriptions.push(offerHooks(host));
}
