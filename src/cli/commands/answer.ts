import { Option } from 'commander';
import { answerFinding } from '../../actions/answer';
import { ID_HELP } from '../arguments';
import type { Define } from '../cli';
import { changedJson } from '../describe';

export const define: Define = (command, cli) => {
  command
    .description('answer a finding in writing')
    .argument('<id>', ID_HELP)
    .argument('<finding>', 'its id, as `show` lists it')
    .addOption(new Option('--fixed <text>', 'how it was fixed').conflicts('dismiss'))
    .option('--dismiss <text>', 'why it needs no change')
    .action(async (id: string, finding: string, { fixed, dismiss }: { fixed?: string; dismiss?: string }) => {
      const text = fixed ?? dismiss ?? command.error('error: give --fixed or --dismiss');
      const kind = fixed === undefined ? 'dismissed' : 'fixed';
      cli.report(
        await answerFinding(cli.context, id, finding, { kind, text }),
        () => `${finding} is answered as ${kind}.`,
        changedJson,
      );
    });
};
