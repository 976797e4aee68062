import { expect, it } from 'vitest';
import { boardRepo } from '../support/repo.ts';
import { shows, useBoards } from './support/boards.ts';

const openBoard = useBoards();

const script = (code: string) => [process.execPath, '-e', code];
const prints = (report: object) => script(`console.log(${JSON.stringify(JSON.stringify(report))})`);
const WAITS = script('console.log("writer at work"); process.stdin.once("data", () => process.exit(3))');

const REJECTION = {
  verdict: 'changes-requested',
  criteria: [{ n: 1, met: false, evidence: 'it greets <i>nobody</i>' }],
  findings: [
    { severity: 'blocker', file: 'src/greet.js', line: 1, quote: 'hello', message: 'Name <b>someone</b>.' },
  ],
  note: 'Not yet.',
};

const AGENTS = {
  seats: { implementer: 'writer', reviewer: 'critic' },
  agents: {
    writer: { vendor: 'acme', implement: WAITS },
    critic: { vendor: 'acme', review: prints(REJECTION) },
  },
};

it("follows an agent's state, and says why a queued task and board writes wait", async () => {
  const repo = boardRepo(AGENTS);
  const [first, second] = [
    repo.task('First', '--scope', 'src/**'),
    repo.task('Second', '--scope', 'src/a/**'),
  ];
  for (const id of [first, second]) repo.person(['move', id, 'ready']);
  const board = await openBoard(repo);

  await board.move(first, 'active');
  const card = board.card(first, 'active');
  await shows(card, /Working\s+writer[^]*Unguarded/);
  await shows(board.editor.terminal, 'writer at work');
  await board.editor.typeInTerminal('stop');
  await shows(card, 'Failed');
  await board.button('Hand over', card).waitFor();
  await shows(board.needs, `${first}\nAgent stopped`);
  await board.button('Resume', card).click();
  await shows(card, 'Working');

  await board.button('Run queue').click();
  await shows(board.card(second, 'ready'), new RegExp(`Queued[^]*${first}`));
  await board.button('Stop queue').click();
  await board.button('Run queue').waitFor();

  repo.git('switch', '-qc', 'elsewhere');
  await shows(card, 'Board writes wait');
  repo.git('switch', '-q', 'main');
  await expect.poll(() => card.innerText()).not.toContain('Board writes wait');
});

it("shows a rejection with the reviewer's evidence, takes an answer, and sends the findings back", async () => {
  const repo = boardRepo({ ...AGENTS, specialists: { security: { paths: ['src/**'] } } });
  const id = repo.task('Greet', '--scope', 'src/**');
  const board = await openBoard(repo);
  await board.move(id, 'active');
  await shows(board.card(id, 'active'), 'Working');
  repo.commit({ 'src/greet.js': 'hello\n' }, repo.show(id).worktree);
  repo.ok(['submit', id]);
  await board.editor.typeInTerminal('stop');
  await board.editor.command('View: Toggle Panel Visibility');

  const card = board.card(id, 'review');
  await card.waitFor();
  await board.openDetail(id);
  await board.button('Run reviewer', board.pane).click();
  await shows(
    card,
    /Changes requested[^]*round 1\/3[^]*Same-vendor review[^]*security woke[^]*src\/greet\.js/,
  );
  await shows(board.section('review'), 'found it unmet: it greets <i>nobody</i>');

  const findings = board.section('findings');
  await shows(findings, /Name <b>someone<\/b>\.\s+src\/greet\.js:1\s+· citation confirmed/);
  expect(await board.accessibilityFaults()).toEqual([]);
  await board.button('Answer', findings).click();
  await findings.getByRole('textbox').fill('It is meant for everyone.');
  await board.button('Dismiss finding').click();
  await shows(findings, /Dismissed by .*It is meant for everyone\./);

  await board.button('Send findings back', card).click();
  await shows(board.card(id), 'Working');
});

it('warns of colliding diffs and a flaky check, and cancels a landing', async () => {
  const repo = boardRepo();
  const [failOnce, hold] = [repo.path('../fail-once'), repo.path('../hold')];
  const run = `if rm "${failOnce}"; then exit 1; fi; while [ -e "${hold}" ]; do sleep 0.1; done`;
  repo.configure({ checks: [{ name: 'test', run }] });
  const [one, other] = ['one', 'other'].map((name) => repo.started(name, '--scope', `${name}/**`));
  for (const { id, worktree } of [one!, other!]) repo.commit({ 'shared.js': `${id}\n` }, worktree);
  const { id, worktree } = repo.started('Flaky', '--scope', 'src/**');
  repo.commit({ 'src/greet.js': 'hello\n' }, worktree);
  repo.write(failOnce, '');
  repo.cli(['check', id]);
  repo.ok(['submit', id]);
  repo.verdict(id);
  repo.commit({ 'later.js': 'later\n' });
  const board = await openBoard(repo);

  await shows(board.card(one!.id), new RegExp(`Collides with ${other!.id}\\s+shared.js`));
  await shows(board.card(other!.id), `Collides with ${one!.id}`);
  const card = board.card(id, 'review');
  await shows(card, 'Flaky: test');

  repo.write(hold, '');
  await board.button('Land', card).click();
  await shows(card, 'Running the check "test"');
  await board.button('Cancel', card).click();
  await board.button('Cancel', card).waitFor({ state: 'detached' });
  expect(repo.exists('src/greet.js')).toBe(false);

  repo.run(['rm', hold]);
  await board.move(id, 'done');
  await board.card(id, 'done').waitFor();
  await expect.poll(() => repo.exists('src/greet.js')).toBe(true);
});
