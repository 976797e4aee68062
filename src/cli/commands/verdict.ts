import { Argument } from 'commander';
import { giveVerdict } from '../../actions/verdict';
import type { VerdictWord } from '../../core/task/task';
import { ID_HELP } from '../arguments';
import type { Define } from '../cli';
import { changedJson } from '../describe';

export const define: Define = (command, cli) => {
  command
    .description('review a task yourself')
    .argument('<id>', ID_HELP)
    .addArgument(
      new Argument('<verdict>', 'an approval ticks every criterion').choices([
        'approve',
        'changes-requested',
      ]),
    )
    .requiredOption(
      '--note <text>',
      'what you checked, or what must change; with no checks configured, your attestation',
    )
    .action(async (id: string, verdict: VerdictWord, { note }: { note: string }) => {
      cli.report(
        await giveVerdict(cli.context, id, { verdict, note }),
        ({ task, stale }) =>
          `Recorded ${verdict} for ${task.id}.${stale ? ' The task changed meanwhile, so it is stale.' : ''}`,
        (applied) => ({ ...changedJson(applied), stale: applied.stale }),
      );
    });
};
