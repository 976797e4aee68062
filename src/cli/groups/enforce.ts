import type { Group } from '../cli';

export const enforce: Group = {
  heading: 'Enforcement',
  commands: {
    hook: () => import('../commands/hook'),
  },
};
