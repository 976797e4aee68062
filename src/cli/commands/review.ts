import type { Context } from '../../actions/context';
import { reviewTask, type Opinion, type Reviewed } from '../../actions/review';
import { showTask } from '../../actions/show';
import type { Reason } from '../../core/gate/reason';
import { notFrozen } from '../../core/gate/room';
import { command as line } from '../../core/gate/subject';
import { oneLine } from '../../core/words';
import { ID_HELP } from '../arguments';
import type { Define } from '../cli';
import { describeFinding } from '../describe';

function describeOpinion({ role, seat, verdict, why, fallback, note, usage }: Opinion): string {
  const { durationMs = 0, inputTokens, outputTokens = 0, costUsd } = usage;
  const spent = [
    seat.model ? `${seat.tool} ${seat.model}` : seat.tool,
    `${(durationMs / 1000).toFixed(1)} s`,
    inputTokens !== undefined && `${inputTokens + outputTokens} tokens`,
    costUsd !== undefined && `$${costUsd.toFixed(2)}`,
  ].filter(Boolean);
  const notes = [
    why && `Called because ${why}.`,
    fallback && `From the author's own vendor: ${fallback}.`,
    oneLine(note),
  ];
  return [`${role}: ${verdict ?? 'reported'} (${spent.join(', ')})`, ...notes.filter(Boolean)].join('\n    ');
}

/** Undefined for an approval that counts. */
async function shortfall(
  ctx: Context,
  { task, verdict, stale, note, opinions }: Reviewed,
): Promise<Reason | undefined> {
  if (verdict === 'changes-requested') {
    const ruling = notFrozen(await showTask(ctx, task.id));
    const frozen = Array.isArray(ruling) ? ruling[0] : undefined;
    return {
      code: verdict,
      message: `Changes were requested.${frozen ? ` ${frozen.message}` : ''}`,
      fix: frozen?.fix ?? `Send the findings back with ${line('start', task, '--resume')}.`,
    };
  }
  const again = `Run ${line('review', task)} again.`;
  if (verdict === 'inconclusive') {
    const { log } = opinions.findLast((each) => each.verdict === verdict) ?? {};
    return {
      code: verdict,
      message: `The review is inconclusive, which is neither a strike nor a pass. ${oneLine(note)}`,
      fix: `See ${log ?? 'its log'}. ${again}`,
    };
  }
  return stale
    ? {
        code: 'approval-stale',
        message: 'The approval is stale on arrival: the task changed during the review.',
        fix: again,
      }
    : undefined;
}

export const define: Define = (command, cli) => {
  command
    .description('run the checks, the specialists and an independent reviewer, and apply the verdict')
    .argument('<id>', ID_HELP)
    .option('--tool <name>', 'the agent to review with')
    .action(async (id: string, options: { tool?: string }) => {
      const reviewed = await reviewTask(cli.cancellable, id, options);
      if (!reviewed.ok) {
        cli.refuse(reviewed.reasons);
        return;
      }
      const { task, verdict, stale, opinions, findings } = reviewed;
      const data = { id: task.id, verdict, stale, opinions, findings };
      const text = (): string =>
        [...opinions.map(describeOpinion), ...findings.map(describeFinding)].join('\n');
      const reason = await shortfall(cli.cancellable, reviewed);
      if (!reason) {
        const waits = findings.some(({ status }) => status === 'open')
          ? ` It can land once each finding has an answer: ${line('answer', task, '…')}.`
          : '';
        cli.print({ ok: true, ...data }, () => `${text()}\n${task.id} is approved.${waits}`);
        return;
      }
      if (!cli.json) cli.print(data, text);
      cli.refuse([reason], data);
    });
};
