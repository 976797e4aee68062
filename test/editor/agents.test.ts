import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { isAlive } from '../../src/host/alive.ts';
import { useEditors } from './support/index.ts';
import { scriptedBoard } from './support/scripted.ts';

const open = useEditors('test');
const SLOW = { timeout: 150_000 };

test('the queue takes three tasks through a rejection and a fix to done, and a fourth freezes', async () => {
  const { repo, task, writer, prompt } = scriptedBoard({
    autoLand: true,
    checks: [{ name: 'files', run: 'git ls-files src' }],
  });
  const fixed = task('Rejected once', { attempts: ['wrong', 'right'] });
  const dependent = task('Builds on it', {}, '--depends-on', fixed);
  const plain = task('Right at once');
  const hopeless = task('Never right', { attempts: ['wrong'] });
  for (const id of [fixed, dependent, plain, hopeless]) repo.ok(['approve', id]);

  const window = await open({ folder: repo.root });
  const board = await window.openBoard();
  await window.command('Workgate: Promote');
  await window.card(hopeless, 'ready').waitFor();
  await window.card(dependent, 'backlog').getByText(`Blocked by ${fixed}`).waitFor();

  await board.getByRole('button', { name: 'Run queue' }).click();
  for (const id of [plain, fixed, dependent]) await window.card(id, 'done').waitFor(SLOW);
  await window.card(hopeless, 'review').getByText('Frozen', { exact: true }).waitFor(SLOW);

  const verdicts = (id) =>
    repo.ledger(id).flatMap(({ type, verdict }) => (type === 'reviewed' ? verdict : []));
  expect(verdicts(fixed)).toEqual(['changes-requested', 'approve']);
  expect(verdicts(hopeless)).toEqual(Array(3).fill('changes-requested'));
  expect(prompt(fixed)).toContain('This line is mistaken.');
  expect(writer(hopeless).launches).toBe(3);
  expect(repo.git('ls-files', 'src').split('\n')).toEqual(
    [fixed, dependent, plain].map((id) => `src/${id}.txt`),
  );
  const landings = repo
    .git('log', '--reverse', '--format=%(trailers:key=Workgate-Task,valueonly)')
    .split(/\s+/);
  expect(landings.indexOf(dependent)).toBeGreaterThan(landings.indexOf(fixed));

  await window.card(hopeless).getByRole('button', { name: 'Override' }).click();
  await window.input('Why may it go on?', 'The spec was at fault.');
  await expect
    .poll(() => repo.ledger(hopeless).find(({ type }) => type === 'overridden'))
    .toMatchObject({
      actor: { kind: 'person' },
      reason: 'The spec was at fault.',
    });
});

test('agents work on through a window reload, and one that is killed can be resumed or handed over', async () => {
  const { repo, task, writer, release } = scriptedBoard();
  const [steady, killed] = ['Steady', 'Killed'].map((title) =>
    task(title, { held: true, also: ['src/shared.txt'] }),
  );
  const window = await open({ folder: repo.root });
  await window.openBoard();
  for (const id of [steady, killed]) {
    await window.contextMenu(window.card(id), 'Start Agent');
    await window.terminal.getByText(`Scripted writer at work on ${id}`).waitFor();
  }
  await window.card(steady).getByText(`Collides with ${killed}`).waitFor();
  await window.card(killed).getByText(`Collides with ${steady}`).waitFor();
  const head = repo.git('rev-parse', 'HEAD');

  await window.reload();
  for (const id of [steady, killed]) {
    await window.card(id, 'active').locator('[data-agent="working"]').waitFor();
    await window.contextMenu(window.card(id), 'Show Agent');
    await window.terminal.getByText(`Scripted writer at work on ${id}`).waitFor();
    expect(writer(id).launches).toBe(1);
  }
  expect(repo.git('rev-parse', 'HEAD')).toBe(head);

  await window.command('Terminal: Kill the Active Terminal Instance');
  await window.card(killed, 'active').locator('[data-agent="failed"]').waitFor();
  await expect.poll(() => isAlive(writer(killed).pid)).toBe(false);
  await window.card(killed).getByRole('button', { name: 'Resume' }).click();
  await expect.poll(() => writer(killed).launches).toBe(2);

  await window.contextMenu(window.card(killed), 'Stop Agent');
  await window.card(killed).getByRole('button', { name: 'Hand over' }).click();
  await window.pick('understudy');
  await window.card(killed).getByText('understudy').waitFor();
  await expect.poll(() => writer(killed).launches).toBe(3);

  release(steady);
  await window.card(steady, 'review').waitFor();
});

test('a rejection goes back with one click, and a landing shows its progress and can be cancelled', async () => {
  const { repo, task, prompt } = scriptedBoard();
  const id = task('Rejected once', { attempts: ['wrong', 'right'] });
  const [hold, begun] = [join(repo.base, 'hold'), join(repo.base, 'begun')];
  const slow = {
    name: 'slow',
    run: `while [ -e '${hold}' ]; do test -e '${begun}' || echo $$ > '${begun}'; sleep 0.1; done`,
  };
  repo.configure({ ...JSON.parse(repo.read('.workgate/config.json')), checks: [slow] });
  const window = await open({ folder: repo.root });
  await window.openBoard();

  await window.contextMenu(window.card(id), 'Start Agent');
  await window.card(id, 'review').locator('[data-agent="finished"]').waitFor();
  await window.card(id).getByRole('button', { name: 'Run reviewer' }).click();
  await window.card(id).getByRole('button', { name: 'Send findings back' }).click();
  await expect.poll(() => repo.ledger(id).filter(({ type }) => type === 'submitted')).toHaveLength(2);
  expect(prompt(id)).toContain('This line is mistaken.');
  await window.card(id, 'review').locator('[data-agent="finished"]').waitFor();
  await window.card(id).getByRole('button', { name: 'Run reviewer' }).click();
  await window.card(id).getByText('Approved').waitFor();

  // The base has moved, so the check must run again on the merged result.
  repo.commit({ 'other.txt': 'other\n' });
  repo.write(hold, '');
  await window.card(id).getByRole('button', { name: 'Land' }).click();
  await expect.poll(() => repo.exists(begun) && Number(repo.read(begun))).toBeGreaterThan(0);
  await window.card(id, 'review').getByText('slow').waitFor();
  await window.status.getByText(`${id}: `).waitFor();
  await window.card(id).getByRole('button', { name: 'Cancel' }).click();
  await window.card(id, 'review').getByRole('button', { name: 'Land' }).waitFor();
  await expect.poll(() => isAlive(Number(repo.read(begun)))).toBe(false);
  expect(repo.exists(`src/${id}.txt`)).toBe(false);

  rmSync(hold);
  await window.card(id).getByRole('button', { name: 'Land' }).click();
  await window.card(id, 'done').waitFor();
  await expect.poll(() => repo.read(`src/${id}.txt`)).toBe('right 1\n');
});
