import type { Group } from '../cli';

export const enforce: Group = {
  heading: 'Enforcement',
  commands: {
    audit: () => import('../commands/audit'),
    doctor: () => import('../commands/doctor'),
    hook: () => import('../commands/hook'),
  },
};
