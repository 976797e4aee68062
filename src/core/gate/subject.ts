import type { Board } from '../board';
import type { Config } from '../config/schema';
import type { Finding, TrackedFinding } from '../findings/finding';
import { scopeFindings } from '../findings/raise';
import { trackFindings } from '../findings/track';
import type { Ledger } from '../ledger/ledger';
import type { State, Task } from '../task/task';
import { shellWord } from '../words';
import type { Reason } from './reason';

/** What landing would come to. `tree` is the digest of the result, board files aside. */
export type Landing =
  | { kind: 'present'; tree: string; commit: string }
  | {
      kind: 'merge';
      tree: string;
      /** Git's id of the merged tree, with the base's board files. */ merged: string;
    }
  | { kind: 'conflict'; paths: string[] };

/** What git says of a task's code. */
export interface KnownWork {
  kind: 'known';
  /** Absent for a task that is worked on in the board's checkout. */
  branch: string | undefined;
  base: string;
  baseCommit: string;
  commit: string;
  /** Where the change starts. Absent for a task that has no branch and was never started. */
  from: string | undefined;
  /** The digest that an approval is bound to. */
  code: string;
  /** Digest of the commit's tree, board files aside. */
  tree: string;
  /** Changed paths, board files aside. */
  paths: string[];
  /** Those of them that the change deletes. */
  deleted?: string[];
  /** What code finds in the change, scope aside. */
  findings: Finding[];
  uncommitted: string[];
  /** Work in its worktree that committing would not put on the branch. */
  astray?: Reason[];
  /** Workgate's own settings that the branch changes. */
  settings: string[];
  landing: Landing;
}

export type Work = KnownWork | { kind: 'unknown'; reason: Reason };

/** For the gates before review, which do not look at the code. */
export const NOT_INSPECTED: Work = {
  kind: 'unknown',
  reason: {
    code: 'not-inspected',
    message: "The task's code was not inspected.",
    fix: 'Judge the task with its work.',
  },
};

/** All that the validator knows. */
export interface Subject {
  task: Task;
  ledger: Ledger;
  board: Board;
  config: Config;
  work: Work;
  /** Where the task's role may write. Empty means anywhere. */
  territory: readonly string[];
}

/**
 * Who makes the move. A `person`'s move approves a spec; an `agent`'s and Workgate's own do not.
 * A move by `hand`, such as `git mv`, settles nothing: it neither merges nor runs a check.
 */
export type Mover = 'person' | 'agent' | 'workgate' | 'hand';

export interface Move {
  to: State;
  by: Mover;
}

/** A rule's answer: its reasons (none when met), `settled`, or undefined where it does not apply. */
export type Ruling = Reason[] | 'settled' | undefined;

/** A rule about the code. When the code cannot be inspected, the `committed` rule alone says so. */
export function onWork(
  rule: (work: KnownWork, subject: Subject, move: Move) => Ruling,
): (subject: Subject, move: Move) => Ruling {
  return (subject, move) => (subject.work.kind === 'known' ? rule(subject.work, subject, move) : undefined);
}

/** All that code finds in the task's change, accepted or not. */
export function codeFindings({ task, config, territory }: Subject, work: KnownWork): Finding[] {
  const bounds = { task, territory, protectedPaths: config.protectedPaths, accepted: [] };
  return [...scopeFindings(bounds, work.paths), ...work.findings];
}

export function findingsOf(subject: Subject): TrackedFinding[] {
  const { ledger, work } = subject;
  return trackFindings(
    ledger,
    work.kind === 'known' ? { code: work.code, findings: codeFindings(subject, work) } : undefined,
  );
}

/** A command to show in a fix. */
export function command(verb: string, { id }: Pick<Task, 'id'>, rest = ''): string {
  return `\`workgate ${verb} ${shellWord(id)}${rest && ` ${rest}`}\``;
}
