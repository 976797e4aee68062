import type { Group } from '../cli';

export const seat: Group = {
  heading: 'For an agent',
  commands: {},
};
