import type { Problem } from './task';

export const MAX_TASK_SIZE = 1024 * 1024;

export function tooLarge(): Problem {
  return {
    code: 'too-large',
    message: 'The file is over the limit of 1 MB. Move the bulk into another file.',
    line: 1,
  };
}
