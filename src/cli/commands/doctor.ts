import { type Diagnosis, doctor, type Examined } from '../../actions/doctor';
import { plural } from '../../core/words';
import type { Define } from '../cli';

function describeExamined({ label, ailments, fixed }: Examined): string {
  const mark = ailments.some(({ severity }) => severity === 'problem')
    ? '✗'
    : ailments.length > 0
      ? '!'
      : '✓';
  const details = [...fixed, ...ailments.flatMap(({ message, fix }) => [message, `  ${fix}`])];
  return [`${mark} ${label}`, ...details.map((text) => text.replace(/^/gm, '    '))].join('\n');
}

function summaryOf({ examined }: Diagnosis): string {
  const problems = examined
    .flatMap(({ ailments }) => ailments)
    .filter(({ severity }) => severity === 'problem');
  return problems.length === 0 ? 'No problems.' : `${plural(problems.length, 'problem')}.`;
}

export const define: Define = (command, cli) => {
  command
    .description('prove that the hooks fire, and look for drift in the config, the board and the worktrees')
    .option('--fix', 'mend what is safe to mend')
    .action(async (options: { fix?: boolean }) => {
      const diagnosis = await doctor(cli.context, options);
      if (!diagnosis.ok) {
        cli.refuse(diagnosis.reasons);
        return;
      }
      const { healthy, examined } = diagnosis;
      const ailments = examined.flatMap((each) => each.ailments);
      const json = {
        ok: healthy,
        reasons: ailments.filter(({ severity }) => severity === 'problem'),
        warnings: ailments.filter(({ severity }) => severity === 'warning'),
        fixed: examined.flatMap(({ fixed }) => fixed),
      };
      cli.print(json, () => [...examined.map(describeExamined), summaryOf(diagnosis)].join('\n'));
      cli.exitCode = healthy ? 0 : 1;
    });
};
