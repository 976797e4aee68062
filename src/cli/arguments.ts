import { InvalidArgumentError } from 'commander';
import { isState, type State, STATES } from '../core/task/task';

/** Collects an option that may be given many times. */
export function repeated(value: string, earlier: string[] = []): string[] {
  return [...earlier, value];
}

export function stateArgument(value: string): State {
  const state = value.toLowerCase();
  if (isState(state)) return state;
  throw new InvalidArgumentError(`The states are ${STATES.join(', ')}.`);
}

export function countArgument(value: string): number {
  if (/^[1-9]\d*$/.test(value)) return Number(value);
  throw new InvalidArgumentError('It must be a whole number, from 1.');
}

export const ID_HELP = 'a task: TASK-007, task-7 or 7';
