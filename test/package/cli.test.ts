import { execFileSync } from 'node:child_process';
import { cpSync, existsSync, mkdirSync, mkdtempSync, readdirSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { afterAll, expect, test } from 'vitest';
import manifest from '../../package.json';
import { agentlessPath } from '../../scripts/tools/agentless-path.mjs';
import { npm, projectRoot, run } from '../../scripts/tools/programs.mjs';

const scratch = mkdtempSync(join(tmpdir(), 'workgate-install-'));
afterAll(() => rmSync(scratch, { recursive: true, force: true }));

const git = (cwd, ...args) => execFileSync('git', args, { cwd, encoding: 'utf8' });

function repository(name) {
  const dir = join(scratch, name);
  mkdirSync(dir);
  git(dir, 'init', '--quiet', '--initial-branch=main');
  git(dir, 'config', 'user.name', 'Test');
  git(dir, 'config', 'user.email', 'test@example.invalid');
  git(dir, 'config', 'commit.gpgsign', 'false');
  return dir;
}

/** Installs into a project outside the checkout, and returns the package's folder. */
function install(name, spec) {
  const project = join(scratch, name);
  mkdirSync(project);
  writeFileSync(join(project, 'package.json'), '{}');
  run(npm('install', '--prefer-offline', '--loglevel=error', spec), { cwd: project });
  expect(readdirSync(join(project, 'node_modules')).sort()).toEqual([
    '.bin',
    '.package-lock.json',
    'workgate',
  ]);
  return join(project, 'node_modules', 'workgate');
}

function expectWorkingCli(installed, name) {
  const cwd = repository(name);
  const env = { PATH: agentlessPath(scratch), HOME: scratch, SystemRoot: process.env.SystemRoot };
  const shell = process.platform === 'win32';
  const workgate = (...args) =>
    execFileSync(join(installed, '..', '.bin', 'workgate'), args, {
      cwd,
      env,
      shell,
      encoding: 'utf8',
      stdio: 'pipe',
    });

  expect(workgate('--version').trim()).toBe(manifest.version);
  workgate('init');
  expect(existsSync(join(cwd, '.workgate/bin/workgate.cjs'))).toBe(true);
  execFileSync('git', ['commit', '--quiet', '--message=Board'], { cwd, env });
  workgate('new', 'Installed', '--criterion', 'Works');
  expect(JSON.parse(workgate('list', '--json'))).toMatchObject([{ title: 'Installed', state: 'backlog' }]);
  expect(() => workgate('move', '1', 'done')).toThrow(expect.objectContaining({ status: 1 }));
}

test('the CLI works when installed from npm pack', () => {
  run(npm('pack', '--loglevel=error', '--pack-destination', scratch));
  const installed = install('from-pack', join(scratch, `workgate-${manifest.version}.tgz`));
  const documents = /^(package\.json|README\.md|CHANGELOG\.md|LICENSE)$/;
  expect(readdirSync(installed).filter((name) => !documents.test(name))).toEqual(['dist']);
  expectWorkingCli(installed, 'pack-board');
});

test('the CLI works when installed from a local git URL', () => {
  const clone = repository('source');
  const sources = git(projectRoot, 'ls-files', '-z', '--cached', '--others', '--exclude-standard').split(
    '\0',
  );
  for (const file of sources.filter((file) => file && existsSync(join(projectRoot, file)))) {
    cpSync(join(projectRoot, file), join(clone, file));
  }
  git(clone, 'add', '--all');
  git(clone, 'commit', '--quiet', '--message=Sources');
  expectWorkingCli(install('from-git', `git+${pathToFileURL(clone).href}`), 'git-board');
});
