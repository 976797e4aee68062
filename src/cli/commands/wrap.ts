import { wrapAgent } from '../../actions/wrap';
import { printable } from '../../core/words';
import { readAgent } from '../../host/agents/live';
import { redeemTicket } from '../../host/agents/ticket';
import type { Define } from '../cli';

export const define: Define = (command, cli) => {
  // Only a launch plan runs this, so the help leaves it out.
  command.parent?.configureHelp({
    visibleCommands: ({ commands }) => commands.filter((each) => each !== command),
  });
  command.argument('<ticket>').action(async (file: string) => {
    const { ws } = cli.context;
    const ticket = redeemTicket(file);
    if (!ticket || (ticket.task !== undefined && !readAgent(ws.stateDir, ticket.task)?.running)) {
      process.stderr.write('This agent has stopped. Resume it from the board.\n');
      return;
    }
    const stop = new AbortController();
    const signals = ['SIGTERM', 'SIGHUP', ...(ticket.mode === 'headless' ? ['SIGINT'] : [])];
    for (const name of signals) process.on(name, () => stop.abort());
    // Its terminal may be gone.
    process.stderr.on('error', () => undefined);

    const caller = { kind: 'agent', name: ticket.task === undefined ? 'planner' : 'implementer' } as const;
    const { status, detail } = await wrapAgent({ ...cli.context, caller, signal: stop.signal }, ticket);
    if (status === 'finished') return;
    cli.exitCode = 1;
    if (ticket.mode === 'terminal' || ticket.task === undefined)
      process.stderr.write(`${printable(detail ?? status)}\n`);
  });
};
