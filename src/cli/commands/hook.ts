import { Argument } from 'commander';
import { text } from 'node:stream/consumers';
import { reasonOf } from '../../core/outcome';
import { printable } from '../../core/words';
import type { HookRuling } from '../../hooks/git';
import type { Cli, Define } from '../cli';
import { describeViolation, publicViolation } from '../violations';

async function rule(cli: Cli, name: string, phase: string): Promise<HookRuling | undefined> {
  const { preCommit, referenceTransaction } = await import('../../hooks/git');
  if (name === 'pre-commit') return preCommit(cli.context.ws);
  return phase === 'prepared' ? referenceTransaction(cli.context.ws, await text(process.stdin)) : undefined;
}

function report(cli: Cli, ruling: HookRuling | undefined): void {
  const violations = ruling?.violations.map(publicViolation) ?? [];
  const ok = violations.length === 0;
  cli.exitCode = ok ? 0 : 1;
  if (cli.json) {
    cli.print({ ok, reasons: violations.flatMap(({ reasons }) => reasons), violations }, String);
    return;
  }
  if (!ruling || ok) return;
  const lines = [
    `Workgate refuses ${ruling.refused}.`,
    ...violations.map((each) => describeViolation(each)),
    ...ruling.wayBack,
  ];
  process.stderr.write(`${printable(lines.join('\n'))}\n`);
}

export const define: Define = (command, cli) => {
  command
    .description("the entry point of git's hooks and the agent CLIs' hooks; the payload comes on stdin")
    .addArgument(
      new Argument('<name>', 'which hook').choices(['agent', 'pre-commit', 'reference-transaction']),
    )
    .argument('[phase]', 'for reference-transaction, the phase that git names', 'prepared')
    .action(async (name: string, phase: string) => {
      // Plain `hook agent` never gets here: it is answered before the command line is parsed.
      if (name === 'agent') command.error('error: `hook agent` takes nothing more');
      try {
        report(cli, await rule(cli, name, phase));
      } catch (error) {
        cli.refuse([reasonOf(error)], {}, 2);
      }
      // The installed hook takes silence for a validator that could not run.
      if (process.env.WORKGATE_HOOK_REPLY) process.stdout.write(['pass', 'refuse'][cli.exitCode] ?? 'fault');
    });
};
