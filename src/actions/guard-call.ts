import { join } from 'node:path';
import type { Reason } from '../core/gate/reason';
import type { Concern } from '../core/guard/concern';
import { ledgerPath } from '../core/paths';
import { readText } from '../host/files';
import type { Lookup } from './guard-task';

/** Enough for an agent to see what is wrong. Judging each further task would cost more git calls. */
const ENOUGH_REASONS = 12;

async function isHarmless(concern: Concern): Promise<boolean> {
  if (concern.kind !== 'task-written') return false;
  const { editsOnlyNotes, writesPlainDraft } = await import('../core/guard/harmless-edit');
  const ledgerOf = (id: string): string => readText(join(concern.checkout.root, ledgerPath(id))) ?? '';
  return writesPlainDraft(concern, ledgerOf) || editsOnlyNotes(concern);
}

/**
 * Why an agent's tool call is denied, given what screening it left open. Empty if it may run. It changes
 * nothing, and loads only the code that these concerns need.
 */
export async function guardCall(concerns: readonly Concern[]): Promise<Reason[]> {
  const lookups = new Map<string, Lookup>();
  const reasons: Reason[] = [];
  for (const concern of concerns) {
    if (concern.kind === 'refused') reasons.push(concern.reason);
    else if (concern.kind !== 'code' && reasons.length < ENOUGH_REASONS) {
      if (await isHarmless(concern)) continue;
      const { landingReasons, lookupAt, taskRemoved, taskWritten } = await import('./guard-task');
      const { root } = concern.checkout;
      const lookup = lookups.get(root) ?? lookupAt(root);
      lookups.set(root, lookup);
      if (concern.kind === 'task-written') reasons.push(...(await taskWritten(lookup, concern)));
      else if (concern.kind === 'task-removed') reasons.push(...taskRemoved(lookup, concern));
      else reasons.push(...(await landingReasons(lookup, concern)));
    }
  }

  const writes = concerns.filter((concern) => concern.kind === 'code');
  for (const top of new Set(writes.map(({ checkout }) => checkout.top))) {
    const { outOfBounds } = await import('./guard-scope');
    reasons.push(...(await outOfBounds(writes.filter(({ checkout }) => checkout.top === top))));
  }
  return reasons;
}
