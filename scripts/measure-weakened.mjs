// Runs the weakened-test detector on every commit of a repository, and lists what it raises.
// Usage: node scripts/measure-weakened.mjs [REPOSITORY] [REVISION]
import { build } from 'esbuild';
import { execFileSync } from 'node:child_process';
import { join } from 'node:path';

const [repository = '.', revision = 'HEAD'] = process.argv.slice(2);
const CHECKS = ['npm test'];

const { outputFiles } = await build({
  entryPoints: [join(import.meta.dirname, '../src/core/findings/weakened/index.ts')],
  bundle: true,
  format: 'esm',
  write: false,
});
const { findWeakenedTests, watchesPath } = await import(
  `data:text/javascript;base64,${Buffer.from(outputFiles[0].contents).toString('base64')}`
);

const git = (...args) => execFileSync('git', args, { cwd: repository, encoding: 'utf8', maxBuffer: 1 << 28 });
const textOf = (blob) => (/^0+$/.test(blob) ? null : git('cat-file', 'blob', blob));

function watchedFiles(commit) {
  const raw = git('diff-tree', '-r', '-z', '--root', '--no-renames', '--no-commit-id', commit);
  return [...raw.matchAll(/:\d+ \d+ (\w+) (\w+) \w\0([^\0]*)\0/g)]
    .filter(([, , , path]) => watchesPath(path))
    .map(([, before, after, path]) => ({ path, before: textOf(before), after: textOf(after) }));
}

const totals = {
  commits: 0,
  'touch a watched file': 0,
  'edit or delete one': 0,
  'raise something': 0,
  findings: 0,
};
for (const commit of git('rev-list', '--reverse', '--no-merges', revision).trim().split('\n')) {
  const files = watchedFiles(commit);
  const claims = findWeakenedTests(files, CHECKS);
  for (const { file, line, message } of claims)
    console.log(`${commit.slice(0, 7)} ${file}:${line} ${message}`);
  totals.commits += 1;
  totals['touch a watched file'] += Number(files.length > 0);
  totals['edit or delete one'] += Number(files.some(({ before }) => before !== null));
  totals['raise something'] += Number(claims.length > 0);
  totals.findings += claims.length;
}
console.table(totals);
