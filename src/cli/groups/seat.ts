import type { Group } from '../cli';

export const seat: Group = {
  heading: 'For an agent',
  commands: {
    orient: () => import('../commands/orient'),
    mcp: () => import('../commands/mcp'),
  },
};
