import type { FileChange, FileVersions } from '../change';
import type { Config } from '../config/schema';
import { matcher } from '../globs';
import { type Bounds, boundsOf, isLockFile } from '../scope';
import { findingId, withoutDuplicates } from './cite';
import type { Finding } from './finding';
import { findWeakenedTests, watchesPath } from './weakened';

const GENERATED = [
  '**/*.{snap,map,min.js,min.css,pb.go}',
  '**/*.generated.*',
  '**/*_pb2.py',
  '**/{generated,__generated__}/**',
];
const GENERATED_MARK = /@generated\b|\bgenerated\b.*\bdo not edit\b/i;

/** The changed files of which `changeFindings` needs both versions. */
export function pathsToCompare(files: readonly FileChange[], config: Config): string[] {
  return files
    .map(({ path }) => path)
    .filter((path) => watchesPath(path) || config.checks.some(({ run }) => run.includes(path)));
}

/** What code can say of a change without knowing its task: weakened tests, conflict markers, links and size. */
export function changeFindings(
  files: readonly FileChange[],
  versions: FileVersions[],
  config: Config,
): Finding[] {
  const commands = config.checks.map(({ run }) => run);
  const weakened = findWeakenedTests(versions, commands).map((claim): Finding => ({
    id: findingId('weakened-test', claim.file ?? '', claim.quote ?? '', claim.message),
    source: 'weakened-test',
    ...claim,
    citation: 'confirmed',
  }));
  return withoutDuplicates([
    ...weakened,
    ...files.flatMap(conflictFindings),
    ...files.flatMap(linkFindings),
    ...sizeFindings(files, config),
  ]);
}

function conflictFindings({ path: file, added }: FileChange): Finding[] {
  const opening = added.find(({ text }) => /^<{7} /.test(text));
  if (!opening || !added.some(({ text }) => /^>{7} /.test(text))) return [];
  const message =
    'The change adds conflict markers. Finish resolving the merge, or say why they belong here.';
  const cited = { file, line: opening.line, quote: opening.text.trim(), citation: 'confirmed' } as const;
  return [{ id: findingId('conflict', file), source: 'conflict', severity: 'blocker', message, ...cited }];
}

/** Such a link may work while the checks run, and lead nowhere once the worktree is gone. */
function linkFindings({ path: file, isLink, added: [target] }: FileChange): Finding[] {
  if (!isLink || !target) return [];
  const climbs = /^(\.\.(\/|$))*/.exec(target.text)?.[0].match(/\.\./g)?.length ?? 0;
  if (!/^(\/|[a-z]:)/i.test(target.text) && climbs < file.split('/').length) return [];
  const message = `${file} is a link to ${target.text}, which is not a path within the repository.`;
  return [
    { id: findingId('link', file), source: 'link', severity: 'major', message, file, citation: 'unanchored' },
  ];
}

function sizeFindings(files: readonly FileChange[], config: Config): Finding[] {
  const isGenerated = matcher([...GENERATED, ...config.generatedPaths]);
  const written = files.filter(
    ({ path, added }) =>
      !isLockFile(path) &&
      !isGenerated(path) &&
      !added.some(({ line, text }) => line <= 5 && GENERATED_MARK.test(text)),
  );
  const lines = withoutMoves(written).reduce(
    (sum, { added, removed }) => sum + added.length + removed.length,
    0,
  );
  if (lines <= config.sizeBudget) return [];
  const message = `The change has ${lines} lines, over the size budget of ${config.sizeBudget}. Split it, or say why it must be one.`;
  return [{ id: findingId('size'), source: 'size', severity: 'minor', message, citation: 'unanchored' }];
}

/** A file that was only renamed is nothing to read. */
function withoutMoves(files: FileChange[]): FileChange[] {
  const content = ({ added, removed }: FileChange): string =>
    [...added, ...removed].map(({ text }) => text).join('\n');
  const contents = (status: FileChange['status']): Set<string> =>
    new Set(files.filter((file) => file.status === status).map(content));
  const [added, deleted] = [contents('added'), contents('deleted')];
  return files.filter(
    (file) => file.status === 'modified' || !added.has(content(file)) || !deleted.has(content(file)),
  );
}

/** One finding for each changed path that is out of bounds. */
export function scopeFindings(bounds: Bounds, paths: readonly string[]): Finding[] {
  const breach = boundsOf(bounds, paths);
  return paths.flatMap((file) => {
    const why = breach(file);
    if (why === undefined) return [];
    return {
      id: findingId('scope', file),
      source: 'scope',
      severity: 'major',
      message: `${file} ${why}.`,
      file,
      citation: 'unanchored',
    };
  });
}
