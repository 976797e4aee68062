import type { Group } from '../cli';

export const project: Group = {
  heading: 'The repository',
  commands: {
    init: () => import('../commands/init'),
    import: () => import('../commands/import'),
    pr: () => import('../commands/pr'),
    sync: () => import('../commands/sync'),
    pulse: () => import('../commands/pulse'),
  },
};
