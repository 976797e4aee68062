import type { FileVersions } from '../../change';
import type { Claim } from '../finding';
import { without } from './pairing';
import { claim, placeAt } from './place';

/** Settings that keep tests from running or failing, with the files in which they do. */
const SWITCHES: [path: RegExp, setting: RegExp][] = [
  [/_test\.go$/, /(?<=^\/\/ ?)(?:go:|\+)build ignore\b/gm],
  [/(?:^|\/)pom\.xml$/, /<(?:skipTests|maven\.test\.skip|testFailureIgnore)>\s*true/g],
  [/(?:^|\/)build\.gradle(?:\.kts)?$/, /\bignoreFailures\s*=?\s*true|\bexcludeTestsMatching.*/g],
  [
    /(?:^|\/)(?:pyproject\.toml|setup\.cfg|(?:pytest|tox)\.ini)$/,
    /--(?:deselect|ignore|ignore-glob)[= ][^\s"']+/g,
  ],
  [/(?:^|\/)conftest\.py$/, /^collect_ignore\w*\s*=\s*\[[^\]]{0,2000}/gm],
  [
    /(?:^|\/)(?:package\.json|(?:jest|playwright)\.config\.\w+)$/,
    /\b(?:testPathIgnorePatterns|testIgnore)["']?\s*:\s*(?:\[[^\]]{0,2000}|.*)/g,
  ],
];

interface Exclusion {
  key: string;
  offset: number;
}

/** Skips that are made in a runner's settings, not in a test. A new file excludes nothing that ran before. */
export function addedExclusions(files: FileVersions[]): Claim[] {
  return files.flatMap(({ path, before, after }) => {
    if (before === null || after === null) return [];
    const [added] = without(exclusionsIn(path, after), exclusionsIn(path, before), ({ key }) => key);
    if (!added) return [];
    return [
      claim(
        placeAt(path, after, added.offset),
        `A setting was added that skips tests or ignores their failure: ${added.key}`,
      ),
    ];
  });
}

/** A list gives one exclusion for each of its entries, so that shortening it adds nothing. */
function exclusionsIn(path: string, source: string): Exclusion[] {
  return SWITCHES.filter(([where]) => where.test(path)).flatMap(([, setting]) =>
    [...source.matchAll(setting)].flatMap(({ 0: text, index }) => {
      const entries = text
        .replace(/^\w+["']/, '')
        .match(/(["']).*?\1/g)
        ?.map((entry) => entry.slice(1, -1));
      const keys = entries ?? (text.includes('[') ? [] : [text.replace(/\s+/g, ' ')]);
      return keys.filter((key) => !key.includes('node_modules')).map((key) => ({ key, offset: index }));
    }),
  );
}
