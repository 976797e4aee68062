import { expect, test } from 'vitest';
import { propose } from '../../src/core/setup/detect';
import { onlyInstalls } from '../../src/core/setup/installs';

const manifest = (scripts, rest = {}) => ({ 'package.json': JSON.stringify({ scripts, ...rest }) });
const tested = manifest({ test: 'vitest run' });

test.each([
  [{}, [], undefined],
  [tested, ['npm test'], undefined],
  [{ ...tested, 'package-lock.json': '' }, ['npm test'], 'npm ci'],
  [
    manifest({ test: 'jest' }, { devDependencies: { jest: '1' } }),
    ['npm test'],
    'npm install --no-package-lock',
  ],
  [
    { ...manifest({ test: 'jest', lint: 'eslint .', typecheck: 'tsc', dev: 'vite' }), 'pnpm-lock.yaml': '' },
    ['pnpm run lint', 'pnpm run typecheck', 'pnpm test'],
    'pnpm install --frozen-lockfile',
  ],
  [{ ...tested, 'yarn.lock': '' }, ['yarn test'], 'yarn install --frozen-lockfile'],
  [{ ...tested, 'yarn.lock': '', '.yarnrc.yml': '' }, ['yarn test'], 'yarn install --immutable'],
  [manifest({ test: 'echo "Error: no test specified" && exit 1' }), [], undefined],
  [manifest({ test: 'jest --watch', lint: 'eslint --fix .' }), [], undefined],
  [{ 'package.json': '{ broken' }, [], undefined],
  [{ 'Cargo.toml': '[workspace]\n' }, ['cargo test --workspace'], 'cargo fetch'],
  [{ 'go.mod': '', Makefile: 'test:\n\tgo test' }, ['go vet ./...', 'go test ./...'], 'go mod download'],
  [{ 'pyproject.toml': '[tool.pytest.ini_options]' }, ['python3 -m pytest'], undefined],
  [{ 'pytest.ini': '', 'uv.lock': '' }, ['uv run pytest'], 'uv sync --frozen'],
  [{ 'pyproject.toml': '[project]' }, [], undefined],
  [{ Makefile: 'lint:\n\tx\ncheck: all\n\ty\ntest := 1\n' }, ['make lint', 'make check'], undefined],
  [
    { ...tested, 'package-lock.json': '', 'Cargo.toml': '' },
    ['npm test', 'cargo test'],
    'npm ci && cargo fetch',
  ],
])('%j', (files, runs, setup) => {
  const proposal = propose((path) => files[path]);
  expect([proposal.checks.map(({ run }) => run), proposal.setup]).toEqual([runs, setup]);
});

test.each([
  ['npm ci', {}, true],
  ['pnpm install --frozen-lockfile && cargo fetch', { prepare: 'husky' }, true],
  ['python3 -m venv .venv && .venv/bin/pip install -r requirements.txt', {}, true],
  ['npm ci', { postinstall: 'node generate.js' }, false],
  ['npm ci', { prepare: 'husky && tsc' }, false],
  ['npm ci && npx prisma generate', {}, false],
  ['pip install .', {}, false],
])('whether %j with the scripts %j only installs', (setup, scripts, expected) => {
  expect(onlyInstalls(setup, [JSON.stringify({ scripts })])).toBe(expected);
});
