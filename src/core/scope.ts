import { fixedPrefix, matcher } from './globs';
import type { TaskHead } from './task/task';

export interface Bounds {
  task: Pick<TaskHead, 'scope' | 'mustNotTouch' | 'role'>;
  /** Where the task's role may write. Empty means anywhere. */
  territory: readonly string[];
  protectedPaths: readonly string[];
  /** Paths that a person let in. */
  accepted: readonly string[];
}

const MANIFEST_OF_LOCK = new Map([
  ...['package-lock.json', 'npm-shrinkwrap.json', 'pnpm-lock.yaml', 'yarn.lock', 'bun.lock', 'bun.lockb'].map(
    (lock) => [lock, 'package.json'] as const,
  ),
  ...['poetry.lock', 'uv.lock', 'pdm.lock'].map((lock) => [lock, 'pyproject.toml'] as const),
  ['Cargo.lock', 'Cargo.toml'],
  ['go.sum', 'go.mod'],
  ['Pipfile.lock', 'Pipfile'],
  ['Gemfile.lock', 'Gemfile'],
  ['composer.lock', 'composer.json'],
]);

function split(path: string): [folder: string, name: string] {
  const at = path.lastIndexOf('/') + 1;
  return [path.slice(0, at), path.slice(at)];
}

export function isLockFile(path: string): boolean {
  return MANIFEST_OF_LOCK.has(split(path)[1]);
}

/** Whether a change to this file may call for installing dependencies again. */
export function namesDependencies(path: string): boolean {
  const [, name] = split(path);
  return (
    isLockFile(path) ||
    [...MANIFEST_OF_LOCK.values()].includes(name) ||
    /^requirements.*\.txt$|^pom\.xml$|^\.(npm|yarn)rc|\.(gradle(\.kts)?|prisma|patch)$/.test(name)
  );
}

const INSTALLED = /(^|\/)(node_modules|vendor|venv|Pods|deps|__pycache__|[^/]+\.egg-info)(\/|$)/;
const BUILT =
  /(^|\/)(dist|build|out|target|bin|obj|coverage|htmlcov|te?mp|logs?|test-results|[\w-]+-report)\/|\.(pyc|o|so|class|log|map|lock|tsbuildinfo|tgz|vsix)$/;
/** Other hidden names may be anything: secrets, notes, a local database. */
const HIDDEN_BY_TOOLS = [
  '[\\w-]*cache|turbo|nx|next|nuxt|output|svelte-kit|astro|angular|docusaurus|expo|vite|vscode-test|nyc_output',
  'yarn|pnp\\.[\\w.]+|pnpm-store|npm|husky|venv|eggs|tox|nox|hypothesis|coverage[\\w.]*|bundle|gradle|kotlin',
  'swc|dart_tool|build|stack-work|terraform|direnv|idea|vs|DS_Store|claude|codex|gemini|aider[\\w.]*',
];
const TOOLS_OWN = new RegExp(`(^|/)\\.(${HIDDEN_BY_TOOLS.join('|')})(/|$)`);

/** Whether a path that `setup` made looks like installed dependencies or a tool's own files. */
export function isDependencyPath(path: string): boolean {
  return INSTALLED.test(path) || /(^|\/)\./.test(path);
}

/** Whether an ignored path looks like something that a tool makes again. */
export function isDisposable(path: string): boolean {
  return [INSTALLED, BUILT, TOOLS_OWN].some((pattern) => pattern.test(path));
}

/**
 * Says why a path is out of bounds for a task, or undefined if it is not. A lock file follows its manifest:
 * the one beside it, or a changed one below it in `changed`, as in a workspace.
 */
export function boundsOf(
  { task, territory, protectedPaths, accepted }: Bounds,
  changed: readonly string[] = [],
): (path: string) => string | undefined {
  const [inScope, inTerritory, isForbidden] = [
    matcher(task.scope),
    matcher(territory),
    matcher(task.mustNotTouch),
  ];
  // An approved scope that names a protected place outright is a person's word too; `**` is not.
  const isNamed = (path: string, guard: string): boolean =>
    matcher(
      task.scope.filter(
        (glob) => fixedPrefix(glob) !== '' && fixedPrefix(glob).startsWith(fixedPrefix(guard)),
      ),
    )(path);

  const breach = (path: string): string | undefined => {
    if (accepted.includes(path)) return undefined;
    if (isForbidden(path)) return 'is on the must_not_touch list';
    if (protectedPaths.some((guard) => matcher([guard])(path) && !isNamed(path, guard)))
      return 'is a protected path';
    const [folder, name] = split(path);
    const manifest = MANIFEST_OF_LOCK.get(name);
    if (manifest !== undefined) {
      const manifests = [
        folder + manifest,
        ...changed.filter((other) => other.startsWith(folder) && split(other)[1] === manifest),
      ];
      if (manifests.some((other) => breach(other) === undefined)) return undefined;
    }
    if (task.scope.length > 0 && !inScope(path)) return "is outside the task's scope";
    if (territory.length > 0 && !inTerritory(path))
      return `is outside the territory of the ${task.role ?? 'implementer'} role`;
    return undefined;
  };
  return breach;
}
