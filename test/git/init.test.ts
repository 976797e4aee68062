import { createHash } from 'node:crypto';
import { mkdirSync, readdirSync, readFileSync, rmSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { AS_AGENT, emptyFolder, plainRepo } from '../support/repo';

const configOf = (repo) => JSON.parse(repo.read('.workgate/config.json'));
const status = (repo) => repo.git('status', '--porcelain', '-uall').split('\n').filter(Boolean);
const task = (id) =>
  `---\nid: ${id}\ntitle: Old work\n---\n## Spec\n### Acceptance Criteria\n- [ ] it works\n`;

function initialized(files = {}, ...options) {
  const repo = plainRepo(files);
  repo.ok(['init', ...options]);
  repo.git('commit', '-qm', 'Set up Workgate');
  return repo;
}

describe('a new board', () => {
  test('is staged and not committed, and a rerun changes nothing', () => {
    const repo = plainRepo();
    expect(repo.ok(['init']).board).toBe('created');
    expect(status(repo).filter((line) => !line.startsWith('A  '))).toEqual([]);
    expect(status(repo).map((line) => line.slice(3))).toEqual(
      expect.arrayContaining([
        '.agents/skills/delegate/SKILL.md',
        '.claude/settings.json',
        '.claude/skills/workgate-specify/SKILL.md',
        '.workgate/bin/workgate.cjs',
        '.workgate/roles/reviewer.md',
        '.workgate/rules/testing.md',
        'AGENTS.md',
        'CLAUDE.md',
        'docs/adr/template.md',
        'work/ROADMAP.md',
        'work/TASK-TEMPLATE.md',
        'work/done/.gitkeep',
      ]),
    );
    expect(repo.git('rev-list', '--count', 'HEAD')).toBe('1');
    expect(configOf(repo)).toEqual({ version: 1, strictSpecs: true });

    repo.git('commit', '-qm', 'Set up Workgate');
    expect(repo.ok(['init'])).toMatchObject({
      board: 'refreshed',
      created: [],
      updated: [],
      kept: [],
      staged: [],
    });
    expect(status(repo)).toEqual([]);
  });

  test('lands a task, with the checks that were found, and its hooks refuse a move by hand', () => {
    const repo = initialized({ 'package.json': '{"scripts":{"test":"node -e 0"}}' });
    const { id } = repo.approved();
    repo.ok(['move', id, 'done']);
    expect(repo.ledger(id).find(({ type }) => type === 'checked').command).toBe('npm test');

    const other = repo.show(repo.task());
    repo.git('mv', other.path, 'work/done/');
    expect(repo.run(['git', 'commit', '-m', 'Finish']).code).not.toBe(0);
  });

  test('works before the first commit, and its vendored CLI runs alone', () => {
    const repo = emptyFolder();
    repo.git('init', '-q', '-b', 'main');
    repo.identify().ok(['init']);
    repo.git('commit', '-qm', 'Begin');
    repo.task();
    const listed = repo.clone('copy').run([process.execPath, '.workgate/bin/workgate.cjs', 'list', '--json']);
    expect(listed.json).toHaveLength(1);
  });

  test('merges the roadmap and ledgers of two clones by union', () => {
    const repo = initialized();
    const attributes = repo.git('check-attr', 'merge', 'work/ROADMAP.md', '.workgate/ledger/TASK-001.jsonl');
    expect(attributes.match(/: union/g)).toHaveLength(2);
  });

  test('gets a workflow only when asked', () => {
    const repo = initialized();
    expect(repo.exists('.github')).toBe(false);
    expect(repo.ok(['init', '--ci']).staged).toEqual(['.github/workflows/workgate.yml']);
  });
});

describe('an existing board', () => {
  const files = {
    'work/done/TASK-001-old.md': task('TASK-001'),
    'work/backlog/TASK-002-next.md': task('TASK-002'),
  };

  test('is adopted with its tasks untouched, and without strict specs', () => {
    const repo = plainRepo({ ...files, 'work/TASK-TEMPLATE.md': 'ours\n' });
    expect(repo.ok(['init'])).toMatchObject({ board: 'adopted', kept: ['work/TASK-TEMPLATE.md'] });
    expect(status(repo).filter((line) => !line.startsWith('A  '))).toEqual([]);
    expect(configOf(repo)).toEqual({ version: 1 });
    expect(repo.read('work/ROADMAP.md')).toMatch(
      /\| TASK-001 \|.*\| done \|\n\| TASK-002 \|.*\| backlog \|\n$/,
    );
    repo.git('commit', '-qm', 'Set up Workgate');
    repo.ok(['gate']);
    repo.ok(['move', 'TASK-002', 'ready']);
  });

  test('that git has never seen is staged too, so that its done tasks stay unverified', () => {
    const repo = plainRepo();
    for (const [path, text] of Object.entries(files)) repo.write(path, text);
    repo.ok(['init']);
    repo.git('commit', '-qm', 'Set up Workgate');
    expect(status(repo)).toEqual([]);
    repo.ok(['gate']);
  });
});

describe("the user's files", () => {
  test('keep their text round the marked block, and a new CLAUDE.md imports their AGENTS.md', () => {
    const repo = initialized({ 'AGENTS.md': '# Ours\r\nUse tabs.', 'docs/adr/1-ours.md': 'ours\n' });
    expect(repo.read('AGENTS.md')).toMatch(
      /^# Ours\r\nUse tabs\.\r\n\r\n<!-- workgate:begin -->\r\n[^]*end -->\r\n$/,
    );
    expect(repo.read('CLAUDE.md')).toMatch(/^@AGENTS\.md\n/);
    expect(readdirSync(repo.path('docs/adr'))).toEqual(['1-ours.md']);
  });

  test('are not staged while they hold unstaged work, or are ignored', () => {
    const repo = plainRepo({ 'AGENTS.md': 'ours\n', '.gitignore': '.claude/\nbin/\n' });
    repo.write('AGENTS.md', 'half a thought\n');
    repo.write('notes.txt', 'private\n');
    const { warnings } = repo.ok(['init']);
    expect(status(repo).filter((line) => !line.startsWith('A  '))).toEqual([' M AGENTS.md', '?? notes.txt']);
    expect(repo.git('ls-files', '.claude', '.workgate/bin')).toBe('.workgate/bin/workgate.cjs');
    expect(warnings).toEqual([expect.stringContaining('AGENTS.md')]);
  });

  test('are never overwritten by a refresh, which updates only what is untouched', () => {
    const repo = initialized({ 'Cargo.toml': '[package]\n' });
    const [current, old] = [repo.read('.workgate/roles/qa.md'), 'An older version\n'];
    const record = JSON.parse(repo.read('.workgate/installed.json'));
    record.files['.workgate/roles/qa.md'] = createHash('sha256').update(old).digest('hex').slice(0, 16);
    repo.edit('AGENTS.md', 'Follow the rules', 'Obey the rules');
    repo.commit({
      '.workgate/installed.json': JSON.stringify(record),
      '.workgate/roles/qa.md': old,
      '.workgate/roles/reviewer.md': 'Be kind.\n',
      '.workgate/rules/observability.md': null,
      '.workgate/config.json': '{\n  // No checks, on purpose.\n  "version": 1\n}\n',
    });

    expect(repo.ok(['init']).kept).toEqual(['AGENTS.md', '.workgate/roles/reviewer.md']);
    expect(repo.read('.workgate/roles/qa.md')).toBe(current);
    expect(repo.read('.workgate/roles/reviewer.md')).toBe('Be kind.\n');
    expect(repo.read('AGENTS.md')).toContain('Obey the rules');
    expect(repo.exists('.workgate/rules/observability.md')).toBe(false);
    expect(repo.read('.workgate/config.json')).toBe('{\n  // No checks, on purpose.\n  "version": 1\n}\n');
  });

  test('are not written through a link', () => {
    const repo = plainRepo();
    const outside = join(repo.base, 'outside');
    mkdirSync(outside);
    repo.write(join(repo.base, 'notes.md'), 'elsewhere\n');
    symlinkSync(outside, repo.path('docs'));
    symlinkSync(join(repo.base, 'notes.md'), repo.path('CLAUDE.md'));
    symlinkSync(outside, repo.path('work'));
    expect(repo.cli(['init', '--json']).codes).toEqual(['outside-repository']);
    expect(repo.exists('.workgate')).toBe(false);

    rmSync(repo.path('work'));
    expect(repo.ok(['init']).warnings).toEqual([expect.stringMatching(/link.*CLAUDE\.md/)]);
    expect(readdirSync(outside)).toEqual([]);
    expect(repo.read('CLAUDE.md')).toBe('elsewhere\n');
  });
});

describe('refusals write nothing', () => {
  test('with no git', () => {
    const folder = emptyFolder();
    const result = folder.cli(['init']);
    expect([result.code, result.stderr]).toEqual([1, expect.stringContaining('git init')]);
    expect(readdirSync(folder.root)).toEqual([]);
  });

  test.each([
    ['newer-version', { '.workgate/config.json': '{"version":2}' }, []],
    ['unknown-pack', {}, ['--pack', 'rails']],
    ['invalid-pack', { 'p/pack.json': '{"autoLand":true}' }, ['--pack', 'p']],
    ['invalid-pack', { 'p/pack.json': '{"checks":[{"name":"x"}]}' }, ['--pack', 'p']],
    ['invalid-pack', { 'p/files/work/done/TASK-001-x.md': 'x' }, ['--pack', 'p']],
    ['no-remote', {}, ['--land', 'pr']],
  ])('%s', (code, files, options) => {
    const repo = plainRepo(files);
    const result = repo.cli(['init', '--json', ...options]);
    expect([result.code, result.codes, status(repo)]).toEqual([2, [code], []]);
  });
});

describe('packs', () => {
  test('turbo-nest-react brings territories, routes, checks and the gate on migrations', () => {
    const repo = initialized(
      { 'package.json': '{"scripts":{"test":"turbo run test"}}' },
      '--pack',
      'turbo-nest-react',
    );
    const config = configOf(repo);
    expect(config.checks.map(({ name }) => name)).toEqual(['test', 'lint', 'build']);
    expect(Object.keys(config.specialists)).toEqual(['db', 'api-contract', 'security']);
    repo.configure({ ...config, checks: [] });

    const migration = { 'apps/api/prisma/migrations/1_init/migration.sql': 'create table owner ();\n' };
    const { id, worktree } = repo.started('Add owners', '--role', 'backend', '--scope', '**');
    repo.write(join(worktree, 'apps/web/page.tsx'), 'page\n');
    for (const [path, text] of Object.entries(migration)) repo.write(join(worktree, path), text);
    const unpaired = repo.cli(['submit', id]).text + repo.cli(['gate', id]).text;
    expect(unpaired).toContain('docs/architecture/data-model.md');

    repo.write(join(worktree, 'docs/architecture/data-model.md'), '# Data model\n');
    repo.ok(['submit', id]);
    expect(repo.cli(['gate', id]).text).not.toContain('docs/architecture/data-model.md');
    expect(repo.show(id).findings.map(({ file }) => file)).toEqual(['apps/web/page.tsx']);
  });

  test('a folder is a pack, and a refresh brings what it gains', () => {
    const settings = { checks: [{ name: 'spell', run: 'true' }], protectedPaths: ['secrets/**'] };
    const pack = {
      'tools/pack/roles/reviewer.md': 'Strict.\n',
      'tools/pack/pack.json': JSON.stringify(settings),
    };
    const repo = plainRepo(pack);
    repo.ok(['init', '--pack', 'pack'], { cwd: 'tools' });
    expect(configOf(repo)).toMatchObject({
      packs: ['./tools/pack'],
      protectedPaths: expect.arrayContaining(['.github/workflows/**', 'secrets/**']),
    });

    repo.write('tools/pack/roles/reviewer.md', 'Stricter.\n');
    repo.write('tools/pack/pack.json', JSON.stringify({ checks: [{ name: 'links', run: 'true' }] }));
    repo.ok(['init']);
    expect(configOf(repo).checks.map(({ name }) => name)).toEqual(['spell', 'links']);

    rmSync(repo.path('tools'), { recursive: true });
    expect(repo.ok(['init']).warnings).toEqual([expect.stringContaining('./tools/pack')]);
    expect(repo.read('.workgate/roles/reviewer.md')).toBe('Stricter.\n');
  });
});

test('--uninstall takes out the hooks and keeps the board, and is not for an agent', () => {
  const repo = initialized({ '.claude/settings.json': '{\n  "model": "ours"\n}\n' });
  const { path } = repo.show(repo.task());
  expect(repo.refused(['init', '--uninstall'], AS_AGENT)).toEqual(['needs-person']);
  expect(repo.refused(['init', '--pack', 'turbo-nest-react'], AS_AGENT)).toEqual(['needs-person']);

  repo.ok(['init', '--uninstall']);
  expect(JSON.parse(repo.read('.claude/settings.json'))).toEqual({ model: 'ours' });
  repo.git('mv', path, 'work/done/');
  repo.git('commit', '-qm', 'No hook is left to refuse this');
});

test('a file that is not UTF-8 is left as it is, and named', () => {
  const repo = plainRepo({ 'AGENTS.md': '# Café rules\n', 'work/ROADMAP.md': '# Plans\n' });
  const latin = Buffer.from('# Caf\xe9 rules\n', 'latin1');
  repo.write('CLAUDE.md', latin);
  expect(repo.ok(['init']).warnings).toEqual([expect.stringMatching(/not UTF-8.*: CLAUDE\.md\.$/)]);
  expect(readFileSync(repo.path('CLAUDE.md'))).toEqual(latin);
  expect(repo.read('AGENTS.md')).toMatch(/^# Café rules[^]*workgate/);
});
