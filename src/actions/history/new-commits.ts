import type { Config } from '../../core/config/schema';
import { receiptMismatch } from '../../core/history/receipt';
import type { Violation } from '../../core/history/report';
import { parseConfig } from '../../core/config/parse';
import { Fault } from '../../core/outcome';
import type { Git } from '../../host/git';
import type { Head } from '../../host/history/log';
import { configAt } from '../../host/history/snapshot';
import type { Replay } from './replay';

/** A hook can still ask for the landing as it was, so it lets no squash through unverified. */
export function refusalsIn({ violations, unverified }: Replay, heads: readonly Head[]): Violation[] {
  const squashed = unverified.filter(({ kind }) => kind === 'squashed');
  return [
    ...violations,
    ...squashed.map(({ commit, task = '' }) => {
      const subject = heads.find(({ id }) => id === commit)?.subject ?? '';
      return { commit, subject, task, reasons: [receiptMismatch({ id: task })] };
    }),
  ];
}

/** The rules for code that is about to follow `commit`. A broken config has none, or nobody could commit its repair. */
export async function rulesAt(git: Git, commit: string | undefined): Promise<Config> {
  try {
    return commit === undefined ? parseConfig(undefined) : await configAt(git, commit);
  } catch (error) {
    if (error instanceof Fault && error.code === 'invalid-config') return parseConfig(undefined);
    throw error;
  }
}
