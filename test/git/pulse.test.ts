import { chmodSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { fakeGh, protectedRemote } from '../support/github';
import { boardRepo, CLI } from '../support/repo';

const AT_NOON = `Etc/GMT${new Intl.NumberFormat('en', { signDisplay: 'always' }).format(new Date().getUTCHours() - 12)}`;

/** Options under which the CLI's clock is some days ahead, in a time zone where midnight is hours away. */
function onDay(repo, days) {
  const clock = join(repo.base, 'clock.cjs');
  repo.write(
    clock,
    `const Real = Date, now = () => Real.now() + process.env.DAYS * 864e5;
     globalThis.Date = class extends Real {
       constructor(...args) { super(...(args.length ? args : [now()])); }
       static now = now;
     };`,
  );
  return { env: { NODE_OPTIONS: `--require ${clock}`, DAYS: String(days), TZ: AT_NOON } };
}

function pulseOf(repo, days = 0, ...options) {
  const [{ sections }] = repo.ok(['pulse', ...options], onDay(repo, days));
  return Object.fromEntries(sections.map((section) => [section.name, section]));
}

const texts = ({ lines }) => lines.map(({ text }) => text);

test('reports the board, the checks, the audit, pull requests and the newest real run of each workflow', () => {
  const repo = boardRepo({ checks: [{ name: 'unit', run: 'true' }] });
  protectedRemote(repo);
  const run = (day, status, conclusion) => ({
    workflowDatabaseId: 7,
    createdAt: `2026-03-0${day}T10:00:00Z`,
    headBranch: 'main',
    url: `https://github.example/run/${day}`,
    status,
    conclusion,
  });
  const gh = fakeGh(repo);
  repo.task();
  expect(repo.cli(['pulse', '--exit-code']).code).toBe(0);

  gh.set({
    pulls: [
      {
        number: 3,
        title: 'Tidy \u001b[2Jup',
        url: 'https://github.example/pull/3',
        isDraft: true,
        state: 'OPEN',
      },
    ],
    workflows: [{ id: 7, name: 'CI' }],
    runs: [
      run(5, 'in_progress', ''),
      run(4, 'completed', 'skipped'),
      run(3, 'completed', 'cancelled'),
      run(2, 'completed', 'failure'),
      run(1, 'completed', 'success'),
    ],
  });
  const { code, stdout } = repo.cli(['pulse', '--exit-code']);
  expect(code).toBe(1);
  expect(stdout.match(/^ {2}ok$/gm)).toHaveLength(6);
  expect(stdout).toContain('backlog 1, ready 0, active 0, review 0, done 0');
  expect(stdout).toContain('unit: passed');
  expect(stdout).toContain('#3 Tidy [2Jup (draft)');
  expect(stdout).toContain('✗ CI: failure on main, 2026-03-02 https://github.example/run/2');
  expect(pulseOf(repo, 1).workflows.lines[1].command).toContain('Fix the red workflow "CI"');
});

test('a section that cannot be read says why, and stops no other', () => {
  const repo = boardRepo({ checks: [{ name: 'unit', run: 'no-such-tool' }] });
  fakeGh(repo, { loggedOut: true });
  const [here, missing] = repo.ok(['pulse', '.', '../nowhere']);
  expect(here.sections.map(({ cause }) => cause)).toEqual([
    undefined,
    undefined,
    expect.stringMatching(/unit could not run.*no-such-tool/),
    undefined,
    'gh is not logged in.',
    'gh is not logged in.',
  ]);
  expect(missing.sections.map(({ status }) => status)).toEqual(Array(6).fill('UNREADABLE'));

  repo.write('.workgate/config.json', '{');
  expect(repo.cli(['pulse']).stdout).toContain('UNREADABLE: .workgate/config.json');
});

test('names a task that has stood still, and one that reached done by hand', () => {
  const repo = boardRepo({});
  fakeGh(repo);
  const { id } = repo.started();
  expect(texts(pulseOf(repo, 2).stuck)).toEqual(['None.']);
  expect(texts(pulseOf(repo, 4).stuck)).toEqual([
    `${id} Add a greeting (active): nothing has happened for 4 days`,
  ]);

  repo.write('work/done/.gitkeep', '');
  repo.git('mv', repo.show(id).path, 'work/done/');
  repo.git('commit', '-qm', 'Finish');
  const { board, audit } = pulseOf(repo);
  for (const { lines } of [board, audit]) expect(lines[1]).toMatchObject({ bad: true, task: id });
});

test('a check that is red on two days in a row is filed, once', () => {
  const repo = boardRepo({ checks: [{ name: "it's $green", run: 'test -f "$HOME/green"' }] });
  fakeGh(repo);
  const advice = (days, ...options) => pulseOf(repo, days, ...options).checks.lines[2];
  expect([advice(0, '--file'), advice(0, '--file')]).toEqual([undefined, undefined]);

  repo.write(join(repo.base, 'home/green'), '');
  expect(advice(1)).toBeUndefined();
  repo.run(['rm', join(repo.base, 'home/green')]);
  expect(advice(2)).toBeUndefined();
  expect(advice(3).command).toMatch(/^workgate new /);
  expect(repo.ok(['list'])).toEqual([]);

  expect(advice(3, '--file').text).toContain('Filed TASK-001');
  expect(advice(4, '--file').text).toContain('TASK-001 is filed for it');
  expect(repo.ok(['list'])).toMatchObject([{ title: `Fix the red check "it's $green"`, state: 'backlog' }]);
});

test('the command that it prints files the fix in the right repository', () => {
  const repo = boardRepo({ checks: [{ name: "it's $red", run: 'false' }] });
  fakeGh(repo);
  const shim = join(repo.base, 'gh-bin/workgate');
  repo.write(shim, `#!/bin/sh\nexec '${process.execPath}' '${CLI}' "$@"\n`);
  chmodSync(shim, 0o755);
  const fromOutside = (days) => repo.cli(['pulse', 'repo'], { ...onDay(repo, days), cwd: repo.base }).stdout;
  fromOutside(0);
  const [command] = /cd .*workgate new .*/.exec(fromOutside(1));

  expect(repo.run(['sh', '-c', command], { cwd: repo.base }).code).toBe(0);
  pulseOf(repo, 1, '--file');
  expect(repo.ok(['list'])).toMatchObject([{ title: `Fix the red check "it's $red"` }]);
});
