import { symlinkSync } from 'node:fs';
import { expect, test } from 'vitest';
import { bundledFiles } from '../../src/host/media';
import { readRole, roleNames, rulesFor } from '../../src/host/roles';
import { emptyFolder } from '../support/repo';

test("a board's role replaces the bundled one, and alone gives a territory", () => {
  const folder = emptyFolder();
  expect(readRole(folder.root, 'docs')).toMatchObject({
    text: expect.stringMatching(/^# Docs/),
    territory: [],
  });
  folder.write('.workgate/roles/docs.md', '---\nterritory: [site/**]\n---\nWrite.\n');
  expect(readRole(folder.root, 'docs')).toMatchObject({ text: 'Write.', territory: ['site/**'] });
  expect(readRole(folder.root, '../../README')).toBeUndefined();
  expect(roleNames(folder.root).filter((name) => name === 'docs')).toHaveLength(1);
});

test('a rule applies where its paths meet the work, and a link is never read', () => {
  const folder = emptyFolder();
  folder.write('.workgate/rules/all.md', 'Everywhere.\n');
  folder.write('.workgate/rules/api.md', '---\npaths: [src/api/**]\n---\nThe API.\n');
  folder.write('.claude/rules/web/react.md', '---\npaths:\n  - "**/*.tsx"\n---\nHooks.\n');
  folder.write('.env', 'SECRET=1\n');
  symlinkSync(folder.path('.env'), folder.path('.workgate/rules/leak.md'));
  const texts = (...paths) => rulesFor(folder.root, paths).map(({ text }) => text);
  expect(texts('README.md')).toEqual(['Everywhere.']);
  expect(texts('src/api/get.ts')).toEqual(['Everywhere.', 'The API.']);
  expect(texts('web/**')).toEqual(['Everywhere.', 'Hooks.']);
  expect(texts()).toEqual(['Everywhere.', 'The API.', 'Hooks.']);
});

test('every command and option that a role, skill or template names exists', () => {
  const folder = emptyFolder();
  const texts = ['roles', 'skills', 'packs', 'templates'].flatMap((name) => [...bundledFiles(name).values()]);
  const options = new Map();
  for (const [, name, rest] of texts.join('\n').matchAll(/`workgate ([a-z]+)([^`]*)`/g))
    options.set(name, [...(options.get(name) ?? []), ...(rest.match(/--[a-z-]+/g) ?? [])]);
  expect(options.size).toBeGreaterThan(10);
  for (const [name, flags] of options) {
    const { stdout } = folder.cli([name, '--help']);
    for (const word of [`Usage: workgate ${name}`, ...flags]) expect(stdout).toContain(word);
  }
});
