import type { LiveAgent } from '../../core/agent/live';
import type { AgentView, Card, RepositoryView } from '../../protocol';
import type { Entry, Repository } from './repository';

function agentView({ status, seat, since, guarded, running, detail }: LiveAgent): AgentView {
  const at = new Date(since).toISOString();
  return { status, tool: seat.tool, since: at, unguarded: running && !guarded, running, message: detail };
}

export function cardOf(entry: Entry): Card {
  const { repo, key, task, item } = entry;
  const { id, title, state, role, priority, parent, labels, criteria } = task;
  const agent = repo.agent(id);
  const isUnderWay = state === 'active' || state === 'review';
  return {
    ...{ key, repo: repo.id, id, title, state, role, priority, parent, labels },
    criteria: { met: criteria.filter(({ checked }) => checked).length, total: criteria.length },
    blockedBy: item.blockedBy,
    derived: item.derived,
    frozen: item.frozen,
    problem: task.problems[0]?.message,
    standing: repo.standing(entry),
    agent: agent && (isUnderWay || agent.running) ? agentView(agent) : undefined,
    progress: repo.progress(id),
    queueWait: item.frozen ? undefined : repo.queueWait(id),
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
