import type { Group } from '../cli';

export const project: Group = {
  heading: 'The repository',
  commands: {},
};
