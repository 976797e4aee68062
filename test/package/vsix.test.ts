import { statSync } from 'node:fs';
import { listFiles, PackageManager } from '@vscode/vsce';
import { expect, test } from 'vitest';
import manifest from '../../package.json';
import { vsixPath } from '../../scripts/tools/bundles.mjs';
import { projectRoot } from '../../scripts/tools/programs.mjs';

const files = await listFiles({ cwd: projectRoot, packageManager: PackageManager.None });

test('the .vsix is under 1.5 MB', () => {
  expect(statSync(vsixPath).size).toBeLessThan(1_500_000);
});

test('it holds bundles and media only', () => {
  const expected = /^(dist\/.*\.(c?js|css|json)|media\/.*|package\.json|README\.md|CHANGELOG\.md|LICENSE)$/;
  expect(files.filter((file) => !expected.test(file))).toEqual([]);
});

test('it holds every bundle that the extension loads, and every file that the manifest names', () => {
  const named = JSON.stringify([manifest.main, manifest.icon, manifest.contributes]).match(
    /(?<="(\.\/)?)(dist|media)\/[^"]+/g,
  )!;
  const loaded = [
    'extension-worker.cjs',
    'extension-runner.cjs',
    'workgate.cjs',
    'hello.js',
    'webview.js',
    'webview.css',
  ];
  expect(files).toEqual(expect.arrayContaining([...named, ...loaded.map((name) => `dist/${name}`)]));
});
