import type { Group } from '../cli';

export const enforce: Group = {
  heading: 'Enforcement',
  commands: {},
};
