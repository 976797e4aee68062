import type { Reason } from '../gate/reason';

/** A commit that the gate refuses. `task` is absent when the fault is no one task's. */
export interface Violation {
  commit: string;
  subject: string;
  task?: string;
  reasons: Reason[];
}

/** What the history neither proves nor disproves. */
export interface Doubt {
  kind: 'predates' | 'imported' | 'rebased' | 'other-rules' | 'squashed' | 'shallow';
  why: string;
}

export interface Unverified extends Doubt {
  commit: string;
  task?: string;
}

/** How a task's entry into done stands. */
export type Arrival =
  | { kind: 'proved'; doubt?: Doubt }
  | { kind: 'unverified'; doubt: Doubt }
  | { kind: 'refused'; reasons: Reason[] };

export const PREDATES: Arrival = {
  kind: 'unverified',
  doubt: { kind: 'predates', why: 'It was in done before Workgate came into this history.' },
};

/** Whether the doubt could hide a way round the gate, and is not just how boards begin and branches move. */
export function isGrave({ kind }: Doubt): boolean {
  return kind === 'other-rules' || kind === 'squashed' || kind === 'shallow';
}
