import * as vscode from 'vscode';
import type { Host } from '../api';
import type { Jobs } from '../jobs';
import { askText, pickRepository } from '../prompts';
import type { Queues } from '../queue';
import { plain } from '../text';
import { demand, repositoryCommand } from './board';
import { isIn, isOpen } from './task';

export function registerAgentCommands(host: Host, jobs: Jobs, queues: Queues): void {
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
      const refined = await jobs.runOn(entry, 'Refining', 'refineTask', id);
      if (!refined.ok) {
        host.showRefusal(entry, 'Cannot refine', refined.reasons);
        return;
      }
      const dropped = refined.dropped.map((question) => ` It no longer asks: ${question}`).join('');
      const said = `${id} scored ${refined.scores.join(', then ')}: ${refined.stoppedBecause}.${dropped}`;
      void vscode.window.showInformationMessage(plain(said));
    },
    isIn('backlog'),
  );

  host.taskCommand(
    'stopAgent',
    async (entry) => {
      const stopped = await host.run(entry.repo, 'stopAgent', entry.task.id);
      if (!stopped.ok) host.showRefusal(entry, 'Cannot stop the agent', stopped.reasons);
    },
    ({ repo, task }) => repo.agent(task.id)?.running === true,
  );
  host.taskCommand(
    'startMyself',
    async (entry) => {
      const { id } = entry.task;
      const started = await jobs.runOn(entry, 'Starting', 'startTask', id);
      if (started.ok) vscode.window.createTerminal({ name: id, cwd: started.cwd }).show();
      else host.showRefusal(entry, 'Cannot start', started.reasons);
    },
    isOpen,
  );
}
