import type { Reason } from '../gate/reason';
import type { Checkout } from './places';

/** A task file, with its path from the checkout's top. */
export interface TaskFile {
  path: string;
  text: string;
}

/** What is left to say of an effect: a refusal, or a question that takes the board to answer. */
export type Concern =
  | { kind: 'refused'; reason: Reason }
  /** `before` is absent for a file that comes from outside the board, and `after.text` where it cannot be told. */
  | { kind: 'task-written'; checkout: Checkout; before?: TaskFile; after: { path: string; text?: string } }
  | { kind: 'task-removed'; checkout: Checkout; before: TaskFile }
  /** Where `path` is a folder, `folder` is where its files are on disk now. */
  | { kind: 'code'; checkout: Checkout; task: string; path: string; removed: boolean; folder?: string }
  | { kind: 'landing'; checkout: Checkout; ref: string };

export type ConcernOf<K extends Concern['kind']> = Extract<Concern, { kind: K }>;

export function refused(reason: Reason | undefined): Concern[] {
  return reason ? [{ kind: 'refused', reason }] : [];
}
