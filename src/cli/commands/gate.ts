import { boardGate, explainGate } from '../../actions/gate';
import { publicReason } from '../../core/gate/reason';
import type { State } from '../../core/task/task';
import { ID_HELP, stateArgument } from '../arguments';
import { type Cli, type Define, describeReasons } from '../cli';
import { describeGate } from '../describe';

async function oneTask(cli: Cli, id: string, to: State): Promise<boolean> {
  const gate = await explainGate(cli.context, id, to);
  const { ok, task, standing } = gate;
  const conditions = gate.conditions.map(({ id, label, status }) => ({ id, label, status }));
  const json = { ok, reasons: gate.reasons.map(publicReason), id: task.id, to, standing, conditions };
  cli.print(json, () =>
    `${task.id} ${ok ? 'passes' : 'does not pass'} the ${to} gate.\n${describeGate(gate)}`.trimEnd(),
  );
  return ok;
}

async function wholeBoard(cli: Cli): Promise<boolean> {
  const { ok, reasons, done } = await boardGate(cli.context);
  const summary = `Done: ${done.verified} verified, ${done.unverified} unverified, ${done.invalid} invalid.`;
  const named = reasons.map((reason) =>
    reason.message.includes(reason.task)
      ? reason
      : { ...reason, message: `${reason.task}: ${reason.message}` },
  );
  const json = { ok, reasons: named.map((reason) => ({ ...publicReason(reason), task: reason.task })), done };
  cli.print(json, () => `${describeReasons(named)}\n${summary}`.trim());
  return ok;
}

export const define: Define = (command, cli) => {
  command
    .description('judge a move without making it; with no id, look for an invalid done or an unreadable task')
    .argument('[id]', ID_HELP)
    .option('--to <state>', 'the gate to judge', stateArgument, 'done')
    .action(async (id: string | undefined, { to }: { to: State }) => {
      const ok = await (id === undefined ? wholeBoard(cli) : oneTask(cli, id, to));
      cli.exitCode = ok ? 0 : 1;
    });
};
