import type { FileVersions } from '../../change';
import type { Claim } from '../finding';
import { addedExclusions } from './exclusions';
import { dialectOf } from './outline';
import { changedScripts, holdsScripts } from './scripts';
import { weakenedTests } from './tests';
import { holdsThresholds, weakenedThresholds } from './thresholds';

/** Whether a change to this file could weaken the tests. A file that a check command names could too. */
export function watchesPath(path: string): boolean {
  return dialectOf(path) !== undefined || holdsThresholds(path) || holdsScripts(path);
}

/**
 * The ways in which a change makes the tests easier to pass. A claim about something that was removed
 * cites the old version of its file; any other cites the new one.
 */
export function findWeakenedTests(files: FileVersions[], checkCommands: string[]): Claim[] {
  const ordered = files.toSorted((a, b) => (a.path < b.path ? -1 : 1));
  return [
    ...weakenedTests(ordered),
    ...addedExclusions(ordered),
    ...weakenedThresholds(ordered),
    ...changedScripts(ordered, checkCommands),
  ];
}
