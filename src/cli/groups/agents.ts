import type { Group } from '../cli';

export const agents: Group = {
  heading: 'Agents',
  commands: { start: () => import('../commands/start') },
};
