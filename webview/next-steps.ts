import type { Action, Card, Insight } from '../src/protocol';

export interface Step {
  action: Action;
  /** Replaces the action's usual label. */
  label?: string;
}

function agentSteps({ agent, state }: Card): Step[] {
  if (!agent || agent.status === 'working') return [];
  if (agent.status === 'finished' && (agent.running || state !== 'active')) return [];
  const show: Step = { action: { do: 'show-agent' } };
  const handOver: Step = { action: { do: 'hand-over' } };
  if (!agent.running) return [{ action: { do: 'resume' } }, handOver];
  return agent.status === 'needs-input' ? [show] : [show, handOver];
}

function reviewSteps({ review, gate }: Insight): Step[] {
  if (review?.verdict === 'changes-requested' && !review.outdated) return [{ action: { do: 'send-back' } }];
  const remedies = gate?.reasons[0]?.remedies ?? [];
  return remedies.map((action) => ({ action }));
}

/** What a task is waiting for a person to do. These are the buttons on its card. */
export function awaitedSteps(card: Card, insight: Insight | undefined): Step[] {
  if (card.progress) return card.progress.cancellable ? [{ action: { do: 'cancel' } }] : [];
  if (card.standing?.kind === 'invalid') return [{ action: { do: 'move-back' } }];
  if (card.state === 'done') return [];
  if (card.problem) return [{ action: { do: 'edit-task' } }];
  if (card.frozen) return [{ action: { do: 'override' } }];
  if (card.state === 'review' && insight?.gate?.ok) {
    return [{ action: { do: 'move', to: 'done' }, label: 'Land' }];
  }
  const steps = agentSteps(card);
  const waitsForVerdict = card.state === 'review' && steps.length === 0 && card.agent?.status !== 'working';
  return waitsForVerdict && insight ? reviewSteps(insight) : steps;
}

function usualActions({ state, agent }: Card): Action[] {
  const show: Action[] = agent?.running ? [{ do: 'show-agent' }] : [];
  switch (state) {
    case 'backlog':
      return [{ do: 'move', to: 'ready' }, { do: 'approve-spec' }];
    case 'ready':
      return [{ do: 'start' }];
    case 'active':
      return [...(agent ? show : [{ do: 'start' } as const]), { do: 'submit' }, { do: 'check' }];
    case 'review':
      return [...show, { do: 'run-reviewer' }];
    case 'done':
      return [];
  }
}

/** The awaited steps, then whatever else is usual in the task's column. These head its detail pane. */
export function offeredSteps(card: Card, insight: Insight | undefined): Step[] {
  const awaited = awaitedSteps(card, insight);
  if (card.progress || card.frozen) return awaited;
  const others = usualActions(card).filter((usual) => !awaited.some(({ action }) => action.do === usual.do));
  return [...awaited, ...others.map((action) => ({ action }))];
}
