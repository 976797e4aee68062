import type { Reason } from './gate/reason';

export interface Refusal {
  ok: false;
  reasons: Reason[];
}

/** What every action returns: a refusal is data. */
export type Outcome<T extends object = object> = ({ ok: true } & T) | Refusal;

export function refuse(code: string, message: string, fix: string): Refusal {
  return { ok: false, reasons: [{ code, message, fix }] };
}

/** Bad usage, or something broken that the user can mend. Front ends show it without a stack trace. */
export class Fault extends Error implements Reason {
  constructor(
    readonly code: string,
    message: string,
    readonly fix: string,
  ) {
    super(message);
  }
}

/** Any thrown value as a reason, for the edge of a front end or a gate that must stay shut. */
export function reasonOf(error: unknown): Reason {
  if (error instanceof Fault) return { code: error.code, message: error.message, fix: error.fix };
  const message = error instanceof Error ? error.message : String(error);
  return { code: 'fault', message, fix: 'Mend the cause and try again.' };
}

const MAX_TEXT = 64 * 1024;

/** Text that goes on record, trimmed. `what` opens a sentence, such as "The note". */
export function requireText(text: string, what: string): string {
  if (text.trim() === '')
    throw new Fault('usage', `${what} is empty.`, 'Say it in a few words: it goes on record.');
  if (text.length > MAX_TEXT)
    throw new Fault('usage', `${what} is over the limit of 64 kB.`, 'Say it in fewer words.');
  return text.trim();
}
