import type { LiveAgent } from '../../core/agent/live';
import type { AgentView, Card, RepositoryView } from '../../protocol';
import type { Entry, Repository } from './repository';

function agentView({ status, seat, since, guarded, running, detail }: LiveAgent): AgentView {
  const at = new Date(since).toISOString();
  return { status, tool: seat.tool, since: at, unguarded: running && !guarded, running, message: detail };
}

export function cardOf(entry: Entry): Card {
  const { repo, task } = entry;
  const { key, id, title, state, role, priority, parent, labels, criteria, blockedBy, derived, frozen } =
    task;
  const agent = repo.agent(id);
  const isUnderWay = state === 'active' || state === 'review';
  return {
    key,
    repo: repo.id,
    id,
    title,
    state,
    role,
    priority,
    parent,
    labels,
    criteria,
    blockedBy,
    derived,
    frozen,
    problem: task.problem,
    standing: repo.standing(entry),
    agent: agent && (isUnderWay || agent.running) ? agentView(agent) : undefined,
    progress: repo.progress(id),
    queueWait: frozen ? undefined : repo.queueWait(id),
    writesWait: repo.overview.writesWait.get(id),
  };
}

export function repositoryView({
  id,
  name,
  config,
  roles,
  queueRunning,
  overview,
}: Repository): RepositoryView {
  return { id, name, limits: config.limits, roles, queueRunning, notices: overview.notices };
}
