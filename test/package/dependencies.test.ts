import { existsSync, mkdirSync, mkdtempSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { dependenciesAreCurrent, ensureDependencies } from '../../scripts/tools/dependencies.mjs';

function checkout(wanted, installed?) {
  const root = mkdtempSync(join(tmpdir(), 'workgate-checkout-'));
  onTestFinished(() => rmSync(root, { recursive: true }));
  writeFileSync(join(root, 'package-lock.json'), JSON.stringify({ packages: { '': {}, ...wanted } }));
  if (installed) {
    mkdirSync(join(root, 'node_modules'));
    writeFileSync(join(root, 'node_modules/.package-lock.json'), JSON.stringify({ packages: installed }));
  }
  return root;
}

const a1 = { 'node_modules/a': { version: '1.0.0' } };
const a2 = { 'node_modules/a': { version: '2.0.0' } };

test.each([
  ['nothing is installed', a1, undefined, false],
  ['a package is missing', a1, {}, false],
  ['a package has another version', a2, a1, false],
  ['all is installed', a1, a1, true],
  ["another platform's binary is missing", { ...a1, 'node_modules/b': { optional: true } }, a1, true],
])('dependencies when %s', (_, wanted, installed, current) => {
  expect(dependenciesAreCurrent(checkout(wanted, installed))).toBe(current);
});

test('an outdated install is never replaced through a link', () => {
  const [owner, borrower] = [checkout(a1, a1), checkout(a2)];
  symlinkSync(join(owner, 'node_modules'), join(borrower, 'node_modules'), 'junction');
  expect(() => ensureDependencies(borrower)).toThrow('node_modules is a link');
  expect(existsSync(join(owner, 'node_modules/.package-lock.json'))).toBe(true);
});
