import { Board } from '../board';
import type { Config } from '../config/schema';
import { judge } from '../gate/judge';
import type { Reason } from '../gate/reason';
import { command, type KnownWork } from '../gate/subject';
import type { Ledger } from '../ledger/ledger';
import type { RecordOf } from '../ledger/record';
import type { Change } from '../patch';
import type { Task } from '../task/task';
import type { Arrival } from './report';

/** All that one commit, and its parent's rules, say of a landing. */
export interface LandingFacts {
  task: Task;
  ledger: Ledger;
  receipt: RecordOf<'landed'>;
  /** The commit's own change. */
  change: Change;
  /** Digest of the commit's tree, board files aside. */
  tree: string;
  /** The commit also holds what a landing never does: a review, or another task's receipt. */
  squashed: boolean;
  config: Config;
  territory: readonly string[];
}

/**
 * Judges a landing from its commit alone. The ledger must prove all that the receipt says. Rules that the
 * receipt does not meet are a doubt, not a fault: a rebase can put an honest landing on top of newer ones.
 */
export function judgeLanding(facts: LandingFacts): Arrival {
  const { task, receipt, change, config } = facts;
  const intact = receipt.change === change.digest;
  const paths = intact ? change.files.map(({ path }) => path) : [];
  const byTheRules = reasonsUnder(facts, config, facts.territory, paths);
  const reasons = byTheRules.length === 0 ? [] : reasonsUnder(facts, leastRules(config, receipt), [], []);
  if (reasons.length > 0) return { kind: 'refused', reasons };

  if (!intact && facts.squashed) {
    const why =
      'It was approved, but its landing is squashed with other commits, so its code cannot be told apart.';
    return { kind: 'unverified', doubt: { kind: 'squashed', why } };
  }
  if (!intact) return { kind: 'refused', reasons: [receiptMismatch(task)] };
  if (byTheRules.length > 0) {
    const why = `It landed under other rules than its parent commit holds. By those: ${byTheRules.map(({ message }) => message).join(' ')}`;
    return { kind: 'proved', doubt: { kind: 'other-rules', why } };
  }
  // Where the base is protected, the board's commits hold no code, and the pull request is what is audited.
  if (receipt.tree === facts.tree || receipt.checks.length === 0 || config.land === 'pr')
    return { kind: 'proved' };
  const why = 'Its change is the approved one, but it was rebased, so its checks ran on another tree.';
  return { kind: 'proved', doubt: { kind: 'rebased', why } };
}

function reasonsUnder(
  { task, ledger, receipt }: LandingFacts,
  config: Config,
  territory: readonly string[],
  paths: string[],
): Reason[] {
  const { code, commit, tree, from } = receipt;
  const work: KnownWork = {
    ...{
      kind: 'known',
      branch: undefined,
      base: 'the base',
      baseCommit: commit,
      commit,
      from,
      code,
      tree,
      paths,
    },
    ...{ findings: [], uncommitted: [], settings: [], landing: { kind: 'present', tree, commit } },
  };
  // The receipt vouches for the other tasks, which Workgate looked at under its lock.
  const alone = { ...task, dependsOn: [] };
  return judge(
    { task: alone, ledger, board: Board.of([alone]), config, work, territory },
    { to: 'done', by: 'hand' },
  ).reasons;
}

/** What holds for a landing under any config: the checks that its own receipt names. */
function leastRules(config: Config, receipt: RecordOf<'landed'>): Config {
  const checks = receipt.checks.map(({ name, command }) => ({
    name,
    run: command,
    timeoutSeconds: 0,
    produces: [],
  }));
  return { ...config, checks, strictSpecs: false, maxRounds: Infinity, reviewChain: [], pairedChanges: [] };
}

export function receiptMismatch(task: Pick<Task, 'id'>): Reason {
  return {
    code: 'receipt-mismatch',
    message: `The commit's change is not the one in the receipt of ${task.id}: the landing was amended, squashed, or rebased through a conflict.`,
    fix: `Keep the landing as Workgate made it, and put other changes in a commit of their own. Merge where a rebase would change it. Or drop it, and land again with ${command('move', task, 'done')}.`,
    agentFix: 'Leave the landing as Workgate made it.',
  };
}
