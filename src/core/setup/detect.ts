import * as v from 'valibot';

/** The text of a file at the repository's root; undefined when there is none. */
export type ReadFile = (path: string) => string | undefined;

export interface Proposal {
  checks: { name: string; run: string; decides: string }[];
  setup?: string;
  checkCaches?: string[];
}

const TESTS = 'whether the tests pass';
const LINT = 'what the linter covers';
const TYPES = 'whether the types agree';
const NOTHING: Proposal = { checks: [] };

const names = v.optional(v.record(v.string(), v.string()), {});
const manifestSchema = v.pipe(
  v.string(),
  v.trimStart(),
  v.parseJson(),
  v.object({
    scripts: names,
    dependencies: names,
    devDependencies: names,
    workspaces: v.optional(v.unknown()),
    packageManager: v.optional(v.string(), ''),
  }),
);
type Manifest = v.InferOutput<typeof manifestSchema>;

/** Checks and a setup command, from the project's own manifests. */
export function propose(read: ReadFile): Proposal {
  const found = [node(read), cargo(read), go(read), pytest(read)];
  // A Makefile beside a manifest mostly wraps the same commands.
  if (!found.some(({ checks }) => checks.some(({ decides }) => decides === TESTS))) found.push(make(read));
  const setups = found.flatMap(({ setup }) => setup ?? []);
  return {
    checks: found.flatMap(({ checks }) => checks),
    setup: setups.join(' && ') || undefined,
    checkCaches: found.find(({ checkCaches }) => checkCaches)?.checkCaches,
  };
}

function node(read: ReadFile): Proposal {
  const parsed = v.safeParse(manifestSchema, read('package.json'));
  if (!parsed.success) return NOTHING;
  const { tool, setup } = packageManager(read, parsed.output);
  const scripts = { lint: LINT, typecheck: TYPES, 'type-check': TYPES, 'check-types': TYPES, test: TESTS };
  const checks = Object.entries(scripts)
    .filter(([name]) => canBeCheck(parsed.output.scripts[name]))
    .map(([name, decides]) => ({
      name,
      run: name === 'test' ? `${tool} test` : `${tool} run ${name}`,
      decides,
    }));
  return { checks, setup };
}

/** A check must end by itself and leave the tree as it was. npm's placeholder test always fails. */
function canBeCheck(script: string | undefined): boolean {
  return script !== undefined && !/no test specified|--(?:watch(?:All)?|fix|write)(?:\s|$)/.test(script);
}

function packageManager(read: ReadFile, manifest: Manifest): { tool: string; setup?: string } {
  const has = (path: string): boolean => read(path) !== undefined;
  if (has('pnpm-lock.yaml')) return { tool: 'pnpm', setup: 'pnpm install --frozen-lockfile' };
  if (has('yarn.lock')) {
    return {
      tool: 'yarn',
      setup: `yarn install ${has('.yarnrc.yml') ? '--immutable' : '--frozen-lockfile'}`,
    };
  }
  if (has('package-lock.json') || has('npm-shrinkwrap.json')) return { tool: 'npm', setup: 'npm ci' };
  const tool = /^(?:pnpm|yarn)/.exec(manifest.packageManager)?.[0] ?? 'npm';
  const packages = Object.keys({ ...manifest.dependencies, ...manifest.devDependencies });
  if (packages.length === 0 && manifest.workspaces === undefined) return { tool };
  // A lock file written by setup would become part of the first task's change.
  return { tool, setup: `${tool} install ${tool === 'npm' ? '--no-package-lock' : '--no-lockfile'}` };
}

function cargo(read: ReadFile): Proposal {
  const manifest = read('Cargo.toml');
  if (manifest === undefined) return NOTHING;
  const run = /^\[workspace\]/m.test(manifest) ? 'cargo test --workspace' : 'cargo test';
  return {
    checks: [{ name: 'cargo-test', run, decides: TESTS }],
    setup: 'cargo fetch',
    checkCaches: ['/target'],
  };
}

function go(read: ReadFile): Proposal {
  if (read('go.mod') === undefined) return NOTHING;
  const checks = [
    { name: 'go-vet', run: 'go vet ./...', decides: LINT },
    { name: 'go-test', run: 'go test ./...', decides: TESTS },
  ];
  return { checks, setup: 'go mod download' };
}

function pytest(read: ReadFile): Proposal {
  const own = ['pytest.ini', 'conftest.py', 'tests/conftest.py'];
  const shared = [
    'pyproject.toml',
    'setup.cfg',
    'setup.py',
    'tox.ini',
    'requirements.txt',
    'requirements-dev.txt',
  ];
  if (
    !own.some((path) => read(path) !== undefined) &&
    !shared.some((path) => read(path)?.includes('pytest'))
  ) {
    return NOTHING;
  }
  const checks = (run: string): Proposal['checks'] => [{ name: 'pytest', run, decides: TESTS }];
  if (read('uv.lock') !== undefined) return { checks: checks('uv run pytest'), setup: 'uv sync --frozen' };
  if (read('poetry.lock') !== undefined)
    return { checks: checks('poetry run pytest'), setup: 'poetry install' };
  return { checks: checks('python3 -m pytest') };
}

function make(read: ReadFile): Proposal {
  const makefile = read('GNUmakefile') ?? read('Makefile') ?? read('makefile') ?? '';
  const has = (target: string): boolean => new RegExp(`^${target}[ \\t]*:(?!=)`, 'm').test(makefile);
  const targets = Object.entries({ lint: LINT, [has('test') ? 'test' : 'check']: TESTS });
  return {
    checks: targets
      .filter(([target]) => has(target))
      .map(([target, decides]) => ({ name: `make-${target}`, run: `make ${target}`, decides })),
  };
}
