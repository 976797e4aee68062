import type { Action, AgentView, Card, Insight } from '../src/protocol';

export interface Step {
  action: Action;
  /** Replaces the action's usual label. */
  label?: string;
}

const steps = (...actions: Action[]): Step[] => actions.map((action) => ({ action }));

function agentSteps({ status, running }: AgentView): Step[] {
  if (!running) return steps({ do: 'resume' }, { do: 'hand-over' });
  if (status === 'working') return [];
  if (status === 'needs-input' || status === 'finished') return steps({ do: 'show-agent' });
  return steps({ do: 'show-agent' }, { do: 'hand-over' });
}

/** Once work is in review, how its agent ended matters only if there is more for an agent to do. */
function reviewSteps({ agent }: Card, insight: Insight | undefined): Step[] {
  if (agent?.running && agent.status !== 'finished') return agentSteps(agent);
  if (insight?.review?.verdict !== 'changes-requested' || insight.review.outdated) {
    return steps(...(insight?.gate?.reasons[0]?.remedies ?? []));
  }
  const sendBack = steps({ do: 'send-back' });
  return agent && agent.status !== 'finished' ? [...sendBack, ...steps({ do: 'hand-over' })] : sendBack;
}

/** What a task is waiting for a person to do. These are the buttons on its card. */
export function awaitedSteps(card: Card, insight: Insight | undefined): Step[] {
  if (card.progress) return card.progress.cancellable ? steps({ do: 'cancel' }) : [];
  if (card.standing?.kind === 'invalid') return steps({ do: 'move-back' });
  if (card.state === 'done') return [];
  if (card.problem) return steps({ do: 'edit-task' });
  if (card.frozen) return steps({ do: 'override' });
  if (card.state === 'active' && card.agent) return agentSteps(card.agent);
  if (card.state !== 'review') return [];
  if (insight?.pullRequest) return steps({ do: 'open-pull-request' }, { do: 'sync' });
  return insight?.gate?.ok
    ? [{ action: { do: 'move', to: 'done' }, label: 'Land' }]
    : reviewSteps(card, insight);
}

/** Leaves out what the gate shows to be done already, or sure to be refused. */
function usualActions({ state, agent }: Card, gate: Insight['gate']): Action[] {
  const show: Action[] = agent?.running ? [{ do: 'show-agent' }] : [];
  switch (state) {
    case 'backlog': {
      const move: Action[] = gate?.ok === false ? [] : [{ do: 'move', to: 'ready' }];
      const isApproved = gate?.conditions.some(({ id, status }) => id === 'spec' && status === 'met');
      return isApproved ? move : [...move, { do: 'approve-spec' }];
    }
    case 'ready':
      return [{ do: 'start' }];
    case 'active':
      return [...(agent ? show : [{ do: 'start' } as const]), { do: 'submit' }, { do: 'check' }];
    case 'review': {
      const wantsReviewer = gate?.reasons.some(({ remedies }) =>
        remedies?.some((remedy) => remedy.do === 'run-reviewer'),
      );
      return wantsReviewer === false ? show : [...show, { do: 'run-reviewer' }];
    }
    case 'done':
      return [];
  }
}

/** The awaited steps, then whatever else is usual in the task's column. These head its detail pane. */
export function offeredSteps(card: Card, insight: Insight | undefined): Step[] {
  const awaited = awaitedSteps(card, insight);
  if (card.progress || card.frozen) return awaited;
  const others = usualActions(card, insight?.gate).filter(
    (usual) => !awaited.some(({ action }) => action.do === usual.do),
  );
  return [...awaited, ...steps(...others)];
}
