import { execFileSync } from 'node:child_process';
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, test } from 'vitest';
import manifest from '../../package.json';
import { configSchema } from '../../src/core/config/schema';
import { CLI } from '../support/repo';

const read = (path: string) => readFileSync(path, 'utf8');
const pages = [
  'README.md',
  'CHANGELOG.md',
  ...readdirSync('docs')
    .filter((name) => name.endsWith('.md'))
    .map((name) => `docs/${name}`),
];
const all = (text: string, pattern: RegExp) => [...text.matchAll(pattern)].map((match) => match[1]!);
const help = (...args: string[]) =>
  execFileSync(process.execPath, [CLI, ...args, '--help'], { encoding: 'utf8' });
const anchorsOf = (text: string) =>
  all(text, /^#+ (.*)/gm).map((heading) =>
    heading
      .toLowerCase()
      .replace(/[^\w -]/g, '')
      .replaceAll(' ', '-'),
  );

test.each(pages)('the links and source paths in %s exist', (page) => {
  const text = read(page);
  const broken = all(text, /\]\((?!https?:)([^)\s]+)\)/g).filter((link) => {
    const [path, anchor] = link.split('#');
    const file = path ? join(dirname(page), path) : page;
    return !existsSync(file) || (anchor !== undefined && !anchorsOf(read(file)).includes(anchor));
  });
  const paths = all(
    text,
    /`((?:src\/(?:core|host|actions|cli|mcp|hooks|extension)|webview|scripts|media|test\/(?:unit|git|editor|agents|bench|support|fixtures))\/[\w./-]*)`/g,
  );
  expect([...broken, ...paths.filter((path) => !existsSync(path))]).toEqual([]);
});

test('the commands, options and scripts that the docs name exist, and cli.md has every command', () => {
  const commands = all(help(), /^ {2}([a-z]+)\b/gm).filter((name) => name !== 'help');
  const helps = new Map(commands.map((name) => [name, help(name)]));
  const text = pages.map(read).join('\n');
  const unknown = all(text, /(?:`|^\$? ?)workgate ([a-z]+[^`\n|;&#]*)/gm).filter((line) => {
    const known = helps.get(line.split(' ')[0]!);
    return !known || all(line, / (--[a-z-]+)/g).some((option) => !known.includes(option));
  });
  expect(unknown).toEqual([]);
  expect(commands.filter((name) => !new RegExp(`\`${name}[ \`]`).test(read('docs/cli.md')))).toEqual([]);
  expect(
    all(read('README.md') + read('docs/development.md'), /npm run ([\w:]+)/g).filter(
      (name) => !(name in manifest.scripts),
    ),
  ).toEqual([]);
});

test('the README lists every page, and config.md every key', () => {
  expect(pages.slice(2).filter((page) => !read('README.md').includes(`(${page})`))).toEqual([]);
  expect(
    Object.keys(configSchema.entries).filter((key) => !read('docs/config.md').includes(`\`${key}\``)),
  ).toEqual(['$schema']);
});
