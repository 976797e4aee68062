import type { Reason } from '../../core/gate/reason';
import { Fault, type Outcome } from '../../core/outcome';
import type { Context } from '../context';

export interface Symptom extends Reason {
  /** A `warning` may well be meant, and does not fail the command. */
  severity: 'problem' | 'warning';
  /** Mends it and says what it did. Symptoms may share one repair, which then runs once. */
  repair?: () => Promise<string> | string;
}

export type Examination = (ctx: Context) => Promise<Symptom[]> | Symptom[];

export const RUN_FIX = 'Run `workgate doctor --fix`.';

export function problem(code: string, message: string, fix: string, repair?: Symptom['repair']): Symptom {
  return { code, message, fix, severity: 'problem', repair };
}

export function warning(code: string, message: string, fix: string, repair?: Symptom['repair']): Symptom {
  return { code, message, fix, severity: 'warning', repair };
}

/** A repair that is refused has failed. */
export function mustPass(outcome: Outcome): void {
  const [reason] = outcome.ok ? [] : outcome.reasons;
  if (reason) throw new Fault(reason.code, reason.message, reason.fix);
}
