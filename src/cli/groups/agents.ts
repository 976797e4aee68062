import type { Group } from '../cli';

export const agents: Group = {
  heading: 'Agents',
  commands: {
    plan: () => import('../commands/plan'),
    refine: () => import('../commands/refine'),
    start: () => import('../commands/start'),
    stop: () => import('../commands/stop'),
    agents: () => import('../commands/agents'),
    review: () => import('../commands/review'),
    run: () => import('../commands/run'),
    wrap: () => import('../commands/wrap'),
  },
};
