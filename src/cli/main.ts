import { Command, CommanderError } from 'commander';
import { version } from '../../package.json';
import { Fault, reasonOf } from '../core/outcome';
import { hasPlan } from '../host/commit/pending';
import { errorCode } from '../host/files';
import { requireOwnBoard } from '../host/parted';
import { Cli, type Group } from './cli';
import { agents } from './groups/agents';
import { board, judgments } from './groups/board';
import { enforce } from './groups/enforce';
import { project } from './groups/project';
import { seat } from './groups/seat';

const GROUPS: Group[] = [project, board, agents, judgments, seat, enforce];

/** Commands that work, or report for themselves, where a parted board is not checked out. */
const FIND_THEIR_BOARD = ['init', 'audit', 'pulse', 'mcp'];

async function programFor(args: readonly string[], cli: Cli): Promise<Command> {
  const program = new Command('workgate')
    .description('A markdown kanban for AI coding agents, with one gate into done.')
    .version(version)
    .addHelpText('after', '\nExit codes: 0 success, 1 a refusal or a failed gate, 2 bad usage or a fault.')
    .showHelpAfterError('(add --help for usage)')
    .exitOverride();
  const all = GROUPS.flatMap(({ heading, commands }) =>
    Object.entries(commands).map(([name, load]) => ({ heading, name, load })),
  );
  const named = all.filter(({ name }) => name === args[0]);
  for (const { heading, name, load } of named.length > 0 ? named : all) {
    const command = program.command(name).helpGroup(`${heading}:`);
    (await load()).define(command, cli);
    command.option('--json', 'print the result as JSON').on('option:json', () => (cli.json = true));
  }
  return program.hook('preAction', async (_program, command) => {
    // A git hook runs while git holds the very locks that recovery needs.
    if (command.name() === 'hook' || command.parent?.name() === 'hook') return;
    const { ws } = cli.context;
    if (!FIND_THEIR_BOARD.includes(command.name())) await requireOwnBoard(ws);
    if (hasPlan(ws)) await (await import('../host/commit/write')).settle(ws);
  });
}

/** Runs one command line, and returns its exit code. */
export async function main(args: readonly string[]): Promise<number> {
  // The reader of a pipe, such as `head`, may leave early.
  process.stdout.on('error', (error) => {
    if (errorCode(error) !== 'EPIPE') throw error;
  });
  const cli = new Cli();
  try {
    await (await programFor(args, cli)).parseAsync(args, { from: 'user' });
  } catch (error) {
    if (error instanceof CommanderError) return error.exitCode === 0 ? 0 : 2;
    cli.refuse([reasonOf(error)], {}, 2);
    if (!(error instanceof Fault) && errorCode(error) === undefined && error instanceof Error)
      process.stderr.write(`${error.stack ?? ''}\n`);
  }
  return cli.exitCode;
}
