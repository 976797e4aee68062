import * as vscode from 'vscode';
import type { Outcome } from '../../core/outcome';
import type { Entry, Host } from '../api';
import type { Jobs } from '../jobs';
import { askText, pickRepository } from '../prompts';
import type { Queues } from '../queue';
import { plain } from '../text';
import { demand, repositoryCommand } from './board';
import { isIn, isOpen } from './task';

export function registerAgentCommands(host: Host, jobs: Jobs, queues: Queues): void {
  const orShow = <T extends object>(entry: Entry, heading: string, outcome: Outcome<T>): T | undefined =>
    outcome.ok ? outcome : void host.showRefusal(entry, heading, outcome.reasons);

  repositoryCommand(host, 'runQueue', 'Run Queue', async (repo) => {
    const reasons = await queues.start(repo);
    if (reasons.length > 0) demand({ ok: false, reasons });
  });
  host.command('stopQueue', async () => {
    const running = host.boards.repositories.filter(({ queueRunning }) => queueRunning);
    const repo = running.length > 0 && (await pickRepository(running, 'Stop Queue'));
    if (repo) queues.stop(repo);
  });

  repositoryCommand(host, 'planTask', 'Plan Task', async (repo) => {
    const goal = await askText('Plan Task', 'What do you want built? The planner will ask about the rest.');
    if (goal !== undefined) demand(await host.run(repo, 'planGoal', goal));
  });
  host.taskCommand(
    'refineSpec',
    async (entry) => {
      const { id } = entry.task;
      const refined = orShow(entry, 'Cannot refine', await jobs.runOn(entry, 'Refining', 'refineTask', id));
      if (!refined) return;
      const said = `${id} scored ${refined.scores.join(', then ')}: ${refined.stoppedBecause}.`;
      void vscode.window.showInformationMessage(plain(said));
    },
    isIn('backlog'),
  );

  host.taskCommand(
    'stopAgent',
    async (entry) =>
      orShow(entry, 'Cannot stop the agent', await host.run(entry.repo, 'stopAgent', entry.task.id)),
    ({ repo, task }) => repo.agent(task.id)?.running === true,
  );
  host.taskCommand(
    'startMyself',
    async (entry) => {
      const { id } = entry.task;
      const started = orShow(entry, 'Cannot start', await jobs.runOn(entry, 'Starting', 'startTask', id));
      if (started) vscode.window.createTerminal({ name: id, cwd: started.cwd }).show();
    },
    isOpen,
  );
}
