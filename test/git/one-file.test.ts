import {
  copyFileSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  statSync,
  truncateSync,
  utimesSync,
} from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { boardRepo, CLI, plainRepo } from '../support/repo';

const BOARD = { 'work/backlog/T-1.md': '---\nid: T-1\ntitle: Grüße\n---\n' };
const titles = (repo, options?) => repo.ok(['list'], options).map(({ title }) => title);
const within = (folder) => readdirSync(folder).map((name) => join(folder, name));

test('the code cache changes no result, whether it is missing, damaged or cannot be written', () => {
  const repo = plainRepo(BOARD);
  expect(titles(repo)).toEqual(['Grüße']);
  const [build] = within(join(repo.env.HOME, '.cache/workgate/code'));
  expect(statSync(build).mode & 0o777).toBe(0o700);
  expect(titles(repo)).toEqual(['Grüße']);

  for (const file of within(build)) truncateSync(file, 40);
  // With the list cache, the parser's chunks would not be loaded again.
  repo.run(['rm', '-rf', '.git/workgate/cache']);
  expect(titles(repo)).toEqual(['Grüße']);
  expect(within(build).filter((file) => statSync(file).size === 40)).toEqual([]);

  for (const HOME of [repo.path('README.md'), repo.path('missing'), '.', undefined]) {
    expect(titles(repo, { env: { HOME } })).toEqual(['Grüße']);
  }
  expect(repo.git('status', '--porcelain', '--ignored')).toBe('');
});

test('the cache keeps the latest builds only', () => {
  const repo = plainRepo(BOARD);
  const root = join(repo.env.HOME, '.cache/workgate/code');
  for (let n = 10; n < 30; n++) {
    mkdirSync(join(root, `old-${n}`), { recursive: true });
    utimesSync(join(root, `old-${n}`), n, n);
  }
  titles(repo);
  expect(readdirSync(root).sort().slice(1)).toEqual([23, 24, 25, 26, 27, 28, 29].map((n) => `old-${n}`));
});

test("a vendored copy survives CRLF, and loads none of the project's packages", () => {
  const repo = plainRepo({ ...BOARD, 'node_modules/esprima/index.js': 'process.exit(9)' });
  copyFileSync(CLI, repo.path('lf.cjs'));
  repo.write('crlf.cjs', readFileSync(CLI, 'utf8').replaceAll('\n', '\r\n'));
  for (const copy of ['lf.cjs', 'crlf.cjs']) {
    expect(repo.run([process.execPath, copy, 'list', '--json']).json).toMatchObject([{ title: 'Grüße' }]);
  }
});

test('entities are decoded although their table loads late', () => {
  const repo = boardRepo();
  const id = repo.task(undefined, '--spec', 'Show &copy; in the footer.');
  repo.ok(['approve', id]);
  repo.edit(repo.show(id).path, '&copy;', '©');
  expect(repo.show(id).specDiff).toBeNull();
  repo.edit(repo.show(id).path, '©', '&reg;');
  expect(repo.show(id).specDiff).toContain('&reg;');
});
