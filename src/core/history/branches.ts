import type { Config } from '../config/schema';
import { unpaired } from '../gate/paired';
import type { Reason } from '../gate/reason';
import { isBoardPath, isSettingsPath } from '../paths';
import { shellWord, some } from '../words';
import type { Edit } from './commit';

export function codeIn(paths: readonly string[]): string[] {
  return paths.filter((path) => !isBoardPath(path));
}

/** The paired-change rule, for edits in the order that they were made. */
export function unpairedIn(edits: readonly Edit[], { pairedChanges }: Config): Reason[] {
  const last = new Map(edits.map(({ path, after }) => [path, after]));
  const paths = codeIn([...last.keys()]);
  const deleted = paths.filter((path) => last.get(path) === undefined);
  return unpaired(paths, pairedChanges, deleted);
}

/** What an agent that Workgate launched may not do to a base branch. */
export function seatOnBase(branch: string, paths: readonly string[]): Reason[] {
  const [code, settings] = [codeIn(paths), paths.filter(isSettingsPath)];
  const reasons: Reason[] = [];
  if (code.length > 0) {
    reasons.push({
      code: 'agent-on-base',
      message: `An agent that Workgate launched cannot change the code on ${branch}: ${some(code)}.`,
      fix: "Commit on your task's branch and run `workgate submit`. If the task has no branch, leave the work for a person to commit.",
    });
  }
  if (settings.length > 0) {
    reasons.push({
      code: 'agent-settings',
      message: `An agent that Workgate launched cannot change Workgate's settings: ${some(settings)}.`,
      fix: 'Undo that, and say that it needs a person.',
    });
  }
  return reasons;
}

export function seatGoesBack(ledgers: readonly string[]): Reason {
  return {
    code: 'agent-goes-back',
    message: `An agent that Workgate launched cannot take records out of ${some(ledgers)}.`,
    fix: 'Leave the decision as it is. Answer its findings, or say that it needs a person.',
  };
}

export function notALanding(branch: string, code: readonly string[]): Reason {
  return {
    code: 'landings-only',
    message: `${branch} takes only landings and board commits ("landingsOnly"), and this changes ${some(code)}.`,
    fix: 'Make it a task with `workgate new`, and land it through the gate.',
  };
}

export function boardOnTaskBranch(paths: readonly string[], from: string): Reason {
  const named = paths.length > 3 ? 'work .workgate' : paths.map(shellWord).join(' ');
  return {
    code: 'board-on-branch',
    message: `A task's branch carries no board files, and this commit changes ${some(paths)}.`,
    fix: `Undo that with \`git restore --source=${from.slice(0, 12)} --staged --worktree -- ${named}\`. \`workgate log\`, \`todo\` and \`submit\` write to the one board from here.`,
  };
}
