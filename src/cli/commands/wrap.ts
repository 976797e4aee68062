import { once } from 'node:events';
import { wrapAgent } from '../../actions/wrap';
import { printable } from '../../core/words';
import { readAgent } from '../../host/agents/live';
import { redeemTicket } from '../../host/agents/ticket';
import type { Define } from '../cli';

/** An editor closes a terminal when its process ends, and the agent's last words with it. */
async function linger(signal: AbortSignal): Promise<void> {
  process.stderr.write('Press Enter to close this terminal.\n');
  await once(process.stdin.resume(), 'data', { signal }).catch(() => undefined);
  process.stdin.destroy();
}

export const define: Define = (command, cli) => {
  // Only a launch plan runs this, so the help leaves it out.
  command.parent?.configureHelp({
    visibleCommands: ({ commands }) => commands.filter((each) => each !== command),
  });
  command
    .argument('<ticket>')
    .option('--guest', 'the terminal outlives this process')
    .action(async (file: string, { guest }: { guest?: boolean }) => {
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
      const ownsTerminal = ticket.mode === 'terminal' && !guest && process.stdin.isTTY;
      if (ownsTerminal && stop.signal.aborted) return;
      if (ownsTerminal || ticket.task === undefined)
        process.stderr.write(`\n${printable(detail ?? status)}\n`);
      if (ownsTerminal) await linger(stop.signal);
      else cli.exitCode = 1;
    });
};
